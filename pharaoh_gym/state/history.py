"""The moves of one game, kept so that a clone shares them and a view holds no secret."""

from collections.abc import Sequence
from typing import TypeAlias

from pharaoh_gym.engine import NOBODY

Log: TypeAlias = "tuple[Log, str, int, int] | None"
"""The moves as everyone saw them, as a linked list: (earlier moves, the last, count, its seat)."""

Secrets: TypeAlias = tuple[tuple[int, str], ...]
"""The long forms that only some seats saw, each with its move's index."""


def log_of(moves: Sequence[str], movers: Sequence[int] = ()) -> Log:
    """The first release's pickles have no `movers`."""
    log: Log = None
    for index, move in enumerate(moves):
        log = (log, move, index + 1, movers[index] if movers else NOBODY)
    return log


def movers_of(log: Log) -> list[int]:
    """The seat that made each move, in order."""
    movers = []
    while log is not None:
        log, _, _, seat = log
        movers.append(seat)
    return movers[::-1]


def moves_of(log: Log, *secrets: Secrets) -> list[str]:
    """The moves in order, as someone who knows `secrets` saw them."""
    moves = []
    while log is not None:
        log, move, _, _ = log
        moves.append(move)
    moves.reverse()
    for known in secrets:
        for index, move in known:
            moves[index] = move
    return moves
