"""The decisions of many seats, as they interleave, and the advantages along each seat's own."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pharaoh_gym.data.migrations import with_new_fields
from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.native.kernels import entry
from pharaoh_gym.native.structs import Array, Struct, field

_PENDING, _TERMINATED, _TRUNCATED = -1, -2, -3
WIN_CHANCES = "win_chances"
"""The extra from which `Experience.win_targets` are made."""


@dataclass(frozen=True)
class Experience:
    """Decisions with their outcomes. Every array has a row for each decision.

    Where an array has a column for each seat, the first is the seat that decided, and the others
    follow in the order of play, as they do in an observation.
    """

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
    has_result: Any = None
    """Whether its game has ended, so that `final_rewards` and `wins` are known."""
    final_rewards: Any = None
    """(decisions, players): what the game paid each seat in the end, without shaping."""
    wins: Any = None
    """(decisions, players): each seat's share of the win. After a cut-off, all are 0."""
    win_targets: Any = None
    """(decisions, players): the targets for `win_chances`, if `step` was given those."""

    def __len__(self) -> int:
        return len(self.actions)


class _Link(Struct):
    trajectory: int = field(np.int64)
    number: int = field(np.int64)
    following: int = field(np.int64)  # The seat's next decision, or why it has none.
    potential: float = field(np.float32)
    last_potential: float = field(np.float32)
    reward: float = field(np.float32)
    has_result: bool = field(np.bool_)
    final_rewards: Array = field(np.float32, MAX_SEATS)  # From this seat on, as `wins` is.
    wins: Array = field(np.float32, MAX_SEATS)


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
        self._links[start : self._count].view(np.uint8).fill(0)  # Far faster than by field.
        self._links["potential"][start : self._count] = potentials
        _link(self._links, self._latest, self._firsts + seats, start)
        self._columns.append(columns)
        self._extras.append(extras)

    def end(
        self,
        games: Array,
        seats: Array,
        rewards: Array,
        wins: Array,
        is_cut_off: Array,
        potentials: Any,
    ) -> None:
        """Close these seats' trajectories. A seat that never had a choice has none.

        `rewards` and `wins` have a row for each of `games`, and a column for each absolute seat.
        """
        trajectories, players = self._firsts[games] + seats, self._players
        from_own_seat = (seats[:, None] + np.arange(players)) % players
        latest = self._latest[trajectories]
        last = self._links[latest]
        last["following"] = np.where(is_cut_off, _TRUNCATED, _TERMINATED)
        last["final_rewards"][:, :players] = np.take_along_axis(rewards, from_own_seat, 1)
        last["wins"][:, :players] = np.take_along_axis(wins, from_own_seat, 1)
        last["reward"], last["last_potential"] = last["final_rewards"][:, 0], potentials
        last["has_result"] = True
        self._links[latest[latest >= 0]] = last[latest >= 0]
        self._latest[trajectories] = _PENDING

    def take(
        self,
        gamma: float,
        gae_lambda: float,
        value_lambda: float,
        shaping: float,
        discount: float,
        finished_only: bool,
    ) -> Experience:
        """The decisions whose outcomes are known, or whose games have ended. The others stay."""
        if not self._columns:
            raise ArgumentError("There is nothing to take before the first step.")
        links, lasts = self._links[: self._count], np.empty(self._count, np.int64)
        _find_lasts(links, lasts)
        is_held = links["following"][lasts if finished_only else slice(None)] == _PENDING
        done, held = np.flatnonzero(~is_held), np.flatnonzero(is_held)
        columns, extras = _joined(self._columns), _joined(self._extras)

        values, rewards = columns["values"], np.zeros(len(links), np.float32)
        _pay(links, shaping, discount, rewards)
        win_targets = None
        if WIN_CHANCES in extras:
            win_targets = _win_targets(links, extras[WIN_CHANCES], value_lambda)[done]
        games, seats = np.divmod(links["trajectory"][done], self._players)
        experience = Experience(
            games=games,
            seats=seats,
            numbers=links["number"][done],
            rewards=rewards[done],
            terminated=links["following"][done] == _TERMINATED,
            truncated=links["following"][done] == _TRUNCATED,
            advantages=_advantages(links, values, rewards, gamma, gae_lambda)[done],
            returns=(values + _advantages(links, values, rewards, gamma, value_lambda))[done],
            has_result=links["has_result"][lasts[done]],
            final_rewards=links["final_rewards"][lasts[done], : self._players],
            wins=links["wins"][lasts[done], : self._players],
            win_targets=win_targets,
            extras=_rows(extras, done),
            **_rows(columns, done),
        )
        self._columns, self._extras = [_rows(columns, held)], [_rows(extras, held)]
        self._keep_links(held)
        return experience

    def _keep_links(self, held: Array) -> None:
        """Move these to the front. What follows one of them is among them."""
        links = self._links[held]
        for indices in (links["following"], self._latest):
            indices[indices >= 0] = np.searchsorted(held, indices[indices >= 0])
        self._count = len(held)
        self._links[: self._count] = links

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(stored, _links=with_new_fields(stored["_links"], _Link.dtype))


def _joined(steps: list[dict[str, Array]]) -> dict[str, Array]:
    return {name: np.concatenate([step[name] for step in steps]) for name in steps[0]}


def _rows(arrays: dict[str, Array], rows: Array) -> dict[str, Array]:
    return {name: array[rows] for name, array in arrays.items()}


def _advantages(links: Array, values: Array, rewards: Array, gamma: float, decay: float) -> Array:
    out = np.zeros(len(links), np.float32)
    _look_back(links, values, rewards, gamma, decay, out)
    return out


def _win_targets(links: Array, chances: Array, decay: float) -> Array:
    """Each seat's chance is a value, whose only reward is that seat's share of the win."""
    targets = chances.astype(np.float32)
    for seat, column in enumerate(targets.T):
        column += _advantages(links, column.copy(), links["wins"][:, seat].copy(), 1.0, decay)
    return targets


@entry
def _link(links: Array, latest: Array, trajectories: Array, start: int) -> None:
    for offset, trajectory in enumerate(trajectories):
        link, before = links[start + offset], latest[trajectory]
        link.trajectory, link.following = trajectory, _PENDING
        if before >= 0:
            links[before].following, link.number = start + offset, links[before].number + 1
        latest[trajectory] = start + offset


@entry
def _find_lasts(links: Array, lasts: Array) -> None:
    """For each decision, the latest one of its trajectory."""
    for index in range(len(links) - 1, -1, -1):
        following = links[index].following
        lasts[index] = lasts[following] if following >= 0 else index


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
