"""Where a map's hexes, corners and sides lie in its picture."""

import functools
import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from cheops_env.actions import Verb
from cheops_env.board import Board
from cheops_env.hexes import Cell
from pharaoh_gym.drawing.svg import Point
from pharaoh_gym.layout import Layout

RADIUS = 48
"""From a hex's centre to its corners."""
_MARGIN = 20
_STEP = np.array([RADIUS * math.sqrt(3) / 2, RADIUS / 2])

HEXAGON = [
    (RADIUS * math.sin(turn * math.pi / 3), -RADIUS * math.cos(turn * math.pi / 3))
    for turn in range(6)
]


@dataclass(frozen=True)
class Geometry:
    """The size of a map's picture, and the centres of its hexes, corners and sides in it."""

    width: float
    height: float
    cells: dict[Cell, Point]
    """Every hex of the map. In Catan the sea is among them, though it is no part of the board."""
    hexes: list[Point]
    corners: list[Point]
    sides: list[Point]
    """Their middles."""
    side_turns: list[float]
    """Degrees from the horizontal."""
    site: tuple[Point, float] | None
    """The centre and radius of the largest circle on the pyramid's ground."""

    def places(self, actions: Layout) -> dict[int, Point]:
        """Where on the board each action happens, for those that have a place."""
        by_verb = {
            Verb.ROBBER: self.hexes,
            **dict.fromkeys((Verb.SETTLE, Verb.CITY), self.corners),
            **dict.fromkeys((Verb.ROAD, Verb.SHIP, Verb.LIFT), self.sides),
        }
        return {
            action: place
            for verb, places in by_verb.items()
            if verb.name.lower() in actions
            for action, place in enumerate(places, actions[verb.name.lower()].start)
        }


@functools.lru_cache(maxsize=16)
def measure(board: Board) -> Geometry:
    """Lay a map out in its picture.

    Args:
        board: The map. Only its outline matters.

    Returns:
        The places, in the order of the board's arrays.
    """
    centres = np.array([each.cell.centre for each in board.map.hexes])
    low, high = centres.min(axis=0) - (1, 2), centres.max(axis=0) + np.array((1, 2))

    def scaled(grid: object) -> list[Point]:
        return [(x, y) for x, y in ((np.array(grid) - low) * _STEP + _MARGIN).tolist()]

    width, height = ((high - low) * _STEP + 2 * _MARGIN).tolist()
    ends = board.corner_xy[board.side_corners]
    across, down = ((ends[:, 1] - ends[:, 0]) * _STEP).T

    site = None
    if cells := [each.cell for each in board.map.hexes if each.terrain == "site"]:
        edges = Counter(frozenset(cell.side(turn)) for cell in cells for turn in range(6))
        inner = [np.mean(list(edge), axis=0) for edge, count in edges.items() if count == 2]
        outline = [sorted(edge) for edge, count in edges.items() if count == 1]
        fence = scaled([point for edge in outline for point in (*edge, np.mean(edge, axis=0))])
        spots = [*(cell.centre for cell in cells), *(at for cell in cells for at in cell.corners)]
        circles = (
            (centre, min(math.dist(centre, post) for post in fence))
            for centre in scaled(inner + spots)
        )
        site = max(circles, key=lambda circle: round(circle[1]))

    return Geometry(
        width=width,
        height=height,
        cells=dict(zip((each.cell for each in board.map.hexes), scaled(centres), strict=True)),
        hexes=scaled(board.hex_xy),
        corners=scaled(board.corner_xy),
        sides=scaled(ends.mean(axis=1)),
        side_turns=np.degrees(np.arctan2(down, across)).tolist(),
        site=site,
    )
