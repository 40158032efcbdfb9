"""What the environments take as `opponents`."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from pharaoh_gym.agent import Agent, BatchAgent, distinct
from pharaoh_gym.batch import OPEN
from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.files import PathLike

Opponent: TypeAlias = PathLike | Agent | BatchAgent | Callable[..., Any]
"""Anything that `load_agent` takes."""
Opponents: TypeAlias = Opponent | Sequence[Opponent]
"""One for all the other seats, or one for each, in the order of play after the learner."""


def seat_opponents(opponents: Opponents, players: int) -> tuple[list[Any], list[int]]:
    """The different agents among `opponents`, and their seating with the learner first."""
    count = players - 1
    specs = list(opponents) if isinstance(opponents, list | tuple) else [opponents] * count
    if len(specs) != count:
        raise ArgumentError(
            f"Give one opponent for all, or a list of {count}: one for each seat after the "
            f"learner's. Got a list of {len(specs)}."
        )
    agents, seating = distinct(specs)
    return agents, [OPEN, *seating]
