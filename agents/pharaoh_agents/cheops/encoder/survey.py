"""What a player would read off the board: who earns what, and who can get where first.

Seats are the observation's: 0 is the observer. No index is taken from it unchecked.
"""

import numpy as np

from cheops_env.components import KINDS
from cheops_env.observation_layout import LIFTED_SHIP
from cheops_env.state import ANY_HARBOUR, MAX_CORNERS, MAX_HEXES, MAX_SIDES, RIM
from cheops_env.tables import Tables
from pharaoh_agents.cheops.encoder.geometry import FAR, Geometry
from pharaoh_agents.cheops.observed import table_start
from pharaoh_agents.cheops.pips import PIPS
from pharaoh_gym.engine import MAX_SEATS, NOBODY, fill
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Bytes, Struct, copy_bytes, field, struct_at

OWN_HORIZON, RIVAL_HORIZON = 8, 5
"""The longest routes that are looked at, in pieces."""


class Survey(Struct):
    robber: int = field(np.int64)
    # By hex. The last is blank, for a corner's missing hexes.
    hex_kind: Array = field(np.uint8, MAX_HEXES + 1)
    hex_pips: Array = field(np.float32, MAX_HEXES + 1)
    start_pips: Array = field(np.float32, KINDS)  # Of the hexes that a founding can reach.
    # By seat.
    income: Array = field(np.float32, MAX_SEATS, KINDS)  # In pips.
    robbed: Array = field(np.float32, MAX_SEATS)
    own_perks: Array = field(np.int64, MAX_SEATS)
    linked_perks: Array = field(np.int64, MAX_SEATS)  # Of every building on its routes.
    seen: Array = field(np.int64, MAX_SEATS)  # How many corners it has in `by_distance`.
    by_distance: Array = field(np.uint8, MAX_SEATS, MAX_CORNERS + 1)
    distance: Array = field(np.uint8, MAX_SEATS, MAX_CORNERS)  # In pieces that it would place.
    rival_distance: Array = field(np.uint8, MAX_SEATS, MAX_CORNERS)  # Of the nearest other seat.
    # By corner.
    ways: Array = field(
        np.uint8, MAX_CORNERS, 3
    )  # As in `Geometry`, less the sides that are taken.
    owner: Array = field(np.int8, MAX_CORNERS)
    size: Array = field(np.uint8, MAX_CORNERS)
    is_free: Array = field(np.int8, MAX_CORNERS)
    perks: Array = field(np.uint8, MAX_CORNERS)
    reached_by: Array = field(np.uint8, MAX_CORNERS)  # One bit a seat.
    route: Array = field(np.uint8, MAX_CORNERS)  # The corner that stands for its trade route.
    route_perks: Array = field(np.uint8, MAX_CORNERS)  # By `route`.


class _Places(Struct):
    """Four bytes of the observation at a time: nearly all rows are empty, and skipped as one."""

    words: Array = field(np.int32, MAX_CORNERS + MAX_SIDES)


@kernel
def _read_tiles(geometry: Geometry, tables: Tables, tiles: Bytes, out: Survey) -> None:
    fill(out.start_pips, 0)
    out.hex_kind[MAX_HEXES] = out.hex_pips[MAX_HEXES] = 0
    for place in range(tables.hexes):
        kind, pips = min(tiles[place], KINDS - 1), PIPS[tiles[tables.hexes + place]]
        out.hex_kind[place], out.hex_pips[place] = kind, pips
        out.start_pips[kind] += pips * geometry.hex_is_by_start[place]
    for corner in range(MAX_CORNERS):
        out.perks[corner] = geometry.is_rim[corner] << RIM
    for harbour in range(geometry.harbours):
        for corner in geometry.harbour_corners[harbour]:
            out.perks[corner] |= 1 << min(tiles[2 * tables.hexes + harbour], ANY_HARBOUR)


@inline
def _root(out: Survey, corner: int) -> int:
    while out.route[corner] != corner:
        corner = int(np.int64(out.route[corner]))
    return corner


@kernel
def _read_pieces(geometry: Geometry, tables: Tables, observation: Bytes, out: Survey) -> None:
    words = struct_at(_Places, observation.ctypes.data).words
    copy_bytes(out.ways.ctypes.data, geometry.ways.ctypes.data, out.ways.nbytes)
    fill(out.reached_by, 0)
    for corner in range(MAX_CORNERS):
        out.route[corner] = corner
    for side in range(tables.sides):
        if words[tables.corners + side] == 0:
            continue
        owners = 0
        for seat in range(MAX_SEATS):
            piece = observation[(tables.corners + side) * MAX_SEATS + seat]
            owners |= ((piece > 0) & (piece < LIFTED_SHIP)) << seat
        if owners:
            for end in range(2):
                corner = tables.side_corners[side, end]
                out.reached_by[corner] |= owners
                out.ways[corner, geometry.side_ways[side, end]] = corner
            first = _root(out, tables.side_corners[side, 0])
            second = _root(out, tables.side_corners[side, 1])
            out.route[max(first, second)] = min(first, second)
    for corner in range(tables.corners):  # Each points to a lower corner, which is done by now.
        out.route[corner] = out.route[out.route[corner]]


@kernel
def _read_buildings(geometry: Geometry, tables: Tables, observation: Bytes, out: Survey) -> None:
    words = struct_at(_Places, observation.ctypes.data).words
    marks, out.robber = observation[table_start(tables) - tables.hexes :], 0
    for place in range(tables.hexes):
        out.robber = max(out.robber, place * (marks[place] != 0))
    fill(out.owner, NOBODY)
    fill(out.route_perks, 0)
    copy_bytes(out.is_free.ctypes.data, geometry.is_land.ctypes.data, MAX_CORNERS)
    for seat in range(MAX_SEATS):
        fill(out.income[seat], 0)
        out.robbed[seat] = out.own_perks[seat] = 0
    for corner in range(tables.corners):
        if words[corner] == 0:
            continue
        owner = 0
        for seat in range(1, MAX_SEATS):
            owner = max(owner, seat * (observation[corner * MAX_SEATS + seat] != 0))
        size = observation[corner * MAX_SEATS + owner]
        out.owner[corner], out.size[corner], out.is_free[corner] = owner, size, False
        for way in range(3):
            place = tables.corner_hexes[corner, way]
            out.income[owner, out.hex_kind[place]] += size * out.hex_pips[place]
            out.robbed[owner] += size * out.hex_pips[place] * (place == out.robber)
            out.is_free[geometry.neighbours[corner, way]] = False
        out.own_perks[owner] |= out.perks[corner]
        out.route_perks[out.route[corner]] |= out.perks[corner]


@kernel
def _walk_out(tables: Tables, seat: int, horizon: int, out: Survey) -> None:
    """Measure the seat's distance to each corner. No route leads on past a rival's building."""
    distance, queue = out.distance[seat], out.by_distance[seat]
    queued, visited, linked = np.uint64(0), np.uint64(0), 0
    for corner in range(MAX_CORNERS):
        is_reached = (out.reached_by[corner] >> seat & 1 != 0) & (out.owner[corner] == NOBODY)
        distance[corner] = 0 if is_reached | (out.owner[corner] == seat) else FAR
    for corner in range(tables.corners):
        queue[queued] = corner
        queued += np.uint64(distance[corner] == 0)
    for start in queue[:queued]:
        linked |= out.route_perks[out.route[start]]
    while visited < queued and distance[queue[visited]] < horizon:
        here = queue[visited]
        visited += np.uint64(1)
        if out.owner[here] == NOBODY or out.owner[here] == seat:
            further = np.uint8(distance[here] + 1)
            for way in range(3):
                onward = out.ways[here, way]
                before = distance[onward]
                distance[onward], queue[queued] = min(before, further), onward
                queued += np.uint64(before == FAR)
    out.seen[seat], out.linked_perks[seat] = queued, linked


@kernel
def take_survey(geometry: Geometry, tables: Tables, observation: Bytes, out: Survey) -> None:
    dealt = observation[geometry.tiles_start :]
    _read_tiles(geometry, tables, dealt if tables.shuffle else geometry.tiles[:], out)
    _read_pieces(geometry, tables, observation, out)
    _read_buildings(geometry, tables, observation, out)
    for seat in range(MAX_SEATS):
        _walk_out(tables, seat, RIVAL_HORIZON if seat else OWN_HORIZON, out)
    for corner in range(MAX_CORNERS):
        first, second = out.distance[0, corner], out.distance[1, corner]
        third, fourth = out.distance[2, corner], out.distance[3, corner]
        out.rival_distance[0, corner] = min(second, third, fourth)
        out.rival_distance[1, corner] = min(first, third, fourth)
        out.rival_distance[2, corner] = min(first, second, fourth)
        out.rival_distance[3, corner] = min(first, second, third)
