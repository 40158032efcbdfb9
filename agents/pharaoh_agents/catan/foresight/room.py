"""Each seat's room to grow: the sites within three roads, and how its longest road could go on."""

import numpy as np

from cheops_env.board import NONE
from cheops_env.components import RESOURCES, Item, Kind
from cheops_env.rules.building import built_corners, free_corners
from cheops_env.rules.roads import longest_walk_over
from cheops_env.rules.routes import far_end, taken_sides
from cheops_env.rules.shuffling import number_at, perks_at, terrain_at
from cheops_env.state import (
    ANY_HARBOUR,
    CORNER_WORDS,
    MAX_CORNERS,
    MAX_SIDES,
    SIDE_WORDS,
    Corners,
    Position,
)
from cheops_env.tables import Tables, num_players
from pharaoh_agents.catan.foresight.keys import mixed
from pharaoh_agents.cheops.pips import PIPS
from pharaoh_gym.engine import MAX_SEATS, fill
from pharaoh_gym.native import bits, floats
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch, struct_at

_HARBOURS, _ANY_HARBOUR, ALL_PIPS, _SQUARED, _FREE, _ORE_GRAIN, _KINDS, MERITS = (
    RESOURCES,
    *range(2 * RESOURCES, 2 * RESOURCES + 7),
)
"""A corner's merits: its pips of each resource, its harbour for each, and then these."""

HORIZON, _UNSEEN = 3, 6
_FADES = np.array([1, 0.7, 0.45, 0.25], np.float32)
# By the nearest rival's distance less one's own, plus `HORIZON`.
_SAFETY = np.array([0.1, 0.15, 0.3, 0.6, 0.85, 0.95, 1, 1, 1, 1], np.float32)
_NO_MERITS = np.zeros(MERITS, np.float32)


class Room(Struct):
    best_open: Array = field(np.float32, MERITS)  # The best site that needs no more road.
    best_near: Array = field(np.float32, MERITS)  # The best of each lane, faded by the distance.
    all_near: Array = field(np.float32, MERITS)
    # By distance.
    best_pips: Array = field(np.float32, HORIZON + 1)
    has_sites: Array = field(np.float32, HORIZON, 2)  # One, and two, that near.
    has_safe_sites: Array = field(np.float32, 3)  # One to three that no rival is as near to.
    road_gains: Array = field(np.float32, HORIZON)  # From one to three more pieces.


class Land(Struct):
    """What holds for all the positions of one game."""

    merits: Array = field(np.float32, MAX_CORNERS, MERITS)
    pips: Array = field(np.float32, RESOURCES)
    # By seat: the longest walk over each free side, or 0, while its roads have this key.
    walk_keys: Array = field(np.int64, MAX_SEATS)
    walks: Array = field(np.int8, MAX_SEATS, MAX_SIDES)


class _Reach(Struct):
    taken: Array = field(np.int64, SIDE_WORDS)
    free: Array = field(np.int64, CORNER_WORDS)
    barred: Array = field(np.int64, MAX_SEATS, CORNER_WORDS)
    seen: Array = field(np.int64, MAX_SEATS)
    by_distance: Array = field(np.uint8, MAX_SEATS, MAX_CORNERS)
    distance: Array = field(np.uint8, MAX_SEATS, MAX_CORNERS)
    walk_to: Array = field(np.int8, MAX_CORNERS)


@kernel
def read_land(game: Position, tables: Tables, out: Land) -> None:
    fill(out.pips, 0)
    fill(out.walk_keys, 0)
    for corner in range(tables.corners):
        merits, perks = out.merits[corner], perks_at(game, tables, corner)
        fill(merits, 0)
        merits[_FREE], merits[_ANY_HARBOUR] = 1, perks >> ANY_HARBOUR & 1
        for kind in range(RESOURCES if perks else 0):
            merits[_HARBOURS + kind] = perks >> kind & 1
    for place in range(tables.hexes):
        kind, pips = terrain_at(game, tables, place), PIPS[number_at(game, tables, place)]
        if pips and kind < RESOURCES:
            out.pips[kind] += pips
            for corner in tables.hex_corners[place]:
                if corner != NONE:
                    merits = out.merits[corner]
                    merits[_KINDS] += (merits[kind] == 0) / 3
                    merits[kind] += pips / 4
                    merits[ALL_PIPS] += pips / 8
                    merits[_SQUARED] = merits[ALL_PIPS] ** 2
                    merits[_ORE_GRAIN] += (kind >= Kind.GRAIN) * pips / 6


@inline
def _is_open(reach: _Reach, side: int) -> bool:
    return side != NONE and not bits.has(reach.taken, side)


@kernel
def _walk_out(game: Position, tables: Tables, seat: int, reach: _Reach) -> None:
    distance, queue, queued = reach.distance[seat], reach.by_distance[seat], 0
    for word in range(CORNER_WORDS):
        starts = game.buildings[seat, word] | game.reached[seat, word] & ~reach.barred[seat, word]
        while starts:
            place, starts = bits.pop_lowest(starts)
            corner = word * bits.WORD + place
            queue[queued], distance[corner], queued = corner, 0, queued + 1
    visited, horizon = 0, min(HORIZON, game.supply[seat, Item.ROAD])
    while visited < queued and distance[queue[visited]] < horizon:
        here, visited = queue[visited], visited + 1
        for side in tables.corner_sides[here]:
            if _is_open(reach, side):
                onward = far_end(tables, side, here)
                if distance[onward] == _UNSEEN and not bits.has(reach.barred[seat], onward):
                    distance[onward], queue[queued], queued = distance[here] + 1, onward, queued + 1
    reach.seen[seat] = queued


@kernel
def _describe_sites(land: Land, reach: _Reach, seat: int, out: Room) -> None:
    best = total = floats.load(_NO_MERITS, MERITS)
    sites = safe_sites = 0
    for corner in reach.by_distance[seat, : reach.seen[seat]]:
        if not bits.has(reach.free, corner):
            continue
        distance, rival = np.int64(reach.distance[seat, corner]), _UNSEEN
        for other in range(MAX_SEATS):
            theirs = int(np.int64(reach.distance[other, corner]))
            rival = min(rival, theirs + _UNSEEN * (other == seat))
        merits, pips = floats.load(land.merits[corner], MERITS), land.merits[corner, ALL_PIPS]
        share = _FADES[distance] * _SAFETY[HORIZON + rival - distance]
        best, total = floats.maximum(best, merits * share), total + merits * (share * share)
        if distance == 0 and pips >= out.best_pips[0]:
            floats.store(out.best_open, merits)
        out.best_pips[distance] = max(out.best_pips[distance], pips)
        for further in range(distance, HORIZON):
            out.has_sites[further, min(sites, 1)] = 1
        if distance < min(rival, HORIZON):
            out.has_safe_sites[min(safe_sites, 2)], safe_sites = 1, safe_sites + 1
        sites += 1
    floats.store(out.best_near, best)
    floats.store(out.all_near, total * 0.7)


@inline
def _way_on(tables: Tables, reach: _Reach, seat: int, corner: int, came_by: int) -> int:
    """How many more pieces in a row, up to two, could follow from `corner`."""
    most = 0
    for side in tables.corner_sides[corner]:
        if side != came_by and _is_open(reach, side):
            onward, most = far_end(tables, side, corner), max(most, 1)
            if not bits.has(reach.barred[seat], onward):
                for last in tables.corner_sides[onward]:
                    if last != side and _is_open(reach, last):
                        return 2
    return most


@kernel
def _describe_road(
    game: Position, tables: Tables, land: Land, reach: _Reach, seat: int, out: Room
) -> None:
    key, barred, walks = 1, scratch(Corners).words, land.walks[seat]
    for word in range(SIDE_WORDS):
        key = mixed(key, game.pieces[seat, word])
    for word in range(CORNER_WORDS):
        barred[word] = reach.barred[seat, word] & game.reached[seat, word]
        key = mixed(key, barred[word])
    if key != land.walk_keys[seat]:
        land.walk_keys[seat] = key
        fill(walks, 0)
    fill(reach.walk_to, 0)
    length, left = int(np.int64(game.road_lengths[seat])), game.supply[seat, Item.ROAD]
    one = two = three = length
    pieces = tables.supply[Item.ROAD] - left
    for corner in reach.by_distance[seat, : reach.seen[seat]]:
        if reach.distance[seat, corner]:
            break
        outward = 0  # The walk is the same over any side that leads away from the seat's roads.
        for side in tables.corner_sides[corner]:
            if not _is_open(reach, side):
                continue
            onward = far_end(tables, side, corner)
            leads_away = not bits.has(game.reached[seat], onward)
            if not walks[side]:
                walks[side] = outward * leads_away or longest_walk_over(
                    tables, game.pieces[seat], barred, side
                )
            walk = int(np.int64(walks[side]))
            outward = walk if leads_away else outward
            one = max(one, walk)
            if reach.distance[seat, onward] == 1:
                # Two walks that meet at a corner are taken to be apart, if the pieces allow.
                joined = walk + reach.walk_to[onward]
                joined *= joined <= pieces + 2
                reach.walk_to[onward] = max(reach.walk_to[onward], walk)
                more = _way_on(tables, reach, seat, onward, side) if walk + 2 > length else 0
                two, three = max(two, joined, walk + min(more, 1)), max(three, walk + more)
    two = max(one, two) if left >= 2 else one
    three = max(two + (two > length + 2), three) if left >= HORIZON else two
    for index, reached in enumerate((one, two, three)):
        out.road_gains[index] = (reached - length) * (left > 0) / 2


@kernel
def describe_room(game: Position, tables: Tables, land: Land, out: Array) -> None:
    """Fill a `Room` in each seat's row of `out`."""
    reach = scratch(_Reach)
    for word in range(SIDE_WORDS):
        reach.taken[word] = taken_sides(game, word)
    for word in range(CORNER_WORDS):
        reach.free[word] = free_corners(game, tables, word)
        for seat in range(MAX_SEATS):
            reach.barred[seat, word] = built_corners(game, word) & ~game.buildings[seat, word]
    for seat in range(MAX_SEATS):
        fill(reach.distance[seat], _UNSEEN)
        _walk_out(game, tables, seat, reach)
    for seat in range(num_players(tables)):
        fill(out[seat], 0)
        room = struct_at(Room, out[seat].ctypes.data)
        _describe_sites(land, reach, seat, room)
        if tables.road_points:
            _describe_road(game, tables, land, reach, seat, room)
