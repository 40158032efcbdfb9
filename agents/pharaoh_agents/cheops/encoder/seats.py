"""Each seat's standing, in the same terms for the observer and for its opponents."""

from typing import Any

import numpy as np

from cheops_env.components import ITEMS, KINDS, RESOURCES, SUPPLIED_ITEMS, Item, Kind
from cheops_env.state import RIM
from cheops_env.tables import Tables
from pharaoh_agents.cheops.encoder.geometry import FADES, FAR
from pharaoh_agents.cheops.encoder.sites import LANES, Merit, Sites, no_merits, safety
from pharaoh_agents.cheops.encoder.survey import RIVAL_HORIZON, Survey
from pharaoh_agents.cheops.observed import lead
from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.native import floats
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch, struct_at

_NEAR = 3


class _Room(Struct):
    """A seat's room to grow."""

    has_rim: float = field(np.float32)
    has_rim_link: float = field(np.float32)
    safe_rim: float = field(np.float32)
    rim_link: float = field(np.float32)
    open_sites: float = field(np.float32)  # Where it could settle now.
    open_pips: float = field(np.float32)
    nearest_site: float = field(np.float32)
    territory: float = field(np.float32)
    best_site: float = field(np.float32)
    best_of_kind: Array = field(np.float32, RESOURCES)


ROOM = _Room.dtype.itemsize // 4


class _Standing(Struct):
    steps: Array = field(np.float32, MAX_SEATS)  # One-hot: its turn, counted from the observer's.
    is_active: float = field(np.float32)
    # Cards.
    hand: Array = field(np.float32, KINDS)
    resources: float = field(np.float32)
    is_over_limit: float = field(np.float32)
    cards: float = field(np.float32)
    knights: float = field(np.float32)
    knight_lead: float = field(np.float32)
    has_army: float = field(np.float32)
    # Points.
    score: float = field(np.float32)
    lead: float = field(np.float32)
    nears_target: Array = field(np.float32, _NEAR)
    built: Array = field(np.float32, SUPPLIED_ITEMS)
    has_run_out: Array = field(np.float32, Item.BLOCK)
    block_lead: float = field(np.float32)
    block_margin: float = field(np.float32)  # Over the fewest of the others.
    is_blessed: float = field(np.float32)
    is_cursed: float = field(np.float32)
    # Income.
    income_roots: Array = field(np.float32, KINDS)
    income: float = field(np.float32)
    traded_income: float = field(np.float32)  # What all of it would buy at its own harbours.
    item_rates: Array = field(np.float32, ITEMS)
    robbed: float = field(np.float32)
    room: Array = field(np.float32, ROOM)


STANDING = _Standing.dtype.itemsize // 4


class Ranks(Struct):
    values: Array = field(np.int64, MAX_SEATS)


class _Strengths(Struct):
    values: Array = field(np.float32, MAX_SEATS)


@inline
def blocks_of(tables: Tables, table: Any, seat: int) -> int:
    return int(tables.supply[Item.BLOCK] - np.int64(table.supply[seat, Item.BLOCK]))


@inline
def points_of(tables: Tables, table: Any, seat: int) -> int:
    return int(np.int64(table.scores[seat]) + tables.curse_points)


@inline
def _describe_points(tables: Tables, table: Any, seat: int, out: _Standing) -> None:
    most_blocks, fewest_blocks, most_knights = 0, tables.supply[Item.BLOCK], 0
    for other in range(tables.players):
        if other != seat:
            most_blocks = max(most_blocks, blocks_of(tables, table, other))
            fewest_blocks = min(fewest_blocks, blocks_of(tables, table, other))
            most_knights = max(most_knights, int(np.int64(table.knights[other])))
    out.knights, out.has_army = table.knights[seat] / 3, table.army[seat]
    out.knight_lead = min(max(table.knights[seat] - most_knights, -3), 2) / 2
    out.score, out.lead = (
        points_of(tables, table, seat) / table.target[0] * 2 - 1,
        lead(table, seat),
    )
    for level in range(_NEAR):
        out.nears_target[level] = points_of(tables, table, seat) + level + 1 >= table.target[0]
    for item in range(SUPPLIED_ITEMS):
        out.built[item] = (
            2 * (1 - table.supply[seat, item] / tables.supply[item]) if tables.supply[item] else 0
        )
    for item in range(Item.BLOCK):
        out.has_run_out[item] = table.supply[seat, item] == 0
    out.block_lead = min(max(blocks_of(tables, table, seat) - most_blocks, -4), 4) / 2
    out.block_margin = min(max(blocks_of(tables, table, seat) - fewest_blocks, -2), 2) / 2
    out.is_blessed, out.is_cursed = table.blessed[seat], table.cursed[seat]


@inline
def _describe_income(tables: Tables, table: Any, survey: Survey, seat: int, out: _Standing) -> None:
    income, perks = survey.income[seat], survey.own_perks[seat]
    total = traded = np.float32(0)
    for kind in range(KINDS):
        out.hand[kind] = min(table.hands[seat, kind], 8) / 3
        out.income_roots[kind] = np.sqrt(income[kind]) / 3
        total += income[kind]
        traded += income[kind] / np.float32(tables.rates[perks, kind])
    out.income, out.traded_income = float(total / 30), float(traded / 8)
    out.robbed = survey.robbed[seat] / 6
    for item in range(ITEMS):
        slowest = total
        for kind in range(RESOURCES):
            if tables.costs[item, kind]:
                slowest = min(slowest, income[kind] / np.float32(tables.costs[item, kind]))
        out.item_rates[item] = slowest / 4
    out.resources = min(table.resource_counts[seat], 16) / 6
    out.is_over_limit = table.resource_counts[seat] > tables.discard_limit
    out.cards = table.card_counts[seat] / 2


@inline
def _describe_room(survey: Survey, sites: Sites, seat: int, out: _Room) -> None:
    out.has_rim, out.has_rim_link = survey.own_perks[seat] >> RIM, survey.linked_perks[seat] >> RIM
    best, total, open_now, to_link = no_merits(), no_merits(), no_merits(), FAR
    for corner in survey.by_distance[seat, : survey.seen[seat]]:
        distance = survey.distance[seat, corner]
        if distance > RIVAL_HORIZON:
            break
        lacks_link = survey.route_perks[survey.route[corner]] >> RIM == 0
        to_link = min(to_link, distance + FAR * lacks_link)
        share = FADES[distance] * safety(distance, survey.rival_distance[seat, corner])
        merits = floats.load(sites.merits[corner], LANES) * share
        best, total = floats.maximum(best, merits), total + merits
        open_now = open_now + merits * (distance == 0)
    for kind in range(RESOURCES):
        out.best_of_kind[kind] = floats.get(best, kind)
    out.best_site = floats.get(best, Merit.PIPS.value)
    out.safe_rim, out.rim_link = floats.get(best, Merit.SAFE_RIM.value), FADES[to_link]
    out.open_sites = floats.get(open_now, Merit.FREE.value) / 2
    out.open_pips = floats.get(open_now, Merit.PIPS.value) / 2
    out.nearest_site = floats.get(best, Merit.FREE.value)
    out.territory = np.sqrt(floats.get(total, Merit.PIPS_SQUARED.value)) / 2


@kernel
def describe_rooms(tables: Tables, survey: Survey, sites: Sites, out: Array) -> None:
    for seat in range(tables.players):
        _describe_room(survey, sites, seat, struct_at(_Room, out[seat].ctypes.data))


@kernel
def rank_seats(tables: Tables, table: Any, survey: Survey, out: Array) -> None:
    """Give each seat its row: the observer first, and then the others from the strongest.

    In that order, a row means much the same at any table, whoever sits where.
    """
    strengths = scratch(_Strengths).values
    for seat in range(tables.players):
        strengths[seat] = 6 * points_of(tables, table, seat) - seat / 8
        for kind in range(Kind.GOLD):
            strengths[seat] += survey.income[seat, kind]
    for seat in range(tables.players):
        out[seat] = 0
        for other in range(1, tables.players if seat else 0):
            out[seat] += strengths[other] >= strengths[seat]


@kernel
def describe_seats(tables: Tables, table: Any, survey: Survey, rooms: Array, out: Array) -> None:
    """Fill a row of `out` for each seat, in the order of `rank_seats`."""
    ranks = scratch(Ranks).values
    rank_seats(tables, table, survey, ranks)
    for seat in range(tables.players):
        standing = struct_at(_Standing, out[ranks[seat]].ctypes.data)
        standing.steps[seat], standing.is_active = 1, table.active[seat]
        _describe_points(tables, table, seat, standing)
        _describe_income(tables, table, survey, seat, standing)
        floats.store(standing.room, floats.load(rooms[seat], ROOM))
