"""The race for the longest road: where each seat stands, and what a move would do to it."""

from typing import Any

import numpy as np

from cheops_env.actions import Verb
from cheops_env.board import NONE
from cheops_env.observation_layout import LIFTED_SHIP
from cheops_env.rules.roads import SHORTEST_LONGEST_ROAD, longest_walk_over
from cheops_env.state import CORNER_WORDS, SIDE_WORDS
from cheops_env.tables import Tables
from pharaoh_agents.cheops.encoder.geometry import Geometry
from pharaoh_agents.cheops.encoder.rows import Row
from pharaoh_agents.cheops.encoder.seats import points_of
from pharaoh_agents.cheops.encoder.survey import Survey
from pharaoh_agents.cheops.observed import count_to_beat
from pharaoh_gym.engine import MAX_SEATS, NOBODY, fill
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Bytes, Struct, field, struct_at

_NEAR = 3
_FEWEST_PIECES = 3
"""With fewer, the walks are not worth their time: no two moves can reach the longest road."""


class Roads(Struct):
    """By seat. It is filled in only where the longest road scores."""

    holder: int = field(np.int64)
    lengths: Array = field(np.int64, MAX_SEATS)
    pieces: Array = field(np.int64, MAX_SEATS, SIDE_WORDS)
    barred: Array = field(np.int64, MAX_SEATS, CORNER_WORDS)
    own_pieces: int = field(np.int64)


class _Race(Struct):
    length: float = field(np.float32)
    lead: float = field(np.float32)
    holds: float = field(np.float32)
    lacks: Array = field(np.float32, _NEAR)  # At most 1, 2 and 3 more, to take it.
    is_pressed: float = field(np.float32)


class _Move(Struct):
    gain: float = field(np.float32)
    gain_with_next: float = field(np.float32)
    lead: float = field(np.float32)
    takes: float = field(np.float32)
    takes_with_next: float = field(np.float32)
    cut: float = field(np.float32)


ROAD_RACE, ROAD_MOVE = _Race.dtype.itemsize // 4, _Move.dtype.itemsize // 4


@kernel
def read_roads(
    geometry: Geometry, tables: Tables, observation: Bytes, survey: Survey, out: Roads
) -> None:
    out.holder, out.own_pieces = NOBODY, 0
    for seat in range(MAX_SEATS):
        out.lengths[seat] = observation[geometry.roads_start + seat]
        if observation[geometry.roads_start + MAX_SEATS + seat]:
            out.holder = seat
        fill(out.pieces[seat], 0)
        fill(out.barred[seat], 0)
        for side in range(tables.sides):
            piece = observation[(tables.corners + side) * MAX_SEATS + seat]
            out.pieces[seat, side >> 6] |= np.int64((piece > 0) & (piece < LIFTED_SHIP)) << (
                side & 63
            )
    for corner in range(tables.corners):
        for seat in range(MAX_SEATS if survey.owner[corner] != NOBODY else 0):
            if seat != survey.owner[corner]:
                bits.add(out.barred[seat], corner)
    for word in range(SIDE_WORDS):
        out.own_pieces += bits.count(out.pieces[0, word])


@inline
def _to_beat(roads: Roads, seat: int) -> int:
    return count_to_beat(roads.lengths, seat, SHORTEST_LONGEST_ROAD)


@kernel
def _best_from(tables: Tables, survey: Survey, roads: Roads, corner: int) -> int:
    """The observer's longest walk over one more piece, on a free side at `corner`."""
    best = 0
    for way in range(3 if survey.owner[corner] <= 0 else 0):
        side = tables.corner_sides[corner, way]
        if survey.ways[corner, way] != corner and not bits.has(roads.pieces[0], side):
            best = max(best, longest_walk_over(tables, roads.pieces[0], roads.barred[0], side))
    return best


@kernel
def best_gain(tables: Tables, survey: Survey, roads: Roads) -> int:
    """The most that one more piece could add to the observer's road."""
    best = roads.lengths[0]
    for corner in survey.by_distance[0, : survey.seen[0] * (roads.own_pieces >= _FEWEST_PIECES)]:
        if survey.distance[0, corner]:
            break
        best = max(best, _best_from(tables, survey, roads, corner))
    return best - roads.lengths[0]


@kernel
def describe_road_race(tables: Tables, roads: Roads, seat: int, into: Array) -> bool:
    """Write `ROAD_RACE` numbers, and return whether two more in a row would take the honour."""
    out, lead = struct_at(_Race, into.ctypes.data), roads.lengths[seat] - _to_beat(roads, seat)
    out.length, out.holds = min(roads.lengths[seat], 15) / 6, roads.holder == seat
    out.lead, out.is_pressed = min(max(lead, -5), 4) / 3, roads.holder == seat and lead <= 1
    for level in range(_NEAR):
        out.lacks[level] = roads.holder != seat and lead + level >= 0
    return out.lacks[1] > 0


@inline
def _cut_length(tables: Tables, roads: Roads, seat: int, corner: int) -> int:
    bits.add(roads.barred[seat], corner)
    longest = 0
    for word in range(SIDE_WORDS):
        pieces = roads.pieces[seat, word]
        while pieces:
            place, pieces = bits.pop_lowest(pieces)
            side = word * bits.WORD + place
            longest = max(
                longest, longest_walk_over(tables, roads.pieces[seat], roads.barred[seat], side)
            )
    bits.remove(roads.barred[seat], corner)
    return longest


@inline
def _describe_cut(tables: Tables, roads: Roads, corner: int, second: Row, out: _Move) -> None:
    to_beat = SHORTEST_LONGEST_ROAD - 1
    for seat in range(1, tables.players):
        pieces, length = 0, roads.lengths[seat]
        for side in tables.corner_sides[corner]:
            pieces += side != NONE and bits.has(roads.pieces[seat], side)
        if pieces > 1:
            length = _cut_length(tables, roads, seat, corner)
            out.cut += (roads.lengths[seat] - length) / 3
            if seat == roads.holder and length < max(_to_beat(roads, seat), SHORTEST_LONGEST_ROAD):
                second.rivals_lose += tables.road_points / 3
        to_beat = max(to_beat, length)
    out.takes = roads.holder != 0 and roads.lengths[0] > to_beat


@inline
def _describe_piece(tables: Tables, survey: Survey, roads: Roads, side: int, out: _Move) -> None:
    before, to_beat = roads.lengths[0], _to_beat(roads, 0)
    after = with_next = max(
        before, longest_walk_over(tables, roads.pieces[0], roads.barred[0], side)
    )
    if roads.own_pieces >= _FEWEST_PIECES:
        bits.add(roads.pieces[0], side)
        for corner in tables.side_corners[side]:
            with_next = max(with_next, _best_from(tables, survey, roads, corner))
        bits.remove(roads.pieces[0], side)
    out.gain, out.gain_with_next = min(after - before, 4), min(with_next - before, 6) / 2
    out.lead = min(max(after - to_beat, -4), 4) / 3 * (after > before)
    out.takes = roads.holder != 0 and after > to_beat
    out.takes_with_next = roads.holder != 0 and with_next > to_beat


@kernel
def describe_road_move(
    tables: Tables,
    table: Any,
    survey: Survey,
    roads: Roads,
    verb: int,
    place: int,
    second: Row,
    into: Array,
) -> None:
    """Write `ROAD_MOVE` numbers for a piece or a settlement, and add its points to `second`."""
    out = struct_at(_Move, into.ctypes.data)
    if verb == Verb.SETTLE:
        _describe_cut(tables, roads, place, second, out)
    else:
        _describe_piece(tables, survey, roads, place, out)
    if out.takes:
        second.points += tables.road_points / 2
        second.rivals_lose += (roads.holder > 0) * tables.road_points / 8
        second.wins = 2 * (points_of(tables, table, 0) + 2 * second.points >= tables.target)
