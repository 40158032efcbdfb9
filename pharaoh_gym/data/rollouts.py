"""Rollouts from every seat: the bookkeeping of self-play, for any learner."""

import itertools
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pharaoh_gym import checks
from pharaoh_gym.batch import OPEN, Batch, SeatedBatch
from pharaoh_gym.data.trajectories import WIN_CHANCES, Experience, Trajectories
from pharaoh_gym.data.uninterrupted import uninterrupted
from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.game import Game
from pharaoh_gym.native.structs import Array

SELF = "self"
"""As an opponent: the learner, who then learns from that seat too."""
MAX_OPPONENTS = 16


class Rollouts:
    """Games in which one learner holds any number of seats, and other agents hold the rest.

    Each game always waits for a decision of the learner's. Forced moves are played for it, and a
    game that ends is replaced, with a seating drawn anew. Call `step` some times, and then `take`.

    If Ctrl-C or an opponent's error interrupts `step`, its decisions have been made and recorded.
    The next look at `observations`, `masks` or `batch` plays on from there.

    Args:
        game: The game.
        games: How many are played side by side.
        opponents: Who holds the seats beside the learner's first: one agent for them all, a list
            with one for each, or a dict from agents to weights, from which each seat draws. An
            agent is anything that `load_agent` takes, or "self" for the learner.
        seed: Fixes the games, their seatings and the other agents' choices.
        seat: The learner's first seat. By default each game draws it.
        opening_moves: How many random moves start each game.
        potential: For shaping: a function from rows of observations to a number for each, such as
            the lead in points. A decision earns `shaping_weight` times its rise, up to the seat's
            next decision.
        refund: Whether the end of a game takes the shaping back, which leaves the best policy as
            it was. Without that, a close loss beats a rout: learning is faster, but bent.
        keep: Which of "observations", "masks" and "full_observations" `take` returns.
        threads: As for a `Batch`.

    Attributes:
        shaping_weight: It starts at 1, and may be changed at any time.
        seated: The `SeatedBatch` underneath, for its `seatings` and `set_agent`.

    Raises:
        ArgumentError: An agent cannot be made, or an argument is out of range.
    """

    _is_mid_step = False
    """Whether the learner has decided, and the games have yet to reach its next decisions."""

    def __init__(
        self,
        game: Game,
        games: int,
        opponents: Any = SELF,
        *,
        seed: int | None = None,
        seat: int | None = None,
        opening_moves: int = 0,
        potential: Callable[[Array], ArrayLike] | None = None,
        refund: bool = True,
        keep: tuple[str, ...] = ("observations", "masks"),
        threads: int = 1,
    ) -> None:
        if not isinstance(game, Game):
            raise ArgumentError(f"Rollouts need a game from pharaoh_gym.load, not {game!r:.80}.")
        if not set(keep) <= {"observations", "masks", "full_observations"}:
            raise ArgumentError(f"keep takes observations, masks and full_observations: {keep!r}.")
        agents, seatings, weights = _seatings(opponents, game.num_players)
        if seat is not None:
            seatings = np.roll(
                seatings, checks.whole_number(seat, "seat", 0, game.num_players - 1), 1
            )
        self.game, self.shaping_weight = game, 1.0
        self._potential, self._refund, self._keep = potential, refund, tuple(keep)
        self.seated = SeatedBatch(
            game.new_batch(games, threads=threads, autoreset=False),
            agents,
            seatings,
            weights=weights,
            rotate=seat is None,
            opening_moves=opening_moves,
        )
        self.seated.reset(seed=checks.seed_bits(seed))
        self._trajectories = Trajectories(len(self), game.num_players)

    def __len__(self) -> int:
        return len(self.seated)

    @property
    def batch(self) -> Batch:
        """The games. `batch.agent_actions(teacher)` asks what another agent would play."""
        if self._is_mid_step:
            self._finish_step()
        return self.seated.batch

    @property
    def observations(self) -> NDArray[np.uint8]:
        """(games, observation): what the deciding seat sees."""
        return self.batch.observations

    @property
    def masks(self) -> NDArray[np.bool_]:
        """(games, actions): its legal actions, which are at least two."""
        return self.batch.masks

    @property
    def full_observations(self) -> NDArray[np.uint8]:
        """As `observations`, followed by all that is hidden: for a critic, not for the policy."""
        return self.batch.full_observations()

    def step(
        self, actions: ArrayLike, values: ArrayLike, **extras: ArrayLike
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Make each game's decision, and play on to its next.

        Args:
            actions: A legal action for each game.
            values: The critic's estimate for each decision.
            **extras: Arrays with a row for each game, such as `log_probs`, which `take` returns
                with their decisions. Give the same names each time. The name `win_chances` is for
                the critic's estimate of each seat's chance to win, from the deciding seat on.
                With it, `take` also gives `win_targets`.

        Returns:
            For logging: the final reward of each seat that just decided, and which games ended.

        Raises:
            IllegalMoveError: An action is illegal. Then nothing changes.
            ArgumentError: An array has the wrong shape, or a number is not finite. Or the last
                step was interrupted, and the games have not been looked at since.
        """
        if self._is_mid_step:
            raise ArgumentError(
                "The last step was interrupted after its actions were played. Read the "
                "observations and masks again, and choose actions for those."
            )
        size, seats = len(self), self.batch.to_move
        columns = {name: getattr(self, name) for name in self._keep}
        columns["actions"] = checks.integers(actions, "actions", size)
        columns["values"] = _numbers(values, "values", size)
        rows = {name: np.asarray(each).copy() for name, each in extras.items()}
        if WIN_CHANCES in rows:
            _numbers(rows[WIN_CHANCES], WIN_CHANCES, size, self.game.num_players)
        potentials = 0.0
        if self._potential is not None:
            kept = columns.get("observations")
            potentials = self._potentials(self.observations if kept is None else kept)
        self._trajectories.check(rows)
        with uninterrupted():
            self.seated.submit(columns["actions"])
            self._is_mid_step = True
            self._trajectories.add(seats, potentials, columns, rows)
        rewards, ended = self._finish_step()
        return rewards[np.arange(size), seats], ended

    def take(
        self,
        gamma: float = 1.0,
        gae_lambda: float = 0.95,
        value_lambda: float | None = None,
        *,
        finished_only: bool = False,
    ) -> Experience:
        """Hand over the decisions so far, with advantages along each seat's own trajectory (GAE).

        A seat's latest decision in an unfinished game has no outcome yet, so it comes with the
        next call. Before a cut-off, the last decision's own value stands for all that is to come.

        Args:
            gamma: The discount from one decision of a seat to its next.
            gae_lambda: The lambda of the advantages.
            value_lambda: The lambda of `returns` and `win_targets`, if it is another.
            finished_only: Whether to hold every decision back until its game has ended, so that
                each comes with its `final_rewards` and `wins`.

        Returns:
            The decisions, each seat's in order.

        Raises:
            ArgumentError: A number is not from 0 to 1, or no step has been made.
        """
        gamma, gae_lambda = _fraction(gamma, "gamma"), _fraction(gae_lambda, "gae_lambda")
        decay = gae_lambda if value_lambda is None else _fraction(value_lambda, "value_lambda")
        shaping = _number(self.shaping_weight, "shaping_weight")
        discount = gamma if self._refund else 1.0
        with uninterrupted():
            return self._trajectories.take(
                gamma, gae_lambda, decay, shaping, discount, bool(finished_only)
            )

    def _finish_step(self) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Play on to the learner's next decisions. After an interruption, it can be called again.

        Returns:
            Every seat's rewards, and which games ended and were replaced.
        """
        seated = self.seated
        seated.settle()
        rewards, ended = seated.rewards, seated.is_over
        if ended.any():
            self._end_trajectories(rewards, ended)
            seated.reset(ended)
        self._is_mid_step = False
        return rewards, ended

    def _end_trajectories(self, rewards: Array, ended: Array) -> None:
        seated = self.seated
        games, seats = np.nonzero(ended[:, None] & (seated.seatings == OPEN))
        potentials = 0.0
        if self._potential is not None and not self._refund:
            potentials = self._potentials(seated.batch.observe(seats, games))
        won = seated.batch.states["winners"][games, None] >> np.arange(self.game.num_players) & 1
        wins = won / np.maximum(won.sum(axis=1, keepdims=True), 1)
        is_cut_off = seated.truncated[games]
        with uninterrupted():
            self._trajectories.end(games, seats, rewards[games], wins, is_cut_off, potentials)

    def _potentials(self, observations: Array) -> Any:
        assert self._potential is not None
        return _numbers(self._potential(observations), "The potentials", len(observations))


def _numbers(given: ArrayLike, name: str, *shape: int) -> NDArray[np.float32]:
    """`given` in this shape, to which it may add a last axis of one."""
    numbers = checks.as_array(given, name)
    if numbers.dtype.kind not in "iuf" or numbers.shape not in (shape, (*shape, 1)):
        wanted = " by ".join(map(str, shape))
        raise ArgumentError(f"{name} must be {wanted} numbers, not of shape {numbers.shape}.")
    with np.errstate(over="ignore"):
        numbers = numbers.astype(np.float32).reshape(shape)
    if not np.isfinite(numbers).all():
        raise ArgumentError(f"{name} must be finite, not {numbers[~np.isfinite(numbers)][0]}.")
    return numbers


def _number(given: Any, name: str) -> float:
    """Any kind of scalar will do, such as NumPy's or torch's."""
    number = checks.as_array(given, name)
    if number.dtype.kind not in "iuf" or number.ndim or not np.isfinite(number):
        raise ArgumentError(f"{name} must be a finite number, not {given!r:.80}.")
    return float(number)


def _fraction(given: Any, name: str) -> float:
    if not 0 <= (number := _number(given, name)) <= 1:
        raise ArgumentError(f"{name} must be from 0 to 1, not {number}.")
    return number


def _seatings(opponents: Any, players: int) -> tuple[list[Any], Array, list[float]]:
    """The agents, every seating with the learner in seat 0, and how often each is drawn."""
    draws: list[list[tuple[Any, float]]]
    if isinstance(opponents, Mapping):
        if not 0 < len(opponents) <= MAX_OPPONENTS:
            raise ArgumentError(f"Give 1 to {MAX_OPPONENTS} opponents to draw from.")
        shares = checks.shares(list(opponents.values()), len(opponents))
        draws = [list(zip(opponents, shares / shares.sum(), strict=True))] * (players - 1)
    else:
        listed = opponents if isinstance(opponents, list | tuple) else [opponents] * (players - 1)
        if len(listed) != players - 1:
            raise ArgumentError(f"Give one opponent, or {players - 1}: one for each other seat.")
        draws = [[(each, 1.0)] for each in listed]
    agents: list[Any] = []

    def index_of(agent: Any) -> int:
        if isinstance(agent, str) and agent == SELF:
            return OPEN
        if agent not in agents:
            agents.append(agent)
        return agents.index(agent)

    drawn = list(itertools.product(*draws))
    seatings = np.array([[OPEN, *(index_of(agent) for agent, _ in each)] for each in drawn])
    return agents, seatings, [math.prod(share for _, share in each) for each in drawn]
