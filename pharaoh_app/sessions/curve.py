"""One seat's chance of winning over a whole game, and the moves at which it fell most."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from pharaoh_gym import State

_MOST_DROPS = 5
_SMALLEST_DROP = 0.02


class Drop(NamedTuple):
    """A fall in a seat's chance, from the position before a move to the next that has one."""

    move: int
    before: float
    after: float


def has_values(agent: object) -> bool:
    """Whether `agent` can say how good a position is."""
    return hasattr(agent, "value") or hasattr(agent, "preferences")


def as_chance(value: float, players: int) -> float:
    """The share of the win that gives an expected reward of `value`. A draw is an even share."""
    return min(max((value * (players - 1) + 1) / players, 0.0), 1.0)


def estimate_chances(agent: Any, states: Sequence[State], seat: int) -> list[float | None]:
    """The chance of `seat` in each state, as `agent` judges it from that seat's view.

    An agent with `value(view)` judges every state, and one with only `preferences(view)` those in
    which the seat is to move. The others get `None`. A finished game gets its true result.
    """
    values = (_value(agent, state, seat) for state in states)
    players = states[0].game.num_players
    return [as_chance(value, players) if math.isfinite(value) else None for value in values]


def _value(agent: Any, state: State, seat: int) -> float:
    if state.is_over:
        return state.rewards[seat]
    if callable(getattr(agent, "value", None)):
        return float(agent.value(state.view(seat)))
    if state.to_move == seat and hasattr(agent, "preferences"):
        return float(agent.preferences(state.view(seat))[1])
    return math.nan


def largest_drops(chances: Sequence[float | None]) -> list[Drop]:
    """The few largest falls in `chances`, the largest first."""
    known = [(index, chance) for index, chance in enumerate(chances) if chance is not None]
    steps = (Drop(*start, end) for start, (_, end) in itertools.pairwise(known))
    drops = [step for step in steps if step.before - step.after >= _SMALLEST_DROP]
    return sorted(drops, key=lambda drop: drop.after - drop.before)[:_MOST_DROPS]
