"""Many games that step together in compiled code."""

import operator
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pharaoh_gym import checks
from pharaoh_gym.agent import CompiledAgent, RandomAgent, load_agent
from pharaoh_gym.batch import kernels
from pharaoh_gym.batch.crew import CHOOSE, STEP, Crew
from pharaoh_gym.batch.kernels import ALL_LEGAL, Slot
from pharaoh_gym.batch.output import Output
from pharaoh_gym.batch.threads import Threads
from pharaoh_gym.engine import CUT_OFF, FINISHED, PLAYING
from pharaoh_gym.errors import ArgumentError, IllegalMoveError
from pharaoh_gym.native.structs import Array
from pharaoh_gym.state import State
from pharaoh_gym.state.snapshot import STATUS, TO_MOVE

if TYPE_CHECKING:
    from pharaoh_gym.game import Game


class Batch:
    """Games of one `Game`. Game `k` depends on the seed and `k`, not on the size or the threads.

    With `autoreset`, a game that ends is replaced within the same step. Without it, a finished
    game sits out, and its action is ignored. With `copy=False`, `observations` and `masks` are
    overwritten in place, which is faster.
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
        size = checks.whole_number(size, "A batch's size", 1)
        self.game = game
        self.autoreset = bool(autoreset)
        self._threads = Threads(min(size, checks.whole_number(threads, "threads", 1)))
        self._crew = Crew(self._threads)
        self._records = np.zeros((size, game.state_dtype.itemsize), np.uint8)
        self._finals = np.zeros_like(self._records)
        self._slots = Slot.zeros(size)
        self._ended = np.zeros(size, np.bool_)
        self._everywhere = np.ones(size, np.bool_)
        self._games = np.arange(size, dtype=np.int64)
        self._observations = Output((size, game.observation_layout.size), np.uint8, not copy)
        self._masks = Output((size, game.num_actions), np.bool_, not copy)
        self._uniform = RandomAgent(game, 0).new_player()[0]
        self.reset(seed=checks.seed_bits(seed))

    def __len__(self) -> int:
        return len(self._records)

    # The games as they stand.

    @property
    def observations(self) -> NDArray[np.uint8]:
        """(games, observation): what the seat to move sees."""
        return self._observations.read(
            lambda out: self._observe(self._records, self._games, self.to_move, out)
        )

    @property
    def masks(self) -> NDArray[np.bool_]:
        """(games, actions): the legal actions of the seat to move."""
        return self._masks.read(lambda out: self._write_masks(self._games, out))

    @property
    def to_move(self) -> NDArray[np.int64]:
        return self._records[:, TO_MOVE].astype(np.int64)

    @property
    def is_over(self) -> NDArray[np.bool_]:
        """The games that are finished and sit out."""
        return self._records[:, STATUS] != PLAYING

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
        return self._scores(self._records, self._everywhere)

    @property
    def states(self) -> NDArray[np.void]:
        """The games' own records, read-only. Each game's doc page lists their fields."""
        records = self._records.view(self.game.state_dtype)[:, 0]
        records.flags.writeable = False
        return records

    def observe(self, seats: ArrayLike, games: ArrayLike | None = None) -> NDArray[np.uint8]:
        """What `seats` see: one seat, or one for each game. `games` are indices, all by default."""
        return self._observe_as(self.game.observation_layout.size, seats, games)

    def full_observations(
        self, seats: ArrayLike | None = None, games: ArrayLike | None = None
    ) -> NDArray[np.uint8]:
        """As `observe`, by default for the seats to move, followed by all that is hidden."""
        return self._observe_as(self.game.full_observation_layout.size, seats, games)

    def decisions(self, games: ArrayLike) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
        """The rows of `observations` and `masks` at the indices `games`, at the cost of those."""
        chosen = checks.indices(games, "games", len(self))
        masks = np.empty((len(chosen), self.game.num_actions), np.bool_)
        self._write_masks(chosen, masks)
        return self._observe_as(self.game.observation_layout.size, None, chosen), masks

    # The results of the last step. A finished game that sits out keeps all but its rewards.

    @property
    def rewards(self) -> NDArray[np.float32]:
        """(games, players), by absolute seat: nonzero only in the step that ends a game."""
        rewards = np.zeros((len(self), self.game.num_players), np.float32)
        kernels.write_rewards(self._finals, self._ended, rewards)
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
        return self._scores(self._finals, self._with_result())

    @property
    def final_observations(self) -> NDArray[np.uint8]:
        """(games, players, observation): each seat's last view where a game ended, else zeros."""
        players, size = self.game.num_players, self.game.observation_layout.size
        ended = np.flatnonzero(self._with_result())
        seats = np.tile(np.arange(players), len(ended))
        rows = np.empty((len(seats), size), np.uint8)
        self._observe(self._finals, ended.repeat(players), seats, rows)
        out = np.zeros((len(self), players, size), np.uint8)
        out[ended] = rows.reshape(-1, players, size)
        return out

    # Playing.

    def step(self, actions: ArrayLike, where: ArrayLike | None = None) -> None:
        """Play one action in each game, or in those where the booleans `where` are true.

        `actions` has an entry for every game. If one that counts is illegal, no game advances.
        """
        chosen = self._where(where)
        moves = checks.integers(actions, "actions", len(self))
        outputs = self._observations.for_step(), self._masks.for_step()
        if self._share(STEP, moves, chosen, *outputs) != ALL_LEGAL:
            self._outdate()
            self._check_legal(moves, chosen)

    def random_actions(self) -> NDArray[np.int64]:
        """A uniformly random legal action for each game, and -1 for one that is over."""
        actions = np.empty(len(self), np.int64)
        outputs = self._observations.unwanted, self._masks.unwanted
        self._share(CHOOSE, actions, self._everywhere, *outputs)
        return actions

    def agent_actions(
        self, agent: str | CompiledAgent, where: ArrayLike | None = None
    ) -> NDArray[np.int64]:
        """A compiled agent's action in each game; -1 in one that is over or not chosen.

        The agent's random choices come from the batch's seed, not from its own.
        """
        actions = np.empty(len(self), np.int64)
        self._run_agents(kernels.choose, [agent], self._where(where), actions)
        return actions

    def playout(
        self,
        agents: str | CompiledAgent | Sequence[str | CompiledAgent] = "random",
        where: ArrayLike | None = None,
    ) -> NDArray[np.float32]:
        """Play the games to their ends as one long step, and return `rewards`.

        `agents` is one compiled agent, or one a seat. A game already over gives its result again.
        """
        players = self.game.num_players
        table = list(agents) if isinstance(agents, list | tuple) else [agents] * players
        if len(table) != players:
            raise ArgumentError(f"Give one agent, or {players}: one a seat. Got {len(table)}.")
        results = self.autoreset, self._finals, self._ended
        self._run_agents(kernels.playout, table, self._where(where), *results)
        self._outdate()
        return self.rewards

    # Replacing games.

    def reset(self, where: ArrayLike | None = None, seed: int | None = None) -> None:
        """Start new games. With a seed, they are those that a new batch would start with."""
        chosen = self._where(where)
        if seed is not None:
            kernels.seed_slots(self._slots, chosen, checks.seed_bits(seed))
        self._run(kernels.reset, chosen)
        self._ended[chosen] = False
        self._outdate()

    def resample(
        self, seats: ArrayLike, seed: int | None = None, where: ArrayLike | None = None
    ) -> None:
        """Replace each game with its own random world that its seat cannot tell from it."""
        viewers = checks.indices(seats, "seats", self.game.num_players, len(self))
        self._run(kernels.resample, self._where(where), viewers, checks.seed_bits(seed))
        self._outdate()

    def copy_from(self, other: "Batch", source: ArrayLike, target: ArrayLike | None = None) -> None:
        """Overwrite the games at the indices `target`, all by default, with `other`'s at `source`.

        One source index fills every target. Copies share their future dice until `resample`.
        """
        self._check_same_game(other, Batch)
        targets = self._games if target is None else checks.indices(target, "target", len(self))
        sources = checks.indices(source, "source", len(other), len(targets))
        self._put(targets, other._records[sources])

    def __getitem__(self, index: int) -> State:
        """A copy of one game. Its history starts empty."""
        return State(self.game, self._records[operator.index(index)].copy())

    def __setitem__(self, index: Any, state: State) -> None:
        """Overwrite with `state` the games at an index, a slice, or an array of indices."""
        self._check_same_game(state, State)
        self._put(np.array(self._games[index], ndmin=1).ravel(), state._record)

    def _put(self, games: NDArray[np.int64], records: Array) -> None:
        self._records[games] = records
        kernels.relist(self.game.engine, self._records, self._slots, games)
        self._ended[games] = False
        over = games[self._records[games, STATUS] != PLAYING]
        self._finals[over] = self._records[over]
        self._outdate()

    def _check_same_game(self, other: Any, kind: type[Any]) -> None:
        if not isinstance(other, kind):
            raise ArgumentError(f"Expected a {kind.__name__}, not {type(other).__name__}.")
        if other.game != self.game:
            raise ArgumentError(f"This batch plays {self.game!r}, not {other.game!r}.")

    def _check_legal(self, actions: NDArray[np.int64], where: NDArray[np.bool_]) -> None:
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
        self._observations.is_current = self._masks.is_current = False

    def _share(self, task: int, actions: Array, where: Array, *outputs: Array) -> int:
        games = self.game.engine, self._records, self._slots
        results = self.autoreset, self._finals, self._ended
        return self._crew.run(task, (*games, actions, where, *results, *outputs, self._uniform))

    def _run(self, kernel: Callable[..., None], *arguments: Any) -> None:
        games = self.game.engine, self._records, self._slots
        self._threads.split(kernel, len(self), *games, *arguments)

    def _run_agents(self, kernel: Callable[..., None], specs: list[Any], *arguments: Any) -> None:
        agents = [self._compiled(spec) for spec in specs]
        games = self.game.engine, self._records, self._slots
        seated = [[agent.new_player() for agent in agents] for _ in range(self._threads.count)]

        def work(thread: int, low: int, high: int) -> None:
            players = np.concatenate([player for player, _memory in seated[thread]])
            kernel(*games, *arguments, players, low, high)

        self._threads.run(work, len(self))

    def _compiled(self, spec: object) -> CompiledAgent:
        agent = load_agent(spec, self.game, 0) if isinstance(spec, str) else spec
        if not isinstance(agent, CompiledAgent):
            raise ArgumentError(
                f"{spec!r} is not a compiled agent. Give it `batch.decisions(games)` instead."
            )
        agent.check_game(self.game)
        return agent

    def _observe_as(self, size: int, seats: ArrayLike | None, games: ArrayLike | None) -> Array:
        chosen = self._games if games is None else checks.indices(games, "games", len(self))
        if seats is None:
            seats = self._records[chosen, TO_MOVE]
        viewers = checks.indices(seats, "seats", self.game.num_players, len(chosen))
        out = np.empty((len(chosen), size), np.uint8)
        self._observe(self._records, chosen, viewers, out)
        return out

    def _observe(self, records: Array, games: Array, seats: Array, out: Array) -> None:
        arguments = self.game.engine, records, games, seats, out
        self._threads.split(kernels.observe, len(games), *arguments)

    def _write_masks(self, games: Array, out: Array) -> None:
        self._threads.split(kernels.write_masks, len(games), self._slots, games, out)

    def _scores(self, records: Array, where: Array) -> NDArray[np.int64]:
        scores = np.zeros((len(self), self.game.num_players), np.int64)
        kernels.write_scores(self.game.engine, records, where, scores)
        return scores

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} games of {self.game.name}>"
