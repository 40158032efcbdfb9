"""What a player would read off a Cheops board: who earns what, and where the routes could lead.

Seats are the observation's: 0 is the observer. A *pip* is one chance in 36 of a card a roll.
"""

from typing import Any

import numpy as np

from cheops_env.board import NONE
from cheops_env.components import BANK_RATE, ITEMS, KINDS, RESOURCES
from cheops_env.observation_layout import LIFTED_SHIP
from cheops_env.state import ANY_HARBOUR, MAX_CORNERS, MAX_SIDES, RIM
from cheops_env.tables import Tables
from pharaoh_agents.cheops.encoder_v1.geometry import FADE, MERITS, Geometry, Merit
from pharaoh_agents.cheops.observed import table_of
from pharaoh_gym.engine import MAX_SEATS, NOBODY, fill
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Bytes, Struct, field, scratch, struct_at

FAR = 99
HORIZON = 9
"""The longest route that is looked at, in pieces."""


class Survey(Struct):
    robber: int = field(np.int64)
    income: Array = field(np.float32, MAX_SEATS, KINDS)  # In pips.
    scarcity: Array = field(np.float32, KINDS)
    novelty: Array = field(np.float32, KINDS)
    robbed: Array = field(np.float32, MAX_SEATS)
    # By item. The encoder fills these in.
    missing: Array = field(np.int8, ITEMS)
    is_in_reach: Array = field(np.int8, ITEMS)
    side_is_taken: Array = field(np.int8, MAX_SIDES)
    # By corner.
    owner: Array = field(np.int8, MAX_CORNERS)
    size: Array = field(np.int8, MAX_CORNERS)
    is_free: Array = field(np.int8, MAX_CORNERS)
    reached_by: Array = field(np.int8, MAX_CORNERS)  # One bit a seat.
    route: Array = field(np.int16, MAX_CORNERS)  # A corner further up its route's tree.
    route_perks: Array = field(np.int16, MAX_CORNERS)  # Of opponents' buildings, by route's root.
    distance: Array = field(np.int8, MAX_CORNERS)  # In pieces that the observer would place.
    queue: Array = field(np.int16, MAX_CORNERS + 1)
    merits: Array = field(np.float32, MAX_CORNERS, MERITS)
    prospects: Array = field(np.float32, MAX_CORNERS, MERITS)  # The best faded merits from here on.
    best_prospects: Array = field(np.float32, MERITS)


class _Merits(Struct):
    values: Array = field(np.float32, MERITS)


class _Rows(Struct):
    """Four bytes of the observation at a time: nearly all rows are empty, and skipped as one."""

    words: Array = field(np.int32, MAX_CORNERS + MAX_SIDES)


@inline
def _root(out: Survey, corner: int) -> int:
    while out.route[corner] != corner:
        corner = out.route[corner]
    return corner


@kernel
def _read_pieces(tables: Tables, observation: Bytes, out: Survey) -> None:
    rows = struct_at(_Rows, observation.ctypes.data).words
    fill(out.side_is_taken, 0)
    fill(out.reached_by, 0)
    for corner in range(MAX_CORNERS):
        out.route[corner] = corner
    for side in range(tables.sides):
        if rows[tables.corners + side]:
            for seat in range(MAX_SEATS):
                if 0 < observation[(tables.corners + side) * MAX_SEATS + seat] < LIFTED_SHIP:
                    first, second = tables.side_corners[side, 0], tables.side_corners[side, 1]
                    out.side_is_taken[side] = True
                    out.reached_by[first] |= 1 << seat
                    out.reached_by[second] |= 1 << seat
                    out.route[_root(out, second)] = _root(out, first)


@kernel
def _read_buildings(geometry: Geometry, tables: Tables, observation: Bytes, out: Survey) -> None:
    rows = struct_at(_Rows, observation.ctypes.data).words
    fill(out.owner, NOBODY)
    fill(out.size, 0)
    fill(out.route_perks, 0)
    for seat in range(MAX_SEATS):
        fill(out.income[seat], 0)
    for corner in range(MAX_CORNERS):
        out.is_free[corner] = geometry.corner_is_land[corner]
    for corner in range(tables.corners):
        if rows[corner] == 0:
            continue
        for seat in range(MAX_SEATS):
            if observation[corner * MAX_SEATS + seat]:
                out.owner[corner], out.size[corner] = seat, observation[corner * MAX_SEATS + seat]
        for kind in range(KINDS):
            out.income[out.owner[corner], kind] += (
                out.size[corner] * geometry.corner_pips[corner, kind]
            )
        out.is_free[corner] = False
        for near in geometry.corner_neighbours[corner]:
            if near != NONE:
                out.is_free[near] = False
        if out.owner[corner] > 0:
            out.route_perks[_root(out, corner)] |= tables.corner_perks[corner] & 0xFF


@kernel
def _read_robber(geometry: Geometry, tables: Tables, observation: Bytes, out: Survey) -> None:
    marks = observation[(tables.corners + tables.sides) * MAX_SEATS :]
    out.robber = tables.robber_start
    for place in range(tables.hexes):
        if marks[place]:
            out.robber = place
    fill(out.robbed, 0)
    for corner in tables.hex_corners[out.robber]:
        if out.owner[corner] != NOBODY:
            out.robbed[out.owner[corner]] += out.size[corner] * geometry.hex_pips[out.robber]


@inline
def rate_site(geometry: Geometry, survey: Survey, corner: int, out: Array) -> None:
    """Write the merits of one more building of the observer's on `corner`."""
    scarce = new = harbour = np.float32(0)
    for kind in range(KINDS):
        scarce += geometry.corner_pips[corner, kind] * survey.scarcity[kind]
        new += geometry.corner_pips[corner, kind] * survey.novelty[kind]
        harbour += geometry.corner_harbours[corner, kind] * survey.income[0, kind]
    for merit in range(MERITS):
        out[merit] = geometry.fixed_merits[corner, merit]
    out[Merit.SCARCE_PIPS], out[Merit.NEW_PIPS] = scarce, new
    out[Merit.HARBOUR_PIPS] = harbour * np.float32(1 / 8)


@kernel
def _rate_corners(geometry: Geometry, tables: Tables, table: Any, out: Survey) -> None:
    lacks_rim = not (table.rim[0] | table.rim[1] | table.rim[2] | table.rim[3])
    lacked_harbours = 0
    for kind in range(KINDS):
        out.scarcity[kind] = 1 / (out.income[0, kind] + 3)
        out.novelty[kind] = (out.income[0, kind] == 0 and kind < RESOURCES) / 4
        best = min(
            table.rates[0, kind], table.rates[1, kind], table.rates[2, kind], table.rates[3, kind]
        )
        lacked_harbours |= (best == BANK_RATE) << ANY_HARBOUR | (best >= BANK_RATE - 1) << kind
    for corner in range(tables.corners):
        merits = out.merits[corner]
        fill(merits, 0)
        if out.is_free[corner]:
            rate_site(geometry, out, corner, merits)
        perks = out.route_perks[_root(out, corner)]
        merits[Merit.RIM_LINK] = lacks_rim & (perks >> RIM != 0)
        merits[Merit.HARBOUR_LINK] = perks & lacked_harbours != 0


@kernel
def _measure_distances(geometry: Geometry, tables: Tables, out: Survey) -> int:
    """Walk out from the observer's pieces. Returns how many corners it put in `out.queue`."""
    queued = visited = 0
    for corner in range(tables.corners):
        is_reached = (out.reached_by[corner] & 1 != 0) & (out.owner[corner] == NOBODY)
        is_start = is_reached | (out.owner[corner] == 0)
        out.distance[corner] = 0 if is_start else FAR
        out.queue[queued] = corner
        queued += is_start
    while visited < queued and out.distance[out.queue[visited]] < HORIZON:
        corner = out.queue[visited]
        visited += 1
        for way in range(3):
            onward = _onward(geometry, tables, out, corner, way)
            is_new = out.distance[onward] == FAR
            out.distance[onward] = min(out.distance[onward], out.distance[corner] + 1)
            out.queue[queued] = onward
            queued += is_new
    return queued


@inline
def _onward(geometry: Geometry, tables: Tables, survey: Survey, corner: int, way: int) -> int:
    """Where a new piece would lead from `corner`, or `corner` itself if none can go that way."""
    is_open = (survey.side_is_taken[tables.corner_sides[corner, way]] == 0) & (
        survey.owner[corner] <= 0
    )
    return corner + (geometry.far_ends[corner, way] - corner) * is_open


@kernel
def _follow_routes(geometry: Geometry, tables: Tables, out: Survey) -> None:
    """Carry each corner's merits back along the shortest ways to it."""
    best, here = scratch(_Merits).values, scratch(_Merits).values
    fill(best, 0)
    for corner in range(tables.corners):
        for merit in range(MERITS):
            out.prospects[corner, merit] = 0
    for index in range(_measure_distances(geometry, tables, out) - 1, -1, -1):
        corner = out.queue[index]
        for merit in range(MERITS):
            here[merit] = out.merits[corner, merit]
        for way in range(3):
            onward = _onward(geometry, tables, out, corner, way)
            is_further = out.distance[onward] > out.distance[corner]
            keep_best(here, out.prospects[onward], FADE * is_further)
        for merit in range(MERITS):
            out.prospects[corner, merit] = here[merit]
        keep_best(best, here, out.distance[corner] == 0)
    for merit in range(MERITS):
        out.best_prospects[merit] = best[merit]


@inline
def keep_best(best: Array, merits: Array, scale: float) -> None:
    for merit in range(MERITS):
        scaled = np.float32(scale) * merits[merit]
        best[merit] = scaled if scaled > best[merit] else best[merit]  # `max` is slow over NaN.


@kernel
def take_survey(geometry: Geometry, tables: Tables, observation: Bytes, out: Survey) -> None:
    _read_pieces(tables, observation, out)
    _read_buildings(geometry, tables, observation, out)
    _read_robber(geometry, tables, observation, out)
    _rate_corners(geometry, tables, table_of(tables, observation), out)
    _follow_routes(geometry, tables, out)
