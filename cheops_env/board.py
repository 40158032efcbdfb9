"""The corners and sides of a map (C2 to C4), as arrays."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cheops_env.hexes import LAND, TERRAINS, TRADES, WATER, Hex, Map, Point
from cheops_env.state import MAX_CORNERS, MAX_SIDES
from pharaoh_gym.errors import FormatError

NONE = -1
"""Pads a row of indices that has fewer than three."""

Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Board:
    """A map's geometry, as read-only arrays.

    Hexes are in reading order, and sides in the order of their corners. In the coordinates, `y`
    runs down, and a hex is 2 wide and 4 high: scale `x` by the root of 3 to make it regular.
    """

    map: Map
    has_water: bool
    """Whether the map's water is part of the board. Without ships it only borders harbours."""
    hex_names: tuple[str, ...]
    hex_xy: Indices
    hex_terrain: Indices
    """An index of `cheops_env.hexes.TERRAINS`. The first six are the `Kind`s that they pay."""
    hex_number: Indices
    """0 where there is none."""
    hex_is_land: Flags
    hex_corners: Indices
    """(hexes, 6), clockwise from the top."""
    robber_start: int

    corner_xy: Indices
    corner_hexes: Indices
    """(corners, 3)"""
    corner_sides: Indices
    """(corners, 3)"""
    corner_neighbours: Indices
    """(corners, 3): the corners one hex side away, whether or not a piece fits there (C9)."""
    corner_is_land: Flags
    corner_is_start: Flags
    corner_is_rim: Flags
    corner_harbours: Flags
    """(corners, 7): a harbour for each `Kind`, and then an `any` harbour."""

    side_corners: Indices
    """(sides, 2), the lower first."""
    side_fits_road: Flags
    side_fits_ship: Flags

    harbour_sides: Indices
    """The side of each of `map.harbours`."""

    @property
    def hexes(self) -> tuple[Hex, ...]:
        """The map's hexes that are part of the board, in the order of its arrays."""
        return _hexes_in_play(self.map, self.has_water)

    @property
    def num_hexes(self) -> int:
        """How many hexes the board has, water and site included."""
        return len(self.hex_xy)

    @property
    def num_corners(self) -> int:
        """How many corners the map has (C3)."""
        return len(self.corner_xy)

    @property
    def num_sides(self) -> int:
        """How many sides fit a road or a ship (C2)."""
        return len(self.side_corners)

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False


def _hexes_in_play(game_map: Map, has_water: bool) -> tuple[Hex, ...]:
    return tuple(each for each in game_map.hexes if has_water or each.terrain not in WATER)


def _padded(rows: Iterable[list[int]]) -> Indices:
    return np.array([[*row, NONE, NONE, NONE][:3] for row in rows], np.int64)


@functools.lru_cache(maxsize=16)
def build_board(game_map: Map, has_water: bool = True) -> Board:
    """Work out a map's corners and sides (C2 to C4).

    Args:
        game_map: A map from `load_map`.
        has_water: Whether the game has ships. If not, the board is the land alone (B2).

    Returns:
        Its arrays. Equal maps may share one `Board`.

    Raises:
        FormatError: If it has more corners or sides than a game has room for.
    """
    terrains = {each.cell: each.terrain for each in _hexes_in_play(game_map, has_water)}
    fits: dict[frozenset[Point], tuple[bool, bool]] = {}
    for cell, terrain in terrains.items():
        for direction in range(6):
            pair = {terrain, terrains.get(cell.neighbour(direction))}
            road = not pair.isdisjoint(LAND)
            ship = not pair.isdisjoint(WATER) and pair <= {*WATER, *LAND}
            if road or ship:
                fits[frozenset(cell.side(direction))] = road, ship

    points = sorted({point for ends in fits for point in ends}, key=lambda point: point[::-1])
    if len(points) > MAX_CORNERS or len(fits) > MAX_SIDES:
        raise FormatError(
            f"The map has {len(points)} corners and {len(fits)} sides. "
            f"The limit is {MAX_CORNERS} corners and {MAX_SIDES} sides."
        )
    corner_at = {point: corner for corner, point in enumerate(points)}

    def corners_of(ends: Iterable[Point]) -> tuple[int, ...]:
        return tuple(sorted(corner_at[point] for point in ends))

    sides = dict(sorted((corners_of(ends), fit) for ends, fit in fits.items()))
    side_corners = np.array(list(sides), np.int64)
    hex_corners = np.array([[corner_at.get(at, NONE) for at in cell.corners] for cell in terrains])
    hex_terrain = np.array([TERRAINS.index(terrain) for terrain in terrains.values()])

    def touches(*names: str) -> Flags:
        chosen = np.isin(hex_terrain, [TERRAINS.index(name) for name in names])
        return np.isin(np.arange(len(points)), hex_corners[chosen])

    def rows_with(table: Indices) -> Indices:
        return _padded(np.nonzero(table == corner)[0].tolist() for corner in range(len(points)))

    harbour_sides = [
        list(sides).index(corners_of(cell.side(direction)))
        for cell, direction, _ in game_map.harbours
    ]
    return Board(
        **_tiles(game_map, has_water, side_corners[harbour_sides], len(points)),
        has_water=has_water,
        hex_names=tuple(cell.name for cell in terrains),
        hex_xy=np.array([cell.centre for cell in terrains]),
        hex_is_land=hex_terrain < len(LAND),
        hex_corners=hex_corners,
        corner_xy=np.array(points),
        corner_hexes=rows_with(hex_corners),
        corner_sides=rows_with(side_corners),
        corner_neighbours=_padded(
            [corner_at[near] for near in _one_side_away(point) if near in corner_at]
            for point in points
        ),
        corner_is_land=touches(*LAND),
        corner_is_start=touches(*LAND) & touches("nile", "delta"),
        corner_is_rim=touches(*LAND) & touches("site"),
        side_corners=side_corners,
        side_fits_road=np.array([road for road, _ in sides.values()]),
        side_fits_ship=np.array([ship for _, ship in sides.values()]),
        harbour_sides=np.array(harbour_sides, np.int64),
    )


def retile(board: Board, dealt: Map) -> Board:
    """As `build_board`, but faster, for a board that C37 has dealt.

    Args:
        board: The board that was shuffled.
        dealt: The same outline, with other terrain, numbers and harbours.

    Returns:
        The arrays of `dealt`. Those of the outline are shared with `board`.
    """
    harbour_corners = board.side_corners[board.harbour_sides]
    return replace(board, **_tiles(dealt, board.has_water, harbour_corners, board.num_corners))


def _tiles(
    game_map: Map, has_water: bool, harbour_corners: Indices, corners: int
) -> dict[str, Any]:
    """The fields of a `Board` that C37 deals anew."""
    corner_harbours = np.zeros((corners, len(TRADES)), np.bool_)
    for ends, harbour in zip(harbour_corners, game_map.harbours, strict=True):
        corner_harbours[ends, TRADES.index(harbour.trade)] = True
    hexes = _hexes_in_play(game_map, has_water)
    return {
        "map": game_map,
        "robber_start": [each.cell for each in hexes].index(game_map.robber),
        "hex_terrain": np.array([TERRAINS.index(each.terrain) for each in hexes]),
        "hex_number": np.array([each.number for each in hexes]),
        "corner_harbours": corner_harbours,
    }


def _one_side_away(point: Point) -> list[Point]:
    x, y = point
    down = 1 if y % 3 == 1 else -1  # From the top of a hex, two sides slope down and one goes up.
    return [(x - 1, y + down), (x + 1, y + down), (x, y - 2 * down)]


def check_room_to_found(board: Board, players: int, rounds: int) -> None:
    """Refuse a map on which some order of founding (C7) leaves a player with no corner.

    Args:
        board: The map.
        players: How many found on it.
        rounds: How many settlements each founds.

    Raises:
        FormatError: If there is such an order.
    """
    closes = [
        frozenset([corner, *near]) for corner, near in enumerate(board.corner_neighbours.tolist())
    ]
    starts = frozenset(np.flatnonzero(board.corner_is_start).tolist())

    @functools.cache
    def can_close(free: frozenset[int], settlements: int) -> bool:
        if not free or len(free) > 4 * settlements:  # A settlement closes at most four corners.
            return not free
        allowed = free & starts or free
        # Whatever the order, some settlement closes this corner: try each that could.
        closers = closes[min(allowed)] & allowed
        return any(can_close(free - closes[corner], settlements - 1) for corner in closers)

    needed = rounds * players
    if can_close(frozenset(np.flatnonzero(board.corner_is_land).tolist()), needed - 1):
        raise FormatError(
            f"The map has no room to found: {players} players place {needed} settlements, "
            "and fewer can close every corner. Add land, or play with fewer players or rounds."
        )
