"""What every step of reading a position needs: the record, the board, and a way to refuse."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cheops_env.board import Board, Indices
from cheops_env.options import Options
from cheops_env.positions.schema import StoredPlayer, StoredPosition
from cheops_env.state import Position
from pharaoh_gym.errors import FormatError, unknown
from pharaoh_gym.native.structs import Array


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise FormatError(f"This position is impossible: {otherwise}.")


def counts(named: Mapping[str, int], names: Sequence[str], what: str) -> Indices:
    """Counts by name, as an array in the order of `names`."""
    for name in named:
        if name not in names:
            raise FormatError(unknown(what, name, names))
    return np.array([named.get(name, 0) for name in names])


@dataclass(frozen=True)
class Reader:
    stored: StoredPosition
    players: list[StoredPlayer]
    records: Array
    tables: Array
    board: Board
    options: Options

    @property
    def record(self) -> Any:
        return self.records[0]

    @property
    def positions(self) -> Array:
        """The same memory as an array of one `Position`, the type that the rules take."""
        return np.frombuffer(self.records, Position.dtype, count=1)

    def side(self, corners: list[int]) -> int:
        sides = self.board.side_corners.tolist()
        require(sorted(corners) in sides, f"no side joins corners {corners[0]} and {corners[1]}")
        return sides.index(sorted(corners))

    def seat(self, seat: int, role: str) -> int:
        require(
            0 <= seat < self.options.players, f"{role!r} names seat {seat}, which is not playing"
        )
        return seat
