"""A map as hexes on a grid (C1), before any corner or side is worked out."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from cheops_env.components import KIND_NAMES

MAP_FORMAT = "pharaoh-gym map"
MAP_VERSION = 1

LAND = (*KIND_NAMES, "desert")
WATER = ("sea", "nile", "delta")
TERRAINS = (*LAND, *WATER, "site")
OFF_BOARD = "."
DIRECTIONS = ("NE", "E", "SE", "SW", "W", "NW")
TRADES = (*KIND_NAMES, "any")
HIGHEST_NUMBER = 12

# A hex is 2 wide and 4 high in these units. Side `i` runs from corner `i` to the next.
_CORNER_OFFSETS = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))

Point = tuple[int, int]


class Cell(NamedTuple):
    """A place on the grid, counted from 0. Cells sort in reading order."""

    row: int
    column: int

    @classmethod
    def named(cls, name: str) -> "Cell | None":
        """The cell of a name such as "C4", or `None` if it is no such name."""
        match = re.fullmatch(r"([A-Z]{1,2})\s*([0-9]{1,3})", name.strip().upper())
        if match is None:
            return None
        column = 0
        for letter in match[1]:
            column = column * 26 + ord(letter) - ord("A") + 1
        return cls(int(match[2]) - 1, column - 1)

    @property
    def letters(self) -> str:
        """The column's name, such as "C"."""
        high, low = divmod(self.column, 26)
        return (chr(ord("A") + high - 1) if high else "") + chr(ord("A") + low)

    @property
    def name(self) -> str:
        """The cell's name, such as "C4"."""
        return f"{self.letters}{self.row + 1}"

    @property
    def centre(self) -> Point:
        """The middle of the hex, in units that make it 2 wide and 4 high."""
        return 2 * self.column + self.row % 2, 3 * self.row

    @property
    def corners(self) -> list[Point]:
        """Clockwise from the top."""
        x, y = self.centre
        return [(x + right, y + down) for right, down in _CORNER_OFFSETS]

    def side(self, direction: int) -> tuple[Point, Point]:
        """The two ends of the side that faces `direction`, an index of `DIRECTIONS`."""
        corners = self.corners
        return corners[direction], corners[(direction + 1) % 6]

    def neighbour(self, direction: int) -> "Cell":
        """The cell beyond that side. It may be off the board."""
        (x, y), (first, second) = self.centre, self.side(direction)
        row = (first[1] + second[1] - y) // 3
        return Cell(row, (first[0] + second[0] - x - row % 2) // 2)


class Hex(NamedTuple):
    """One hex of a map. Its terrain is one of `TERRAINS`."""

    cell: Cell
    terrain: str
    number: int
    """0 where the terrain has none."""


class Harbour(NamedTuple):
    """A harbour on the side of `cell` that `DIRECTIONS[direction]` names, with one of `TRADES`."""

    cell: Cell
    direction: int
    trade: str


@dataclass(frozen=True, repr=False)
class Map:
    """A checked map. Two that were typed differently but mean the same are equal."""

    name: str
    hexes: tuple[Hex, ...]
    robber: Cell
    harbours: tuple[Harbour, ...]

    def to_dict(self) -> dict[str, Any]:
        """The map with the keys of a map file."""
        rows: list[list[str]] = [[] for _ in range(self.hexes[-1].cell.row + 1)]
        for (row, column), terrain, number in self.hexes:
            rows[row] += [OFF_BOARD] * (column - len(rows[row]))
            rows[row].append(f"{terrain}:{number}" if number else terrain)
        return {
            "format": MAP_FORMAT,
            "version": MAP_VERSION,
            "name": self.name,
            "robber": self.robber.name,
            "grid": "\n".join(" ".join(row) or OFF_BOARD for row in rows),
            "harbours": [
                {"hex": cell.name, "side": DIRECTIONS[direction], "trade": trade}
                for cell, direction, trade in self.harbours
            ],
        }

    def __repr__(self) -> str:
        return repr(self.name)
