"""The first Cheops encoder, which knows one map. `ppo-v1` reads it, so it never changes."""

from typing import Any

import numpy as np

from cheops_env.actions import Verb
from cheops_env.board import NONE
from cheops_env.components import DISCARD_LIMIT, ITEMS, KINDS, SUPPLY, Item, Kind
from cheops_env.rules.harbours import HARBOUR_TOLL, trade_parts
from cheops_env.state import Phase
from cheops_env.tables import Tables
from pharaoh_agents.cheops.encoder_v1.geometry import (
    MERITS,
    Geometry,
    Merit,
    build_geometry,
)
from pharaoh_agents.cheops.encoder_v1.survey import (
    Survey,
    keep_best,
    rate_site,
    take_survey,
)
from pharaoh_agents.cheops.observed import (
    FIRST_VERBS,
    TABLE_SIZE,
    add_offer,
    lead,
    refuse_counter_offers,
    shortfall,
    table_of,
    table_start,
)
from pharaoh_agents.networks.encoding import FEATURES, SUMMARY, Encoded, Encoder
from pharaoh_gym import FormatError, Game
from pharaoh_gym.engine import MAX_SEATS, NOBODY, Choices, fill
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Bytes, Struct, field, scratch, struct_at

_LEVELS = 4
_BLOCKS = SUPPLY[Item.BLOCK]


class _Exchange(Struct):
    """What a change of cards would do for the observer. It lies within the records below."""

    closer: Array = field(np.float32, ITEMS)
    affords: Array = field(np.float32, ITEMS)
    cards: float = field(np.float32)
    is_over_limit: float = field(np.float32)
    scarcity: float = field(np.float32)
    spares_used: float = field(np.float32)


class _Summary(Struct):
    table: Array = field(np.float32, TABLE_SIZE)
    holds: Array = field(np.float32, KINDS, _LEVELS)
    lacks: Array = field(np.float32, ITEMS, _LEVELS)
    income: Array = field(np.float32, MAX_SEATS, KINDS)
    total_income: Array = field(np.float32, MAX_SEATS)
    robbed: Array = field(np.float32, MAX_SEATS)
    sites: Array = field(np.float32, MAX_SEATS)
    best_site: Array = field(np.float32, MAX_SEATS)
    site_distance: Array = field(np.float32, _LEVELS)
    prospects: Array = field(np.float32, MERITS)
    offer: Array = field(np.float32, _Exchange.dtype.itemsize // 4)
    lead: Array = field(np.float32, MAX_SEATS)
    block_lead: float = field(np.float32)
    block_margin: float = field(np.float32)
    pyramid: float = field(np.float32)
    rival_nears_target: float = field(np.float32)
    nears_target: float = field(np.float32)
    pharaoh_nears_end: float = field(np.float32)


class _Row(Struct):
    merits: Array = field(np.float32, MERITS)
    prospects: Array = field(np.float32, MERITS)
    exchange: Array = field(np.float32, _Exchange.dtype.itemsize // 4)
    is_contested: float = field(np.float32)
    extends: float = field(np.float32)
    is_robbed: float = field(np.float32)
    blocked: Array = field(np.float32, MAX_SEATS)
    blocked_leaders: float = field(np.float32)
    # Of the opponent whom the action concerns.
    their_lead: float = field(np.float32)
    their_score: float = field(np.float32)
    their_cards: float = field(np.float32)
    they_hold_it: float = field(np.float32)
    they_earn_it: float = field(np.float32)
    # Of the kinds that it gives and gets.
    earns_given: float = field(np.float32)
    earns_got: float = field(np.float32)
    holds_got: float = field(np.float32)


class _Change(Struct):
    cards: Array = field(np.int64, KINDS)


@kernel
def _judge(tables: Tables, table: Any, survey: Survey, change: Array, into: Array) -> None:
    out = struct_at(_Exchange, into.ctypes.data)
    for item in range(ITEMS):
        missing, buyable = shortfall(tables, table, change, item)
        is_in_reach = buyable >= missing
        out.closer[item] = (survey.missing[item] - missing) * (1 + is_in_reach) / 2
        out.affords[item] = (missing == 0) + is_in_reach - survey.is_in_reach[item] / 2
    held = int(table.resource_counts[0]) - change[Kind.GOLD]
    for kind in range(KINDS):
        held += change[kind]
        out.cards += change[kind] / 2
        out.scarcity += change[kind] * 2 * survey.scarcity[kind]
        out.spares_used += (change[kind] < 0) * min(table.hands[0, kind] + change[kind], 4) / 2
    out.is_over_limit = held > DISCARD_LIMIT


@kernel
def _summarise_cards(tables: Tables, table: Any, survey: Survey, out: _Summary) -> None:
    change = scratch(_Change).cards
    fill(change, 0)
    for kind in range(KINDS):
        for level in range(_LEVELS):
            out.holds[kind, level] = table.hands[0, kind] > level
    for item in range(ITEMS):
        missing, buyable = shortfall(tables, table, change, item)
        survey.missing[item], survey.is_in_reach[item] = missing, buyable >= missing
        out.lacks[item, 0], out.lacks[item, 1] = missing == 0, missing == 1
        out.lacks[item, 2], out.lacks[item, 3] = buyable >= missing, (missing - buyable) / 2
    if table.phase[Phase.DRAFT] | table.phase[Phase.ANSWER] | table.phase[Phase.DEAL]:
        add_offer(table, change)
        _judge(tables, table, survey, change, out.offer)


@kernel
def _summarise_board(tables: Tables, survey: Survey, out: _Summary) -> None:
    for seat in range(MAX_SEATS):
        out.robbed[seat] = survey.robbed[seat] / 6
        for kind in range(KINDS):
            out.income[seat, kind] = survey.income[seat, kind] / 8
            out.total_income[seat] += survey.income[seat, kind] / 30
    nearest = _LEVELS
    for corner in range(tables.corners):
        if survey.is_free[corner]:
            nearest = min(nearest, survey.distance[corner])
            for seat in range(MAX_SEATS if survey.reached_by[corner] else 0):
                if survey.reached_by[corner] >> seat & 1:
                    out.sites[seat] += 0.5
                    out.best_site[seat] = max(
                        out.best_site[seat], survey.merits[corner, Merit.PIPS]
                    )
    if nearest < _LEVELS:
        out.site_distance[nearest] = 1
    keep_best(out.prospects, survey.best_prospects, 1.0)


@kernel
def _summarise_race(table: Any, out: _Summary) -> None:
    most_left, fewest_left, best, own_left = 0, 99, 0, int(table.supply[0, Item.BLOCK])
    for seat in range(MAX_SEATS):
        if table.seats[seat]:
            out.lead[seat] = lead(table, seat)
            out.pyramid += (_BLOCKS - int(table.supply[seat, Item.BLOCK])) / 15
        if table.seats[seat] and seat:
            most_left = max(most_left, int(table.supply[seat, Item.BLOCK]))
            fewest_left = min(fewest_left, int(table.supply[seat, Item.BLOCK]))
            best = max(best, int(table.scores[seat]))
    out.pyramid += table.black_blocks[0] / 15
    out.block_lead = min(max(fewest_left - own_left, -4), 4) / 2
    out.block_margin = min(max(most_left - own_left, -2), 2)
    out.rival_nears_target = max(best - int(table.target[0]) + 2, 0) / 2
    out.nears_target = max(int(table.scores[0]) - int(table.target[0]) + 2, 0) / 2
    out.pharaoh_nears_end = max(int(table.black_blocks[0]) - 11, 0) / 2


@inline
def _describe_opponent(table: Any, seat: int, out: _Row) -> None:
    out.their_lead = lead(table, seat)
    out.their_score = table.scores[seat] / 8
    out.their_cards = min(table.resource_counts[seat], 12) / 4


@kernel
def _describe_corner(
    geometry: Geometry, tables: Tables, table: Any, survey: Survey, corner: int, out: _Row
) -> None:
    rate_site(geometry, survey, corner, out.merits)
    out.is_contested = survey.reached_by[corner] > 1
    for place in tables.corner_hexes[corner]:
        out.is_robbed += place == survey.robber
    if table.phase[Phase.FOUND_SETTLEMENT]:
        for other in range(tables.corners):
            keep_best(out.prospects, survey.merits[other], geometry.nearness[corner, other])


@kernel
def _describe_side(tables: Tables, survey: Survey, side: int, out: _Row) -> None:
    first, second = tables.side_corners[side, 0], tables.side_corners[side, 1]
    far = first if survey.distance[first] > survey.distance[second] else second
    out.extends = survey.distance[far] > 0
    out.is_contested = survey.reached_by[far] > 1
    if out.extends or survey.side_is_taken[side]:
        keep_best(out.merits, survey.merits[far], 1.0)
        keep_best(out.prospects, survey.prospects[far], 1.0)


@kernel
def _describe_hex(
    geometry: Geometry, tables: Tables, table: Any, survey: Survey, place: int, out: _Row
) -> None:
    pips, victim = geometry.hex_pips[place] / 4, NOBODY
    if pips:
        out.merits[tables.hex_terrain[place]] = pips
    for corner in tables.hex_corners[place]:
        seat = survey.owner[corner] if corner != NONE else NOBODY
        if seat != NOBODY:
            out.blocked[seat] += survey.size[corner] * pips
        if seat > 0:
            out.blocked_leaders += survey.size[corner] * pips * max(1 + lead(table, seat), 0)
            is_ahead = victim == NOBODY or table.scores[seat] > table.scores[victim]
            victim = seat if table.resource_counts[seat] and is_ahead else victim
    if victim != NOBODY:
        _describe_opponent(table, victim, out)


@kernel
def _describe_cards(
    tables: Tables, table: Any, survey: Survey, verb: int, index: int, out: _Row
) -> None:
    change, wanted = scratch(_Change).cards, NONE
    fill(change, 0)
    if verb == Verb.TRADE:
        host, give, get = trade_parts(index)
        change[get] += 1
        change[give] -= table.rates[host, give]
        if host:
            change[Kind.GOLD] -= HARBOUR_TOLL
    elif verb == Verb.GIVE or verb == Verb.DISCARD:
        change[index] -= 1
    elif verb == Verb.WANT or verb == Verb.TAKE:
        change[index], wanted = 1, index
    elif verb == Verb.MONOPOLY:
        for seat in range(1, MAX_SEATS):
            change[index] += table.hands[seat, index]
        wanted = index
    elif verb == Verb.CANCEL or verb == Verb.REJECT or verb == Verb.STEAL:
        return
    for item, buying in enumerate(_PURCHASES):
        for kind in range(KINDS if verb == buying and table.phase[Phase.MAIN] else 0):
            change[kind] -= tables.costs[item, kind]
    for kind in range(KINDS):
        out.earns_given += (change[kind] < 0) * survey.income[0, kind] / 8
        out.earns_got += (change[kind] > 0) * survey.income[0, kind] / 8
        out.holds_got += (change[kind] > 0) * min(table.hands[0, kind], 4) / 2
    add_offer(table, change)
    _judge(tables, table, survey, change, out.exchange)
    for seat in range(1, MAX_SEATS if wanted != NONE else 1):
        out.they_hold_it += min(table.hands[seat, wanted], 2) / 2
        out.they_earn_it += survey.income[seat, wanted] / 16


_PURCHASES = tuple(map(int, (Verb.SETTLE, Verb.CITY, Verb.ROAD, Verb.SHIP, Verb.BLOCK, Verb.BUY)))
"""The verb that buys each `Item`."""


@kernel
def encode(geometry: Geometry, observation: Bytes, legal: Choices, out: Encoded) -> None:
    tables, survey = struct_at(Tables, geometry.tables), scratch(Survey)
    table = table_of(tables, observation)
    take_survey(geometry, tables, observation, survey)

    fill(out.summary[:SUMMARY], 0)
    summary, entries = (
        struct_at(_Summary, out.summary.ctypes.data),
        observation[table_start(tables) :],
    )
    for index in range(TABLE_SIZE):
        summary.table[index] = entries[index] * geometry.table_scale[index]
    _summarise_cards(tables, table, survey, summary)
    _summarise_board(tables, survey, summary)
    _summarise_race(table, summary)

    for choice in range(legal.count):
        fill(out.rows[choice, :FEATURES], 0)
        row = struct_at(_Row, out.rows[choice].ctypes.data)
        verb, index = tables.verb[legal.actions[choice]], tables.index[legal.actions[choice]]
        if verb == Verb.ROBBER:
            _describe_hex(geometry, tables, table, survey, index, row)
            continue
        if verb >= Verb.ROAD:
            _describe_side(tables, survey, index, row)
        elif verb >= Verb.SETTLE:
            _describe_corner(geometry, tables, table, survey, index, row)
        elif verb == Verb.STEAL or verb == Verb.DEAL:
            _describe_opponent(table, index + 1, row)
        elif verb == Verb.ACCEPT:
            for seat in range(1, MAX_SEATS):
                if table.active[seat]:
                    _describe_opponent(table, seat, row)
        _describe_cards(tables, table, survey, verb, index, row)


def build_encoder(game: Game) -> Encoder:
    refuse_counter_offers(game)
    if game.options.get("shuffle"):
        raise FormatError(
            "These weights are tied to one map, and cannot play shuffled boards: "
            "their encoder does not read the board from the observation."
        )
    # An action on a place has only its verb for a token. The place is in its row.
    verbs = game.definition.tables["verb"][0, : game.num_actions].astype(np.int64)
    own_tokens = FIRST_VERBS + np.minimum(
        np.arange(game.num_actions), game.action_layout["robber"].start
    )
    tokens = np.column_stack([verbs, own_tokens])
    return Encoder(encode, build_geometry(game), tokens, game.observation_layout.size)
