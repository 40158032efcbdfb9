"""The games of a batch as one seat's episodes. All the single-seat environments run on this."""

import functools
import warnings
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pharaoh_gym import checks
from pharaoh_gym.adapters import episode_kernels
from pharaoh_gym.adapters.common import ResetNeededError, not_started
from pharaoh_gym.adapters.episode_kernels import (
    ANY_SEAT,
    FORFEITED,
    LEARNER,
    MOST_DEALS,
    NEW_GAME,
    TRUNCATED,
    UNSTARTED,
    Episode,
)
from pharaoh_gym.adapters.opponents import Lineup, Opponents, ask
from pharaoh_gym.agent import CompiledAgent
from pharaoh_gym.batch import kernels as batch_kernels
from pharaoh_gym.batch.kernels import NO_ACTION
from pharaoh_gym.errors import ArgumentError, IllegalMoveError, unknown
from pharaoh_gym.game import Game
from pharaoh_gym.native.structs import Array
from pharaoh_gym.state import State

Seat: TypeAlias = int | Literal["random"] | None
OnIllegal: TypeAlias = Literal["forfeit", "raise"]


class Results(NamedTuple):
    """How each episode stands. The arrays are fresh."""

    rewards: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]


class Episodes:
    """Between calls, each game waits for the learner or is over. None restarts by itself."""

    def __init__(
        self,
        game: Game,
        size: int,
        *,
        opponents: Opponents,
        seat: Seat,
        skip_forced: bool,
        on_illegal: OnIllegal,
        opening_moves: int = 0,
        threads: int = 1,
    ) -> None:
        if on_illegal not in ("forfeit", "raise"):
            raise ArgumentError(unknown("on_illegal", on_illegal, ("forfeit", "raise")))
        if not isinstance(skip_forced, bool | np.bool_):
            raise ArgumentError(f"skip_forced must be True or False, not {skip_forced!r}.")
        self.size = checks.whole_number(size, "The number of environments", 1)
        self._episodes = Episode.zeros(self.size)
        self._episodes["wanted_seat"] = _wanted_seat(seat, game)
        self._episodes["skips_forced"] = skip_forced
        self._episodes["opening"] = checks.whole_number(opening_moves, "opening_moves", 0, 10_000)
        self._episodes["stage"] = UNSTARTED
        self._lineup = Lineup(opponents, game)
        self._batch = game.new_batch(self.size, threads=threads, autoreset=False)
        self._raises = on_illegal == "raise"
        self._has_warned = False

    # Playing.

    def reset(
        self, seed: int | Sequence[int | None] | None = None, where: ArrayLike | None = None
    ) -> None:
        """Start new games: all, or where the booleans `where` are true."""
        everywhere = np.ones(self.size, np.bool_)
        chosen = everywhere if where is None else checks.flags(where, "reset_mask", self.size)
        if not chosen.all():
            self._check_ready(~chosen)
        if isinstance(seed, list | tuple):
            self._seed_each(seed, chosen)
        elif seed is not None:
            batch_kernels.seed_slots(self._batch._slots, chosen, checks.seed_bits(seed))
            self._lineup.seed(checks.seed_bits(seed))
        self._proceed(np.where(chosen, NEW_GAME, NO_ACTION))
        self.settle()

    def step(self, actions: ArrayLike, *, restart: bool = False) -> None:
        """Play the learner's actions. An episode that is over sits out, or with `restart` is new.

        After an error about `actions`, no game has advanced.
        """
        self._check_ready()
        waiting = self._episodes["stage"] == LEARNER
        moves = checks.integers(actions, "actions", self.size)
        checks.indices(moves[waiting], "actions", self._batch.game.num_actions)
        try:
            self._batch._check_legal(moves, waiting)
        except IllegalMoveError as failure:
            self.report_illegal(failure)
        self._proceed(np.where(waiting, moves, NEW_GAME if restart else NO_ACTION))
        self.settle()

    def cut_off(self, where: NDArray[np.bool_]) -> None:
        """End the running episodes among `where` as truncated, with no reward."""
        self._episodes["stage"][where & ~self.is_over] = TRUNCATED

    def report_illegal(self, failure: IllegalMoveError) -> None:
        """Raise `failure`, or warn the first time that a game is forfeited."""
        if self._raises:
            raise failure from None
        if not self._has_warned:
            self._has_warned = True
            warnings.warn(
                "An illegal action forfeits its game. Choose among those in `action_masks()`, as "
                f'MaskablePPO does, or pass on_illegal="raise". This is said only once. {failure}',
                stacklevel=4,
            )

    def settle(self) -> None:
        """Let the Python opponents move, until every game waits for the learner or is over."""
        stages = self._episodes["stage"]
        while stages.max() > LEARNER:
            for agent, places in self._lineup.in_python:
                waiting = (stages[:, None] == places).any(axis=1)
                if waiting.any():
                    self._proceed(self._opponent_actions(agent, waiting))
        if stages.min() == UNSTARTED:
            raise ArgumentError(
                f"{MOST_DEALS} games in a row ended before the learner had a decision. Allow "
                "longer games, or choose an earlier seat or fewer opening moves."
            )

    # The episodes as they stand.

    @property
    def seats(self) -> NDArray[np.int64]:
        return self._episodes["seat"].copy()

    @property
    def is_over(self) -> NDArray[np.bool_]:
        return self._episodes["stage"] < LEARNER

    def observations(self, games: NDArray[np.int64] | None = None) -> NDArray[np.uint8]:
        """What the learner sees, in all games or in those at the indices `games`."""
        seats = self._episodes["seat"]
        return self._batch.observe(seats if games is None else seats[games], games)

    def masks(self, when_over: bool) -> NDArray[np.bool_]:
        """The learner's legal actions, and all `when_over` in an episode that is over."""
        self._check_ready()
        masks = self._batch.masks
        masks[self.is_over] = when_over
        return masks

    def advice(self, agent: str | CompiledAgent) -> NDArray[np.int64]:
        """What a compiled agent would play in the learner's place; -1 where a game is over."""
        self._check_ready()
        return self._batch.agent_actions(agent)

    def results(self) -> Results:
        truncated = self._episodes["stage"] == TRUNCATED
        return Results(self._episodes["reward"].copy(), self.is_over & ~truncated, truncated)

    def endings(self, games: NDArray[np.int64]) -> dict[str, Array]:
        """What `info` tells only once an episode is over, with a row for each of `games`."""
        ended = self._episodes[games]
        chosen = np.zeros(self.size, np.bool_)
        chosen[games] = True
        return {
            "scores": self._batch._scores(self._batch._records, chosen)[games],
            "is_success": ended["reward"] > 0,
            "illegal_action": ended["stage"] == FORFEITED,
        }

    def state(self, game: int) -> State:
        """A copy of one game."""
        if self._episodes["stage"][game] == UNSTARTED:
            raise not_started()
        return self._batch[game]

    # The way to the kernels.

    @functools.cached_property
    def arrays(self) -> tuple[Array, Array, Array, Array, Array]:
        """The first arguments of `episode_kernels`, for the calling thread."""
        batch = self._batch
        return batch.game.engine, batch._records, batch._slots, self._episodes, self._players[0][0]

    @functools.cached_property
    def _players(self) -> list[tuple[Array, list[Array]]]:
        return [self._lineup.new_players() for _ in range(self._batch._threads.count)]

    def __getstate__(self) -> dict[str, Any]:
        # Both hold addresses, which a copy must not share and another process cannot use.
        return {key: v for key, v in vars(self).items() if key not in ("arrays", "_players")}

    def _proceed(self, actions: NDArray[np.int64]) -> None:
        games, players = self.arrays[:4], self._players

        def work(thread: int, low: int, high: int) -> None:
            episode_kernels.proceed(*games, players[thread][0], actions, low, high)

        self._batch._outdate()
        self._batch._threads.run(work, self.size)

    def _opponent_actions(self, agent: Any, waiting: NDArray[np.bool_]) -> NDArray[np.int64]:
        actions = np.full(self.size, NO_ACTION, np.int64)
        try:
            actions[waiting] = ask(agent, self._batch, np.flatnonzero(waiting))
            self._batch._check_legal(actions, waiting)
        except IllegalMoveError as failure:
            raise IllegalMoveError(
                f"The opponent {agent!r:.80} is at fault. {failure}"
            ) from failure
        return actions

    def _seed_each(self, seeds: Sequence[int | None], chosen: NDArray[np.bool_]) -> None:
        if len(seeds) != self.size:
            raise ArgumentError(f"Give one seed, or {self.size}: one a game. Got {len(seeds)}.")
        given = {game: checks.seed_bits(s) for game, s in enumerate(seeds) if s is not None}
        for game, seed in given.items():
            alone = slice(game, game + 1)
            batch_kernels.seed_slots(self._batch._slots[alone], chosen[alone], seed)
        if given:
            self._lineup.seed(sum(given.values()))

    def _check_ready(self, where: NDArray[np.bool_] | slice = slice(None)) -> None:
        stages = self._episodes["stage"][where]
        if stages.min() == UNSTARTED:
            raise not_started()
        if stages.max() > LEARNER:
            raise ResetNeededError("An opponent failed to move in an earlier step. Call reset().")


def _wanted_seat(seat: Seat, game: Game) -> int:
    if seat is None or (isinstance(seat, str) and seat == "random"):
        return ANY_SEAT
    return checks.whole_number(seat, 'seat, unless "random",', 0, game.num_players - 1)
