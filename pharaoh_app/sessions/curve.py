"""One seat's chance of winning over a whole game, and the moves at which it fell most."""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pharaoh_gym import State

_MOST_DROPS = 5
_SMALLEST_DROP = 0.02


class Drop(NamedTuple):
    """A fall in a seat's chance, from the position before a move to the next that has one."""

    move: int
    before: float
    after: float


def has_chances(agent: object) -> bool:
    """Whether an agent gives calibrated chances to win, as `ppo` does."""
    return getattr(agent, "has_chances", False)


def can_judge(agent: object) -> bool:
    """Whether an agent can say how likely a seat is to win.

    Our networks can only by their `chances`. Their `value` includes the reward shaping.
    """
    if hasattr(agent, "chances"):
        return has_chances(agent)
    return hasattr(agent, "value") or hasattr(agent, "preferences")


def as_chance(value: float, players: int) -> float:
    """Turn an expected reward into a chance of winning.

    Args:
        value: The reward, from -1 to 1.
        players: How many seats the game has.

    Returns:
        The share of the win, from 0 to 1. A game with no winner is an even share.
    """
    return min(max((value * (players - 1) + 1) / players, 0.0), 1.0)


def estimate_chances(agent: Any, states: Sequence[State], seat: int) -> list[float | None]:
    """Judge a game from one seat's views.

    Args:
        agent: With `chances(view)` or `value(view)` it judges every state, and with only
            `preferences(view)` those in which the seat is to move.
        states: The game's states, in order.
        seat: Whose chance.

    Returns:
        The chance in each state, or `None` where the agent cannot tell. A finished game gets its
        true result.
    """
    if has_chances(agent):
        return [float(agent.chances(state.view(seat))[seat]) for state in states]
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


def largest_drops(chances: Sequence[float | None], counts: Callable[[Drop], bool]) -> list[Drop]:
    """Find where a chance fell most.

    Args:
        chances: As from `estimate_chances`.
        counts: Tells a real fall from the judge's noise. It is asked only as often as needed.

    Returns:
        Up to five falls, the largest first.
    """
    known = [(index, chance) for index, chance in enumerate(chances) if chance is not None]
    steps = (Drop(*start, end) for start, (_, end) in itertools.pairwise(known))
    drops = [step for step in steps if step.before - step.after >= _SMALLEST_DROP]
    drops.sort(key=lambda drop: drop.after - drop.before)
    return list(itertools.islice(filter(counts, drops), _MOST_DROPS))
