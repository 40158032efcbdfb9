"""The timed loops, one module a library. Each runs in that library's own virtual environment."""

from collections.abc import Callable
from typing import NamedTuple

BATCH_SIZE = 1024
MID_GAME_MOVES = 300
SEARCHED_GAMES = 256


class Loop(NamedTuple):
    """Work that is set up and already in mid-play."""

    advance: Callable[[], int]
    """Do a few steps or a whole game, and return how many steps count."""
    observation: str = ""
    actions: str = ""


def repeated(step: Callable[[], object], times: int, steps_each: int = 1) -> Callable[[], int]:
    def advance() -> int:
        for _ in range(times):
            step()
        return times * steps_each

    return advance
