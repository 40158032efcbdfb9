"""A `SeatedBatch` with one open seat, as episodes. All the single-seat environments run on this."""

import warnings
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pharaoh_gym import checks
from pharaoh_gym.adapters.common import ResetNeededError, not_started
from pharaoh_gym.adapters.migrations import seated_from_episodes
from pharaoh_gym.adapters.opponents import Opponents, seat_opponents
from pharaoh_gym.batch import MAX_GAMES, SeatedBatch
from pharaoh_gym.batch.loop import OPEN_TO_MOVE, UNSTARTED
from pharaoh_gym.batch.seated import MAX_OPENING_MOVES
from pharaoh_gym.errors import ArgumentError, IllegalMoveError, unknown
from pharaoh_gym.game import Game
from pharaoh_gym.native.structs import Array
from pharaoh_gym.state import State

Seat: TypeAlias = int | Literal["random"] | None
OnIllegal: TypeAlias = Literal["forfeit", "raise"]

FORFEIT_REWARD = -1.0
"""The worst that a game can pay, so that giving up never beats playing on."""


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
        logged: bool = False,
    ) -> None:
        if not isinstance(on_illegal, str) or on_illegal not in ("forfeit", "raise"):
            raise ArgumentError(unknown("on_illegal", on_illegal, ("forfeit", "raise")))
        if not isinstance(skip_forced, bool | np.bool_):
            raise ArgumentError(f"skip_forced must be True or False, not {skip_forced!r}.")
        self.size = checks.whole_number(size, "The number of environments", 1, MAX_GAMES)
        is_drawn, last = (
            seat is None or (isinstance(seat, str) and seat == "random"),
            game.num_players - 1,
        )
        first = 0 if is_drawn else checks.whole_number(seat, 'seat, unless "random",', 0, last)
        opening_moves = checks.whole_number(opening_moves, "opening_moves", 0, MAX_OPENING_MOVES)
        agents, seating = seat_opponents(opponents, game.num_players)
        self.seated = SeatedBatch(
            game.new_batch(self.size, threads=threads, autoreset=False),
            agents,
            [np.roll(seating, first)],
            rotate=is_drawn,
            skip_forced=skip_forced,
            opening_moves=opening_moves,
            logged=logged,
        )
        self._raises = on_illegal == "raise"
        self._has_warned = False

    # Playing.

    def reset(
        self, seed: int | Sequence[int | None] | None = None, where: ArrayLike | None = None
    ) -> None:
        """Start new games: all, or where the booleans `where` are true."""
        if where is not None:
            where = checks.flags(where, "reset_mask", self.size)
            if not where.all():
                self._check_ready(~where)
        self.seated.reset(where, seed)

    def step(self, actions: ArrayLike, *, restart: bool = False) -> None:
        """Play the learner's actions. An episode that is over sits out, or with `restart` is new.

        After an error about `actions`, no game has advanced.
        """
        self._check_ready()
        seated, was_over = self.seated, self.is_over
        try:
            seated.step(actions, was_over if restart else None)
        except IllegalMoveError as failure:
            if seated.stages.max() > OPEN_TO_MOVE:  # It was an opponent's.
                raise
            moves = np.where(was_over, 0, checks.integers(actions, "actions", self.size))
            checks.indices(moves, "actions", seated.batch.game.num_actions)
            self.report_illegal(failure)
            seated.stop(~seated.batch.masks[np.arange(self.size), moves], forfeit=True)
            seated.step(moves, was_over if restart else None)

    def cut_off(self, where: NDArray[np.bool_]) -> None:
        """End the running episodes among `where` as truncated, with no reward."""
        self.seated.stop(where)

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

    # The episodes as they stand.

    @property
    def seats(self) -> NDArray[np.int64]:
        return self.seated.open_seats

    @property
    def is_over(self) -> NDArray[np.bool_]:
        return self.seated.is_over

    def observations(self, games: NDArray[np.int64] | None = None) -> NDArray[np.uint8]:
        """What the learner sees, in all games or in those at the indices `games`."""
        return self.seated.batch.observe(self.seats if games is None else self.seats[games], games)

    def masks(self, when_over: bool) -> NDArray[np.bool_]:
        """The learner's legal actions, and all `when_over` in an episode that is over."""
        self._check_ready()
        masks = self.seated.batch.masks
        masks[self.is_over] = when_over
        return masks

    def advice(self, agent: Any) -> NDArray[np.int64]:
        """What an agent would play in the learner's place; -1 where a game is over."""
        self._check_ready()
        return self.seated.batch.agent_actions(agent)

    def results(self) -> Results:
        is_over, truncated = self.is_over, self.seated.truncated
        return Results(self._rewards(is_over), is_over & ~truncated, truncated)

    def endings(self, games: NDArray[np.int64]) -> dict[str, Array]:
        """What `info` tells only once an episode is over, with a row for each of `games`."""
        return {
            "scores": self.seated.batch.scores_in(games),
            "is_success": self._rewards(self.is_over)[games] > 0,
            "illegal_action": self.seated.forfeited[games],
        }

    def state(self, game: int) -> State:
        """A copy of one game, with its history if that is logged."""
        if self.seated.stages[game] == UNSTARTED:
            raise not_started()
        return self.seated.state(game)

    def _rewards(self, is_over: NDArray[np.bool_]) -> NDArray[np.float64]:
        rewards = np.zeros(self.size)
        if len(games := is_over.nonzero()[0]):
            rewards[games] = self.seated.rewards[games, self.seats[games]]
            rewards[self.seated.forfeited] = FORFEIT_REWARD
        return rewards

    def _check_ready(self, where: NDArray[np.bool_] | slice = slice(None)) -> None:
        stages = self.seated.stages[where]
        if stages.min() == UNSTARTED:
            raise not_started()
        if stages.max() > OPEN_TO_MOVE:
            raise ResetNeededError("An opponent failed to move in an earlier step. Call reset().")

    def __setstate__(self, stored: dict[str, Any]) -> None:
        if lineup := stored.pop("_lineup", None):
            games = stored.pop("_batch"), stored.pop("_episodes")
            stored["seated"] = seated_from_episodes(*games, lineup._agents, lineup._named)
        vars(self).update(stored)
