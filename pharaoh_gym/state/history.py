"""The moves of one game, kept so that a clone shares them and a view holds no secret."""

from collections.abc import Iterable
from typing import TypeAlias

Log: TypeAlias = "tuple[Log, str, int] | None"
"""The moves as everyone saw them, as a linked list: (earlier moves, the last move, their count)."""

Secrets: TypeAlias = tuple[tuple[int, str], ...]
"""The long forms that only some seats saw, each with its move's index."""


def log_of(moves: Iterable[str]) -> Log:
    log: Log = None
    for count, move in enumerate(moves, 1):
        log = (log, move, count)
    return log


def moves_of(log: Log, *secrets: Secrets) -> list[str]:
    """The moves in order, as someone who knows `secrets` saw them."""
    moves = []
    while log is not None:
        log, move, _ = log
        moves.append(move)
    moves.reverse()
    for known in secrets:
        for index, move in known:
            moves[index] = move
    return moves
