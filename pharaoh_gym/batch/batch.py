"""Many games that step together in compiled code."""

import operator
from copy import deepcopy
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pharaoh_gym import checks
from pharaoh_gym.agent.base import check_is_game
from pharaoh_gym.batch.arrays import GameArrays
from pharaoh_gym.batch.asking import actions_of
from pharaoh_gym.batch.migrations import upgrade_batch
from pharaoh_gym.batch.outcomes import checked_for_play
from pharaoh_gym.batch.playing import play_out
from pharaoh_gym.batch.reading import BatchReader
from pharaoh_gym.batch.stepping import Stepper
from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.state import State

if TYPE_CHECKING:
    from pharaoh_gym.game import Game

MAX_GAMES = 2**21
MAX_THREADS = 1024


class Batch(BatchReader):
    """Many games that step together in compiled code. `Game.new_batch` makes one.

    Game `k` depends on the seed and `k`, and not on the size or the threads. `batch[k]` copies a
    `State` out, and `batch[k] = state` copies one in. Calls from several threads take turns.

    Args:
        game: The rules and options.
        size: How many games, up to 2,097,152.
        seed: Fixes all the games, and those that replace them. None draws a fresh one.
        threads: How many threads share each call, up to 1,024.
        autoreset: Whether the step that ends a game also starts the next. If not, a finished game
            sits out until `reset`, and its action is ignored.
        copy: Whether `observations`, `float_observations` and `masks` are fresh arrays. If not,
            they are overwritten in place, which is faster.

    Raises:
        ArgumentError: A number is out of range.
    """

    def __init__(
        self,
        game: "Game",
        size: int,
        seed: int | None = None,
        *,
        threads: int = 1,
        autoreset: bool = True,
        copy: bool = True,
    ) -> None:
        size = checks.whole_number(size, "A batch's size", 1, MAX_GAMES)
        threads = min(size, checks.whole_number(threads, "threads", 1, MAX_THREADS))
        super().__init__(GameArrays(check_is_game(game), size, threads, reuses_outputs=not copy))
        self.autoreset = bool(autoreset)
        self._stepper: Stepper | None = None
        self.reset(seed=checks.seed_bits(seed))

    # Playing.

    def step(
        self, actions: ArrayLike, where: ArrayLike | None = None, outcomes: ArrayLike | None = None
    ) -> None:
        """Play one action in each game.

        Args:
            actions: An integer for every game. It is ignored where a game is over or not chosen.
            where: A boolean for each game, to choose only some.
            outcomes: For each game, the chance outcome to bring about, or -1 to leave it to chance.

        Raises:
            IllegalMoveError: An action that counts is illegal, or its outcome cannot happen. Then
                no game advances.
            ArgumentError: An array has the wrong shape or type.
        """
        arrays = self._arrays
        chosen = arrays.everywhere if where is None else arrays.checked_where(where)
        moves = checks.integers(actions, "actions", len(chosen))
        with arrays.lock:
            stepper = self._stepper or self._new_stepper()
            step = stepper.step
            if outcomes is not None:
                forced = checks.integers(outcomes, "outcomes", len(chosen))
                forced = checked_for_play(arrays, moves, chosen, forced)
                step = partial(stepper.step_with, forced)
            try:
                masks, seen = arrays.masks.for_step(), arrays.observations.for_step()
                if not step(moves, chosen, self.autoreset, masks, seen, arrays.floats.for_step()):
                    arrays.check_legal(moves, chosen)
            except BaseException:
                arrays.outdate()  # The outputs were not written.
                raise

    def random_actions(self) -> NDArray[np.int64]:
        """A uniformly random legal action for each game, and -1 for one that is over."""
        actions = self._arrays.indices.copy()  # The quickest way to an array of the right kind.
        with self._arrays.lock:
            (self._stepper or self._new_stepper()).choose(actions)
        return actions

    def agent_actions(self, agent: Any, where: ArrayLike | None = None) -> NDArray[np.int64]:
        """Ask an agent what it would play. Nothing is played.

        Args:
            agent: Anything that `load_agent` takes. A compiled agent's random choices come from
                the batch's seed, not from its own.
            where: A boolean for each game, to ask about only some.

        Returns:
            An action for each game, and -1 for one that is over or not chosen.

        Raises:
            ArgumentError: The agent cannot be made.
        """
        with self._arrays.lock:
            return actions_of(agent, self._arrays, self._arrays.checked_where(where))

    def playout(
        self, agents: Any = "random", where: ArrayLike | None = None
    ) -> NDArray[np.float32]:
        """Play the games to their ends, as one long step.

        After Ctrl-C, the games that had ended count as that step's, and the others can go on.

        Args:
            agents: One agent for all seats, or a list with one for each. An agent is anything that
                `load_agent` takes.
            where: A boolean for each game, to play only some.

        Returns:
            `rewards`. A game that was already over gives its result again.

        Raises:
            ArgumentError: An agent cannot be made, or the list has the wrong length.
            IllegalMoveError: An agent chose an illegal action.
        """
        arrays, players = self._arrays, self.game.num_players
        chosen = arrays.checked_where(where)
        specs = list(agents) if isinstance(agents, list | tuple) else [agents] * players
        if len(specs) != players:
            raise ArgumentError(f"Give one agent, or {players}: one a seat. Got {len(specs)}.")
        with arrays.lock:
            before = self.moves_played.sum()
            try:
                play_out(arrays, specs, chosen)
            except BaseException:
                if self.moves_played.sum() != before:  # A mere refusal changes nothing.
                    arrays.finish(chosen, bool(self.autoreset))
                raise
            arrays.finish(chosen, bool(self.autoreset))
            return self.rewards

    # Replacing games.

    def reset(self, where: ArrayLike | None = None, seed: int | None = None) -> None:
        """Start new games.

        Args:
            where: A boolean for each game, to choose only some.
            seed: Makes them the games that a new batch with this seed would start with. With None,
                each place goes on to its next game.
        """
        chosen = self._arrays.checked_where(where)
        with self._arrays.lock:
            if seed is not None:
                self._arrays.seed(chosen, checks.seed_bits(seed))
            self._arrays.restart(chosen)

    def resample(
        self, seats: ArrayLike, seed: int | None = None, where: ArrayLike | None = None
    ) -> None:
        """Replace each game with its own world that a seat cannot tell from it.

        Args:
            seats: One seat, or one for each game.
            seed: Fixes the hidden cards and the dice to come, which are unrelated to those of a
                game started with the same seed. None draws a fresh one.
            where: A boolean for each game, to choose only some.

        Raises:
            ArgumentError: A seat is out of range.
        """
        viewers = checks.indices(seats, "seats", self.game.num_players, len(self))
        with self._arrays.lock:
            self._arrays.resample(
                self._arrays.checked_where(where), viewers, checks.seed_bits(seed)
            )

    def worlds(self, count: int = 1, seed: int | None = None) -> "Batch":
        """Deal worlds that each game's seat to move cannot tell from that game.

        Args:
            count: How many for each game.
            seed: Fixes the hidden cards and the dice to come, which are unrelated to those of a
                game started with the same seed. None draws a fresh one.

        Returns:
            A new batch, in which world `i` belongs to game `i // count`. None restarts.

        Raises:
            ArgumentError: There would be more worlds than a batch holds.
        """
        count = checks.whole_number(count, "The count of worlds", 1, MAX_GAMES // len(self))
        entropy = np.random.SeedSequence(checks.seed_for("worlds", checks.seed_bits(seed)))
        seeds = entropy.generate_state(count * len(self), np.uint64).view(np.int64)
        with self._arrays.lock:
            positions = self._arrays.positions.repeat(count, axis=0)
        worlds = Batch(
            self.game, len(seeds), 0, threads=self._arrays.threads.count, autoreset=False
        )
        worlds.arrays.put_worlds(positions, seeds)
        return worlds

    def copy_from(self, other: "Batch", source: ArrayLike, target: ArrayLike | None = None) -> None:
        """Overwrite games with copies, which share their dice to come until `resample`.

        Args:
            other: A batch of the same `Game`, or this one.
            source: Indices into `other`: one for each target, or one for all.
            target: Indices into this batch. By default, all.

        Raises:
            ArgumentError: `other` plays another game, or an index is out of range.
        """
        self._arrays.check_same_game(other, Batch)
        targets = self._arrays.checked_games(target, "target")
        sources = checks.indices(source, "source", len(other), len(targets))
        with other.arrays.lock:
            positions = other.arrays.positions[sources]
        with self._arrays.lock:
            self._arrays.put(targets, positions)

    def __getitem__(self, index: int) -> State:
        """A copy of one game. Its history starts empty."""
        return self._arrays.state(operator.index(index))

    def __setitem__(self, index: Any, state: State) -> None:
        """Overwrite with `state` the games at an index, a slice, or an array of indices."""
        self._arrays.check_same_game(state, State)
        with self._arrays.lock:
            self._arrays.put_states(np.array(self._arrays.indices[index], ndmin=1).ravel(), [state])

    def _new_stepper(self) -> Stepper:
        """Made on first use, since a batch under a `SeatedBatch` needs none of its kernels."""
        self._stepper = Stepper(self._arrays)
        return self._stepper

    def __copy__(self) -> "Batch":
        return deepcopy(self)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_stepper": None}  # Addresses mean nothing in another process.

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(upgrade_batch(stored), _stepper=None)
        super().__init__(self._arrays)

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} games of {self.game.name}>"
