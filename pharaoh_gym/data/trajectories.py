"""The decisions of many seats, as they interleave, and the advantages along each seat's own."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.native.kernels import entry
from pharaoh_gym.native.structs import Array, Struct, field

_PENDING, _TERMINATED, _TRUNCATED = -1, -2, -3


@dataclass(frozen=True)
class Experience:
    """Decisions with their outcomes. Every array has a row for each decision."""

    games: NDArray[np.int64]
    """Its game's place in the batch."""
    seats: NDArray[np.int64]
    numbers: NDArray[np.int64]
    """How many decisions the seat had made before in this game."""
    actions: NDArray[np.int64]
    values: NDArray[np.float32]
    rewards: NDArray[np.float32]
    """What the seat got up to its next decision, shaping included."""
    terminated: NDArray[np.bool_]
    """Whether it was the seat's last in a game that ended by its rules."""
    truncated: NDArray[np.bool_]
    """Whether it was the seat's last in a game that was cut off."""
    advantages: NDArray[np.float32]
    returns: NDArray[np.float32]
    """The critic's targets."""
    extras: dict[str, Array]
    observations: Any = None
    """This and the next two are None unless they are kept."""
    masks: Any = None
    full_observations: Any = None

    def __len__(self) -> int:
        return len(self.actions)


class _Link(Struct):
    trajectory: int = field(np.int64)
    number: int = field(np.int64)
    following: int = field(np.int64)  # The seat's next decision, or why it has none.
    potential: float = field(np.float32)
    last_potential: float = field(np.float32)
    reward: float = field(np.float32)


class Trajectories:
    """A trajectory is one seat's decisions in one game."""

    def __init__(self, games: int, players: int) -> None:
        self._players, self._firsts = players, np.arange(games) * players
        self._latest = np.full(games * players, _PENDING)  # By trajectory: an index of `_links`.
        self._links, self._count = _Link.zeros(games), 0
        self._columns: list[dict[str, Array]] = []
        self._extras: list[dict[str, Array]] = []

    def check(self, extras: dict[str, Array]) -> None:
        """Refuse extras that could not be joined to the earlier ones."""
        shapes = {name: array.shape for name, array in extras.items()}
        earlier = self._extras[0] if self._extras else extras
        wanted = {name: (len(self._firsts), *array.shape[1:]) for name, array in earlier.items()}
        if shapes != wanted:
            raise ArgumentError(f"The extras must have the shapes {wanted}, not {shapes}.")

    def add(
        self, seats: Array, potentials: Any, columns: dict[str, Array], extras: dict[str, Array]
    ) -> None:
        """Note one decision in each game."""
        start, self._count = self._count, self._count + len(seats)
        if self._count > len(self._links):
            self._links = np.concatenate([self._links, _Link.zeros(self._count)])
        self._links["potential"][start : self._count] = potentials
        _link(self._links, self._latest, self._firsts + seats, start)
        self._columns.append(columns)
        self._extras.append(extras)

    def end(
        self, games: Array, seats: Array, rewards: Array, is_cut_off: Array, potentials: Any
    ) -> None:
        """Close these seats' trajectories. A seat that never had a choice has none."""
        trajectories = self._firsts[games] + seats
        latest = self._latest[trajectories]
        endings = {
            "following": np.where(is_cut_off, _TRUNCATED, _TERMINATED),
            "reward": rewards,
            "last_potential": np.broadcast_to(potentials, len(games)),
        }
        for name, values in endings.items():
            self._links[name][latest[latest >= 0]] = values[latest >= 0]
        self._latest[trajectories] = _PENDING

    def take(
        self, gamma: float, gae_lambda: float, value_lambda: float, shaping: float, discount: float
    ) -> Experience:
        """The decisions whose outcomes are known. The others stay."""
        if not self._columns:
            raise ArgumentError("There is nothing to take before the first step.")
        links = self._links[: self._count]
        values = np.concatenate([each["values"] for each in self._columns])
        rewards = np.zeros(len(links), np.float32)
        _pay(links, float(shaping), float(discount), rewards)
        advantages, gains = np.zeros((2, len(links)), np.float32)
        for out, decay in ((advantages, gae_lambda), (gains, value_lambda)):
            _look_back(links, values, rewards, float(gamma), float(decay), out)

        is_pending = links["following"] == _PENDING
        done, pending = np.flatnonzero(~is_pending), np.flatnonzero(is_pending)
        columns, extras = (_split(each, done, pending) for each in (self._columns, self._extras))
        games, seats = np.divmod(links["trajectory"][done], self._players)
        experience = Experience(
            games=games,
            seats=seats,
            numbers=links["number"][done],
            rewards=rewards[done],
            terminated=links["following"][done] == _TERMINATED,
            truncated=links["following"][done] == _TRUNCATED,
            advantages=advantages[done],
            returns=(values + gains)[done],
            extras=extras,
            **columns,
        )
        self._count = len(pending)
        self._links[: self._count] = links[pending]
        self._latest[self._links["trajectory"][: self._count]] = np.arange(self._count)
        return experience


def _split(steps: list[dict[str, Array]], done: Array, pending: Array) -> dict[str, Array]:
    """The rows at `done`. Those at `pending` become all that `steps` holds."""
    joined = {name: np.concatenate([step[name] for step in steps]) for name in steps[0]}
    steps[:] = [{name: array[pending] for name, array in joined.items()}]
    return {name: array[done] for name, array in joined.items()}


@entry
def _link(links: Array, latest: Array, trajectories: Array, start: int) -> None:
    for offset, trajectory in enumerate(trajectories):
        link, before = links[start + offset], latest[trajectory]
        link.trajectory, link.following, link.number, link.reward = trajectory, _PENDING, 0, 0
        if before >= 0:
            links[before].following, link.number = start + offset, links[before].number + 1
        latest[trajectory] = start + offset


@entry
def _pay(links: Array, shaping: float, discount: float, rewards: Array) -> None:
    for index in range(len(links)):
        link = links[index]
        if link.following >= 0 or link.following == _TERMINATED:
            after = links[link.following].potential if link.following >= 0 else link.last_potential
            rewards[index] = link.reward + shaping * (discount * after - link.potential)


@entry
def _look_back(
    links: Array, values: Array, rewards: Array, gamma: float, decay: float, out: Array
) -> None:
    """GAE. A decision with no known outcome keeps an advantage of 0, so its value is trusted."""
    for index in range(len(links) - 1, -1, -1):
        following = links[index].following
        if following >= 0:
            ahead = values[following] + decay * out[following]
            out[index] = rewards[index] + gamma * ahead - values[index]
        elif following == _TERMINATED:
            out[index] = rewards[index] - values[index]
