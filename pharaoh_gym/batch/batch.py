"""Many games that step together in compiled code."""

import operator
import threading
from collections.abc import Callable
from copy import deepcopy
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pharaoh_gym import checks
from pharaoh_gym.agent.base import check_is_game
from pharaoh_gym.batch import kernels
from pharaoh_gym.batch.asking import Asker
from pharaoh_gym.batch.kernels import ALL_LEGAL, NO_ACTION, Slot
from pharaoh_gym.batch.output import Output
from pharaoh_gym.batch.seated import play_out
from pharaoh_gym.batch.stepping import Stepper
from pharaoh_gym.batch.threads import Threads
from pharaoh_gym.engine import CUT_OFF, FINISHED, PLAYING
from pharaoh_gym.errors import ArgumentError, IllegalMoveError
from pharaoh_gym.native.kernels import Direct
from pharaoh_gym.native.structs import Array
from pharaoh_gym.state import State
from pharaoh_gym.state.snapshot import STATUS, TO_MOVE

if TYPE_CHECKING:
    from pharaoh_gym.game import Game

MAX_GAMES = 2**21
MAX_THREADS = 1024

_direct_rewards = Direct(kernels.write_rewards)


class Batch:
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
        self._game = check_is_game(game)
        self.autoreset = bool(autoreset)
        self._threads = Threads(min(size, checks.whole_number(threads, "threads", 1, MAX_THREADS)))
        self._positions = np.zeros((size, game.state_dtype.itemsize), np.uint8)
        self._finals = np.zeros_like(self._positions)
        self._slots = Slot.zeros(size)
        self._ended = np.zeros(size, np.bool_)
        self._everywhere = np.ones(size, np.bool_)
        self._games = np.arange(size, dtype=np.int64)
        self._observations = Output((size, game.observation_layout.size), np.uint8, not copy)
        self._floats = Output((size, game.observation_layout.size), np.float32, not copy)
        self._masks = Output((size, game.num_actions), np.bool_, not copy)
        self._prepare()
        self.reset(seed=checks.seed_bits(seed))

    def __len__(self) -> int:
        return len(self._positions)

    @property
    def game(self) -> "Game":
        """The rules and options that all the games share."""
        return self._game

    # The games as they stand.

    @property
    def observations(self) -> NDArray[np.uint8]:
        """(games, observation): what the seat to move sees."""
        return self._observations.read(self._write_observations)

    @property
    def float_observations(self) -> NDArray[np.float32]:
        """`observations` as `float32`, unscaled. It is faster than casting those afterwards."""
        return self._floats.read(self._write_floats)

    @property
    def masks(self) -> NDArray[np.bool_]:
        """(games, actions): the legal actions of the seat to move."""
        return self._masks.read(self._write_all_masks)

    @property
    def to_move(self) -> NDArray[np.int64]:
        """The seat to move in each game."""
        return self._positions[:, TO_MOVE].astype(np.int64)

    @property
    def is_over(self) -> NDArray[np.bool_]:
        """The games that are finished and sit out."""
        return self._positions[:, STATUS] != PLAYING

    @property
    def num_legal(self) -> NDArray[np.int64]:
        """How many actions are legal in each game. A decision with one is forced."""
        return self._slots["legal"][:, 0].astype(np.int64)

    @property
    def moves_played(self) -> NDArray[np.int64]:
        """How many moves each place in the batch has seen, over all its games."""
        return self._slots["moves"].copy()

    @property
    def scores(self) -> NDArray[np.int64]:
        """(games, players): the true scores, hidden points included."""
        return self._scores(self._positions, self._games)

    @property
    def states(self) -> NDArray[np.void]:
        """The positions as live, read-only NumPy records. Each game's page lists their fields."""
        return np.frombuffer(self._positions.data.toreadonly(), self._game.state_dtype)

    def observe(self, seats: ArrayLike, games: ArrayLike | None = None) -> NDArray[np.uint8]:
        """Give what any seats see.

        Args:
            seats: One seat, or one for each chosen game.
            games: The games' indices. By default, all.

        Returns:
            A row for each chosen game, in the order of `game.observation_layout`.

        Raises:
            ArgumentError: A seat or an index is out of range.
        """
        return self._observe_as(self._game.observation_layout.size, seats, games)

    def full_observations(
        self, seats: ArrayLike | None = None, games: ArrayLike | None = None
    ) -> NDArray[np.uint8]:
        """Give observations, each followed by all that is hidden from its seat.

        Args:
            seats: One seat, or one for each chosen game. By default, those to move.
            games: The games' indices. By default, all.

        Returns:
            A row for each chosen game, in the order of `game.full_observation_layout`.

        Raises:
            ArgumentError: A seat or an index is out of range.
        """
        return self._observe_as(self._game.full_observation_layout.size, seats, games)

    def decisions(self, games: ArrayLike) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
        """Read some rows of `observations` and `masks`, at the cost of those alone.

        Args:
            games: Their indices.

        Returns:
            The observations and the masks, as fresh arrays.

        Raises:
            ArgumentError: An index is out of range.
        """
        return self._decisions(checks.indices(games, "games", len(self)))

    def scores_in(self, games: ArrayLike) -> NDArray[np.int64]:
        """Read some rows of `scores`, at the cost of those alone.

        Args:
            games: Their indices.

        Returns:
            (len(games), players)
        """
        return self._scores(self._positions, checks.indices(games, "games", len(self)))

    # The results of the last step. A finished game that sits out keeps all but its rewards.

    @property
    def rewards(self) -> NDArray[np.float32]:
        """(games, players), by absolute seat: nonzero only in the step that ends a game."""
        rewards = self._no_rewards.copy()
        _direct_rewards.call(self._finals, self._ended, rewards)
        return rewards

    @property
    def terminated(self) -> NDArray[np.bool_]:
        """The games that ended by their rules."""
        return self._with_result() & (self._finals[:, STATUS] == FINISHED)

    @property
    def truncated(self) -> NDArray[np.bool_]:
        """The games that were cut off."""
        return self._with_result() & (self._finals[:, STATUS] == CUT_OFF)

    @property
    def final_scores(self) -> NDArray[np.int64]:
        """(games, players): the last scores in the games that ended, and zeros in the others."""
        scores = np.zeros((len(self), self._game.num_players), np.int64)
        ended = np.flatnonzero(self._with_result())
        scores[ended] = self._scores(self._finals, ended)
        return scores

    @property
    def final_observations(self) -> NDArray[np.uint8]:
        """(games, players, observation): each seat's last view where a game ended, else zeros."""
        players, size = self._game.num_players, self._game.observation_layout.size
        ended = np.flatnonzero(self._with_result())
        seats = np.tile(np.arange(players), len(ended))
        rows = np.empty((len(seats), size), np.uint8)
        self._observe(self._finals, ended.repeat(players), seats, rows)
        out = np.zeros((len(self), players, size), np.uint8)
        out[ended] = rows.reshape(-1, players, size)
        return out

    # Playing.

    def step(self, actions: ArrayLike, where: ArrayLike | None = None) -> None:
        """Play one action in each game.

        Args:
            actions: An integer for every game. It is ignored where a game is over or not chosen.
            where: A boolean for each game, to choose only some.

        Raises:
            IllegalMoveError: An action that counts is illegal. Then no game advances.
            ArgumentError: An array has the wrong shape or type.
        """
        chosen = self._everywhere if where is None else self._where(where)
        moves = checks.integers(actions, "actions", len(chosen))
        with self._lock:
            stepper = self._stepper or self._new_stepper()
            masks, seen = self._masks.for_step(), self._observations.for_step()
            floats = self._floats.for_step()
            if not stepper.step(moves, chosen, self.autoreset, masks, seen, floats):
                self._outdate()
                self._check_legal(moves, chosen)

    def random_actions(self) -> NDArray[np.int64]:
        """A uniformly random legal action for each game, and -1 for one that is over."""
        actions = self._games.copy()  # The quickest way to an array of the right kind.
        with self._lock:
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
        chosen, actions = self._where(where), np.full(len(self), NO_ACTION)
        with self._lock:
            asker = Asker(agent, self._game, self._agents_seed())
            if asker.is_compiled:
                players = [asker.new_player() for _ in range(self._threads.count)]
                given = self._game.engine, self._positions, self._slots, chosen, actions
                self._threads.run(
                    lambda thread, *ends: kernels.choose(*given, players[thread][0], *ends),
                    len(self),
                )
                return actions
            legal = self.num_legal * chosen
            forced, games = np.flatnonzero(legal == 1), np.flatnonzero(legal > 1)
            actions[forced] = self._slots["legal"][forced, 1]
            if not asker.is_batched:
                for game in games.tolist():
                    state = self[game]
                    actions[game], _ = asker.ask(self, game, state.view(state.to_move))
            elif len(games):
                actions[games], _ = asker.ask_together(self, games)
        return actions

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
        players, chosen = self._game.num_players, self._where(where)
        specs = list(agents) if isinstance(agents, list | tuple) else [agents] * players
        if len(specs) != players:
            raise ArgumentError(f"Give one agent, or {players}: one a seat. Got {len(specs)}.")
        with self._lock:
            before = self._slots["moves"].sum()
            try:
                play_out(self, specs, chosen)
            except BaseException:
                if self._slots["moves"].sum() != before:  # A mere refusal changes nothing.
                    self._finish(chosen)
                raise
            self._finish(chosen)
            return self.rewards

    # Replacing games.

    def reset(self, where: ArrayLike | None = None, seed: int | None = None) -> None:
        """Start new games.

        Args:
            where: A boolean for each game, to choose only some.
            seed: Makes them the games that a new batch with this seed would start with. With None,
                each place goes on to its next game.
        """
        chosen = self._where(where)
        with self._lock:
            if seed is not None:
                kernels.seed_slots(self._slots, chosen, checks.seed_bits(seed))
            self._reset(chosen)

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
        viewers = checks.indices(seats, "seats", self._game.num_players, len(self))
        self._run(kernels.resample, self._where(where), viewers, checks.seed_bits(seed))

    def copy_from(self, other: "Batch", source: ArrayLike, target: ArrayLike | None = None) -> None:
        """Overwrite games with copies, which share their dice to come until `resample`.

        Args:
            other: A batch of the same `Game`, or this one.
            source: Indices into `other`: one for each target, or one for all.
            target: Indices into this batch. By default, all.

        Raises:
            ArgumentError: `other` plays another game, or an index is out of range.
        """
        self._check_same_game(other, Batch)
        targets = self._games if target is None else checks.indices(target, "target", len(self))
        sources = checks.indices(source, "source", len(other), len(targets))
        with other._lock:
            positions = other._positions[sources]
        self._put(targets, positions)

    def __getitem__(self, index: int) -> State:
        """A copy of one game. Its history starts empty."""
        with self._lock:
            return self._game._state_at(self._positions[operator.index(index)].copy())

    def __setitem__(self, index: Any, state: State) -> None:
        """Overwrite with `state` the games at an index, a slice, or an array of indices."""
        self._check_same_game(state, State)
        self._put(np.array(self._games[index], ndmin=1).ravel(), state._position)

    def _put(self, games: NDArray[np.int64], positions: Array) -> None:
        with self._lock:
            self._positions[games] = positions
            kernels.relist(self._game.engine, self._positions, self._slots, games)
            self._ended[games] = False
            over = games[self._positions[games, STATUS] != PLAYING]
            self._finals[over] = self._positions[over]
            self._outdate()

    def _reset(self, where: NDArray[np.bool_]) -> None:
        self._run(kernels.reset, where)
        self._ended[where] = False

    def _finish(self, where: NDArray[np.bool_]) -> None:
        games = self._game.engine, self._positions, self._slots
        kernels.finish(*games, where, bool(self.autoreset), self._finals, self._ended)
        self._outdate()

    def _agents_seed(self) -> int:
        """For agents in Python that are made for one call. It changes as the games go on."""
        return checks.seed_for(
            "agents", self._slots["seed_stream"].item(0), self._slots["moves"].item(0)
        )

    def _is_first(self, games: Array) -> NDArray[np.bool_]:
        """Whether the seat to move has yet to be asked in each of these games."""
        return self._slots["asked"][games] >> self._positions[games, TO_MOVE] & 1 == 0

    def _note_asked(self, games: Array) -> None:
        self._slots["asked"][games] |= 1 << self._positions[games, TO_MOVE]

    def _check_same_game(self, other: Any, kind: type[Any]) -> None:
        if not isinstance(other, kind):
            raise ArgumentError(f"Expected a {kind.__name__}, not {type(other).__name__}.")
        if other.game != self._game:
            raise ArgumentError(f"This batch plays {self._game!r}, not {other.game!r}.")

    def _check_legal(self, actions: NDArray[np.int64], where: NDArray[np.bool_]) -> None:
        with self._lock:
            game = kernels.first_illegal(self._slots, actions, where)
            if game != ALL_LEGAL:
                try:
                    self[game].play(actions[game])
                except IllegalMoveError as failure:
                    raise IllegalMoveError(f"Game {game}: {failure}") from None

    def _where(self, where: ArrayLike | None) -> NDArray[np.bool_]:
        return self._everywhere if where is None else checks.flags(where, "where", len(self))

    def _with_result(self) -> NDArray[np.bool_]:
        return self._ended | self.is_over

    def _outdate(self) -> None:
        self._observations.is_current = self._floats.is_current = self._masks.is_current = False

    def _prepare(self) -> None:
        """Make what a pickle leaves out."""
        self._lock = threading.RLock()  # Kernels release the GIL, and trust what they read.
        self._stepper: Stepper | None = None
        self._no_rewards = np.zeros((len(self), self._game.num_players), np.float32)

    def _new_stepper(self) -> Stepper:
        """Made on first use, since a batch under a `SeatedBatch` needs none of its kernels."""
        self._stepper = Stepper(self)
        return self._stepper

    def _run(self, kernel: Callable[..., None], *arguments: Any) -> None:
        games = self._game.engine, self._positions, self._slots
        with self._lock:
            self._outdate()
            self._threads.split(kernel, len(self), *games, *arguments)

    def _decisions(self, games: Array) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
        observations = np.empty((len(games), self._game.observation_layout.size), np.uint8)
        masks = np.empty((len(games), self._game.num_actions), np.bool_)
        seats = self._positions[games, TO_MOVE].astype(np.int64)
        self._observe(self._positions, games, seats, observations)
        self._write_masks(games, masks)
        return observations, masks

    def _observe_as(self, size: int, seats: ArrayLike | None, games: ArrayLike | None) -> Array:
        chosen = self._games if games is None else checks.indices(games, "games", len(self))
        if seats is None:
            seats = self._positions[chosen, TO_MOVE]
        viewers = checks.indices(seats, "seats", self._game.num_players, len(chosen))
        out = np.empty((len(chosen), size), np.uint8)
        self._observe(self._positions, chosen, viewers, out)
        return out

    def _observe(self, positions: Array, games: Array, seats: Array, out: Array) -> None:
        arguments = self._game.engine, positions, games, seats, out
        with self._lock:
            self._threads.split(kernels.observe, len(games), *arguments)

    def _write_observations(self, out: Array) -> None:
        self._observe(self._positions, self._games, self.to_move, out)

    def _write_floats(self, out: Array) -> None:
        out[:] = self.observe(self.to_move)

    def _write_all_masks(self, out: Array) -> None:
        self._write_masks(self._games, out)

    def _write_masks(self, games: Array, out: Array) -> None:
        with self._lock:
            self._threads.split(kernels.write_masks, len(games), self._slots, games, out)

    def _scores(self, positions: Array, games: Array) -> NDArray[np.int64]:
        scores = np.empty((len(games), self._game.num_players), np.int64)
        with self._lock:
            kernels.write_scores(self._game.engine, positions, games, scores)
        return scores

    def __copy__(self) -> "Batch":
        return deepcopy(self)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | dict.fromkeys(["_lock", "_stepper", "_no_rewards"])

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(stored)
        if "game" in stored:  # As version 0.1 stored it.
            self._game, self._positions = vars(self).pop("game"), vars(self).pop("_records")
            self._floats = Output(self._observations._shape, np.float32, self._masks._is_reused)
        for unused in ("_uniform", "_crew", "_arrays", "_drafts"):  # Earlier versions stored these.
            vars(self).pop(unused, None)
        if self._slots.dtype != Slot.dtype:  # The list of legal actions was 32 bytes shorter.
            old = self._slots.view(np.uint8).reshape(len(self), -1)
            rows = np.hstack([old[:, :1048], old[:, 1056:], old[:, 1048:1056]])
            self._slots = rows.ravel().view(Slot.dtype)
        upgrade = self._game.definition.upgrade_positions
        self._positions, self._finals = upgrade(self._positions), upgrade(self._finals)
        self._prepare()

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} games of {self._game.name}>"
