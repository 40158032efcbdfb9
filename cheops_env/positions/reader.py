"""What every step of reading a position needs: the game, the board, and a way to refuse."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from cheops_env.board import Board, Indices
from cheops_env.components import KINDS
from cheops_env.options import HexOptions
from cheops_env.positions.schema import StoredPlayer, StoredPosition
from cheops_env.ruleset import Ruleset
from cheops_env.state import Phase, Position
from pharaoh_gym.errors import FormatError, unknown
from pharaoh_gym.native.structs import Array

T = TypeVar("T")


def require(condition: object, otherwise: str) -> None:
    """Raise a `FormatError` with the cause `otherwise`, unless `condition` holds."""
    if not condition:
        raise FormatError(f"This position is impossible: {otherwise}.")


def one_of(given: T | None, possible: list[T], key: str, phase: Phase) -> T:
    """The value of `key`, which defaults to the first that the phase makes possible."""
    require(
        given is None or given in possible, f"{key!r} cannot be {given} in {phase.name.lower()!r}"
    )
    return possible[0] if given is None else given


def counts(named: Mapping[str, int], names: Sequence[str], what: str) -> Indices:
    """Turn counts by name into an array.

    Args:
        named: The counts. A name that is left out counts 0.
        names: All the names, in the array's order.
        what: What they are names of, for an error.

    Returns:
        A count for each of `names`.

    Raises:
        FormatError: If `named` has another name.
    """
    for name in named:
        if name not in names:
            raise FormatError(unknown(what, name, names))
    return np.array([named.get(name, 0) for name in names])


@dataclass(frozen=True)
class Reader:
    """A stored position, and the game that it is being read into."""

    stored: StoredPosition
    players: list[StoredPlayer]
    records: Array
    tables: Array
    board: Board
    options: HexOptions
    rules: Ruleset

    @property
    def record(self) -> Any:
        """The NumPy record that is being filled in."""
        return self.records[0]

    @property
    def positions(self) -> Array:
        """The same memory as an array of one `Position`, the type that the rules take."""
        return np.frombuffer(self.records, Position.dtype, count=1)

    def cards(self, named: Mapping[str, int]) -> Indices:
        """Counts of the game's kinds, as a row by `Kind`; `FormatError` for another name."""
        row = counts(named, self.rules.kind_names, "kind")
        return np.pad(row, (0, KINDS - len(row)))

    def opponent(self, key: str, seat: int, role: str) -> int:
        """The seat that a key of the dict `role` names; `FormatError` unless it opposes `seat`."""
        opponents = [str(other) for other in range(self.options.players) if other != seat]
        require(key in opponents, f"{role!r} names {key[:20]!r}, no opponent of seat {seat}")
        return int(key)

    def side(self, corners: list[int]) -> int:
        """The index of the side between two `corners`; `FormatError` if none joins them."""
        sides = self.board.side_corners.tolist()
        require(sorted(corners) in sides, f"no side joins corners {corners[0]} and {corners[1]}")
        return sides.index(sorted(corners))

    def seat(self, seat: int, role: str) -> int:
        """The same `seat`; `FormatError`, which names the key `role`, if it does not play."""
        require(
            0 <= seat < self.options.players, f"{role!r} names seat {seat}, which is not playing"
        )
        return seat
