"""A row for each legal action: the place that it touches, and what it does to cards and points."""

from typing import Any

import numpy as np

from cheops_env.actions import Verb
from cheops_env.board import NONE
from cheops_env.components import KINDS, PYRAMID_BLOCKS, Kind
from cheops_env.rules.cards import SMALLEST_ARMY
from cheops_env.rules.harbours import HARBOUR_TOLL, trade_parts
from cheops_env.state import Phase
from cheops_env.tables import Tables
from pharaoh_agents.cheops.encoder.geometry import FADE, FADES, Geometry
from pharaoh_agents.cheops.encoder.hand import EXCHANGE, Change, Needs, judge_change
from pharaoh_agents.cheops.encoder.seats import blocks_of, points_of
from pharaoh_agents.cheops.encoder.sites import (
    MERITS,
    Merit,
    Sites,
    merits_from,
    no_merits,
    rate_site,
    safety,
    write_merits,
)
from pharaoh_agents.cheops.encoder.survey import Survey
from pharaoh_agents.cheops.observed import FIRST_VERBS, active_seat, add_offer, lead
from pharaoh_gym.engine import MAX_SEATS, NOBODY, fill
from pharaoh_gym.native import floats
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch

_PURCHASES = tuple(map(int, (Verb.SETTLE, Verb.CITY, Verb.ROAD, Verb.SHIP, Verb.BLOCK, Verb.BUY)))
"""The verb that buys each `Item`."""
_ZERO = np.float32(0)


class Row(Struct):
    verb: Array = field(np.float32, FIRST_VERBS)
    # Its corner, side or hex.
    merits: Array = field(np.float32, MERITS)
    prospects: Array = field(np.float32, MERITS)
    rival_nearness: float = field(np.float32)
    own_nearness: float = field(np.float32)
    rim_nearness: float = field(np.float32)
    extends: float = field(np.float32)
    is_start: float = field(np.float32)
    is_robbed: float = field(np.float32)
    room: float = field(np.float32)  # The territory that a founding would add.
    denial: float = field(np.float32)  # The territory that it would take from others.
    blocks_own: float = field(np.float32)
    blocks_others: float = field(np.float32)
    blocks_leaders: float = field(np.float32)
    blocks_scarce: float = field(np.float32)
    # The cards.
    gives: Array = field(np.float32, KINDS)
    gets: Array = field(np.float32, KINDS)
    exchange: Array = field(np.float32, EXCHANGE)
    earns_given: float = field(np.float32)
    earns_got: float = field(np.float32)
    holds_got: float = field(np.float32)
    others_earn_it: float = field(np.float32)
    others_can_pay: float = field(np.float32)
    # The opponent whom it concerns.
    their_lead: float = field(np.float32)
    they_near_target: float = field(np.float32)
    their_cards: float = field(np.float32)
    their_income: float = field(np.float32)
    their_gain: float = field(np.float32)
    they_hold_needs: float = field(np.float32)
    # The points.
    points: float = field(np.float32)
    rivals_lose: float = field(np.float32)
    wins: float = field(np.float32)
    loses: float = field(np.float32)


ROW = Row.dtype.itemsize // 4


@inline
def describe_opponent(tables: Tables, table: Any, survey: Survey, seat: int, out: Row) -> None:
    out.their_lead = lead(table, seat)
    out.they_near_target = max(points_of(tables, table, seat) + 4 - table.target[0], 0) / 2
    out.their_cards = min(table.resource_counts[seat], 12) / 4
    for kind in range(KINDS):
        out.their_income += survey.income[seat, kind] / 30
        worth = 2 / (survey.income[seat, kind] + 3)
        out.their_gain += (out.gives[kind] - out.gets[kind]) * worth
        share = table.hands[seat, kind] / max(table.resource_counts[seat], 1)
        out.they_hold_needs += (kind != Kind.GOLD) * share * 4 / (survey.income[0, kind] + 3)


@inline
def _positive(number: np.float32) -> np.float32:
    return number if number > _ZERO else _ZERO


@kernel
def _describe_founding(
    geometry: Geometry, tables: Tables, survey: Survey, sites: Sites, corner: int, out: Row
) -> None:
    """What a settlement on `corner` would bring within reach, and out of others' reach."""
    best, room, denial = no_merits(), _ZERO, _ZERO
    for other in range(tables.corners):
        distance, before = geometry.distances[corner, other], survey.distance[0, other]
        rival, worth = survey.rival_distance[0, other], sites.merits[other, Merit.PIPS_SQUARED]
        is_apart = np.float32(distance > 1)
        safe, was_safe = safety(distance * (distance > 1), rival), safety(before, rival)
        fade = FADES[distance] * is_apart
        best = floats.maximum(best, merits_from(sites, other, distance, rival) * (fade / FADE))
        room += worth * _positive(fade * safe - FADES[before] * was_safe)
        denial += worth * FADES[rival] * _positive(safe - was_safe)
    write_merits(out.prospects, best)
    out.room, out.denial = np.sqrt(room) / 2, np.sqrt(denial) / 2


@inline
def _describe_place(geometry: Geometry, survey: Survey, corner: int, out: Row) -> None:
    out.rival_nearness = FADES[survey.rival_distance[0, corner]] ** 2
    out.own_nearness = FADES[survey.distance[0, corner]] ** 2
    out.rim_nearness = FADES[geometry.rim_distance[corner]]
    out.is_start = geometry.is_start[corner]


@kernel
def _describe_side(
    geometry: Geometry, tables: Tables, survey: Survey, sites: Sites, side: int, out: Row
) -> None:
    first, second = tables.side_corners[side, 0], tables.side_corners[side, 1]
    far = first if survey.distance[0, first] > survey.distance[0, second] else second
    _describe_place(geometry, survey, far, out)
    out.extends = survey.distance[0, far] > 0
    is_taken = survey.ways[first, geometry.side_ways[side, 0]] == first  # By the ship to be lifted.
    if out.extends or is_taken:
        write_merits(out.merits, merits_from(sites, far, 0, survey.rival_distance[0, far]))
        floats.store(out.prospects, floats.load(sites.prospects[far], MERITS))


@kernel
def _describe_hex(tables: Tables, table: Any, survey: Survey, place: int, out: Row) -> None:
    kind, pips, victim = survey.hex_kind[place], survey.hex_pips[place] / 4, NOBODY
    out.merits[kind] = pips
    for corner in tables.hex_corners[place]:
        seat = survey.owner[corner] if corner != NONE else NOBODY
        if seat == 0:
            out.blocks_own += survey.size[corner] * pips
        elif seat > 0:
            blocked = survey.size[corner] * pips
            out.blocks_others += blocked / 2
            out.blocks_leaders += blocked * max(1 + lead(table, seat), 0)
            out.blocks_scarce += blocked * 4 / (survey.income[seat, kind] + 3)
            is_ahead = victim == NOBODY or table.scores[seat] > table.scores[victim]
            victim = seat if table.resource_counts[seat] and is_ahead else victim
    if victim != NOBODY:
        describe_opponent(tables, table, survey, victim, out)


@inline
def _find_change(tables: Tables, table: Any, verb: int, index: int, change: Array) -> None:
    fill(change, 0)
    add_offer(table, change)
    if verb == Verb.TRADE:
        host, give, get = trade_parts(index)
        change[get] += 1
        change[give] -= table.rates[host, give]
        change[Kind.GOLD] -= HARBOUR_TOLL * (host > 0)
    elif verb == Verb.GIVE or verb == Verb.DISCARD:
        change[index] -= 1
    elif verb == Verb.WANT or verb == Verb.TAKE:
        change[index] += 1
    elif verb == Verb.MONOPOLY:
        for seat in range(1, MAX_SEATS):
            change[index] += table.hands[seat, index]
    elif verb == Verb.BLOCK:
        change[Kind.GOLD] -= index > 0
    for item, buying in enumerate(_PURCHASES):
        for kind in range(KINDS if verb == buying and table.phase[Phase.MAIN] else 0):
            change[kind] -= tables.costs[item, kind]


@kernel
def _describe_cards(
    tables: Tables, table: Any, survey: Survey, needs: Needs, verb: int, index: int, out: Row
) -> None:
    change = scratch(Change).cards
    _find_change(tables, table, verb, index, change)
    judge_change(tables, table, survey, needs, change, out.exchange)
    for kind in range(KINDS):
        if change[kind] < 0:
            out.gives[kind] = -change[kind] / 2
            out.earns_given += survey.income[0, kind] / 8
        elif change[kind] > 0:
            out.gets[kind] = change[kind] / 2
            out.earns_got += survey.income[0, kind] / 8
            out.holds_got += min(table.hands[0, kind], 4) / 2
    is_asking = verb == Verb.WANT or verb == Verb.OFFER or verb == Verb.MONOPOLY
    for seat in range(1, tables.players if is_asking else 0):
        can_pay = True
        for kind in range(KINDS):
            can_pay &= table.hands[seat, kind] >= change[kind]
            is_asked = kind == index if verb == Verb.MONOPOLY else change[kind] > 0
            out.others_earn_it += is_asked * survey.income[seat, kind] / 16
        out.others_can_pay += can_pay / 2


@kernel
def _describe_points(tables: Tables, table: Any, verb: int, out: Row) -> None:
    """What a building, a knight or a block does to the open scores (C19, C30 to C33)."""
    is_block, is_knight = verb == Verb.BLOCK, verb == Verb.KNIGHT
    height, fewest = (
        np.int64(table.black_blocks[0]) + is_block,
        blocks_of(tables, table, 0) + is_block,
    )
    gets_blessing, gets_army = is_block, is_knight and table.knights[0] + 1 >= SMALLEST_ARMY
    for seat in range(tables.players):
        height += blocks_of(tables, table, seat)
        if seat:
            fewest = min(fewest, blocks_of(tables, table, seat))
            gets_blessing &= blocks_of(tables, table, seat) <= blocks_of(tables, table, 0)
            gets_army &= table.knights[seat] <= table.knights[0]
    own, best, best_before = 0, tables.curse_points, tables.curse_points
    for seat in range(tables.players):
        points = points_of(tables, table, seat)
        is_blessed = seat == 0 if gets_blessing else table.blessed[seat] != 0
        if is_block:
            is_cursed = blocks_of(tables, table, seat) + (seat == 0) == fewest and not is_blessed
            points += tables.blessing_points * (np.int64(is_blessed) - table.blessed[seat])
            points += tables.curse_points * (np.int64(is_cursed) - table.cursed[seat])
        if gets_army:
            points += tables.army_points * (np.int64(seat == 0) - table.army[seat])
        if seat == 0:
            own = points + (verb == Verb.SETTLE or verb == Verb.CITY)
        else:
            best, best_before = max(best, points), max(best_before, points_of(tables, table, seat))
            out.rivals_lose += (points_of(tables, table, seat) - points) / 8
    out.points = (own - points_of(tables, table, 0)) / 2
    out.rivals_lose += (best_before - best) / 3
    if own >= table.target[0] or height >= PYRAMID_BLOCKS:
        out.wins, out.loses = 2 * (own > best), 2 * (own < best)


@inline
def _partner(table: Any, verb: int, index: int) -> int:
    """The opponent who gains or loses cards by an action, or 0."""
    if verb == Verb.STEAL or verb == Verb.DEAL:
        return index + 1
    if verb == Verb.ACCEPT:
        return active_seat(table)
    if verb == Verb.TRADE:
        return trade_parts(index)[0]
    return index if verb == Verb.BLOCK else 0


@kernel
def describe_action(
    geometry: Geometry,
    tables: Tables,
    table: Any,
    survey: Survey,
    sites: Sites,
    needs: Needs,
    action: int,
    out: Row,
) -> None:
    """Fill a blank row."""
    verb, index = tables.verb[action], tables.index[action]
    out.verb[verb] = 1
    if verb == Verb.ROBBER:
        _describe_hex(tables, table, survey, index, out)
        return
    if verb >= Verb.ROAD:
        _describe_side(geometry, tables, survey, sites, index, out)
    elif verb >= Verb.SETTLE:
        write_merits(out.merits, rate_site(tables, survey, sites, index))
        _describe_place(geometry, survey, index, out)
        for place in tables.corner_hexes[index]:
            out.is_robbed += place == survey.robber
        if table.phase[Phase.FOUND_SETTLEMENT]:
            _describe_founding(geometry, tables, survey, sites, index, out)
    if verb != Verb.CANCEL and verb != Verb.REJECT and verb != Verb.STEAL:
        _describe_cards(tables, table, survey, needs, verb, index, out)
    if verb == Verb.SETTLE or verb == Verb.CITY or verb == Verb.BLOCK or verb == Verb.KNIGHT:
        _describe_points(tables, table, verb, out)
    partner = _partner(table, verb, index)
    if partner:
        describe_opponent(tables, table, survey, partner, out)
