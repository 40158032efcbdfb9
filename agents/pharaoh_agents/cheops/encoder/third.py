"""The third encoder, for Cheops and Catan: the second's numbers, and more after them.

It adds the longest road, the rule options, counter-offers with the turn's earlier offers, and how
long each purchase is away. Catan's `ppo` reads them, so they never change.
"""

from typing import Any

import numpy as np

from cheops_env.actions import Verb
from cheops_env.components import CARDS, DISCARD_LIMIT, ITEMS, KINDS, Card, Item
from cheops_env.rules.cards import SMALLEST_ARMY
from cheops_env.state import Phase
from cheops_env.tables import Tables
from pharaoh_agents.cheops.encoder import SUMMARY, summarise
from pharaoh_agents.cheops.encoder import encode as encode_second
from pharaoh_agents.cheops.encoder.bargains import (
    BARGAIN,
    BARGAINING,
    Bargaining,
    describe_bargain,
    put_terms_in_offer,
    read_offers,
    summarise_offers,
)
from pharaoh_agents.cheops.encoder.geometry import Geometry, build_geometry
from pharaoh_agents.cheops.encoder.memo import Findings, Memo, read_board, survey_of
from pharaoh_agents.cheops.encoder.pace import PACE, describe_pace, summarise_pace
from pharaoh_agents.cheops.encoder.roads import (
    ROAD_MOVE,
    ROAD_RACE,
    Roads,
    best_gain,
    describe_road_move,
    describe_road_race,
    read_roads,
)
from pharaoh_agents.cheops.encoder.rows import ROW, Row, describe_action, describe_opponent
from pharaoh_agents.cheops.encoder.seats import Ranks, points_of, rank_seats
from pharaoh_agents.cheops.encoder.sites import Sites, follow_routes
from pharaoh_agents.cheops.encoder.survey import Survey
from pharaoh_agents.cheops.observed import TABLE_SIZE, Table, active_seat, count_to_beat
from pharaoh_agents.networks.encoding import Encoded, Encoder
from pharaoh_gym import Game
from pharaoh_gym.engine import MAX_SEATS, Choices, fill
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import (
    Array,
    Bytes,
    Struct,
    address_of,
    array_at,
    field,
    scratch,
    struct_at,
)


class _Race(Struct):
    """How near one seat is to the honours, and to the target."""

    road: Array = field(np.float32, ROAD_RACE)
    lacks_knights: Array = field(np.float32, 2)  # At most 1, and at most 2, for the army.
    hidden_points: float = field(np.float32)  # Expected.
    nears_target: float = field(np.float32)  # With those.
    threat: float = field(np.float32)  # The same, with the honours that one move could bring.


_RACE = _Race.dtype.itemsize // 4


class _Summary(Struct):
    second: Array = field(np.float32, SUMMARY)
    races: Array = field(np.float32, MAX_SEATS, _RACE)
    pace: Array = field(np.float32, 2, ITEMS)
    bargaining: Array = field(np.float32, BARGAINING)
    road_gain: float = field(np.float32)
    deck: float = field(np.float32)
    is_last_founding: float = field(np.float32)
    # The rules, each 0 for Cheops as printed.
    is_base_game: float = field(np.float32)
    counter_offers: float = field(np.float32)
    points: Array = field(np.float32, 4)
    discard_limit: float = field(np.float32)


class _Row(Struct):
    second: Array = field(np.float32, ROW)
    bargain: Array = field(np.float32, BARGAIN)
    road: Array = field(np.float32, ROAD_MOVE)
    pace: Array = field(np.float32, PACE)
    is_counter: float = field(np.float32)


SUMMARY_SIZE, ROW_SIZE = _Summary.dtype.itemsize // 4, _Row.dtype.itemsize // 4


@inline
def widen(geometry: Geometry, observation: Bytes, table: Any) -> None:
    """Copy the fields of either game into `table`, which has the scenario's shape."""
    entries = array_at(np.uint8, address_of(table), TABLE_SIZE)
    for index in range(TABLE_SIZE):
        source = geometry.table_sources[index]
        entries[index] = observation[source] if source else geometry.table_blanks[index]


@kernel
def _describe_races(tables: Tables, table: Any, survey: Survey, roads: Roads, out: Array) -> None:
    ranks, unseen = scratch(Ranks).values, 0
    rank_seats(tables, table, survey, ranks)
    for card in range(CARDS):
        unseen += table.unseen_cards[card]
    for seat in range(tables.players):
        race = struct_at(_Race, out[ranks[seat]].ctypes.data)
        to_beat = count_to_beat(table.knights[: tables.players], seat, SMALLEST_ARMY)
        knights = to_beat + 1 - np.int64(table.knights[seat])
        for level in range(2):
            race.lacks_knights[level] = not table.army[seat] and knights <= level + 1
        if seat:
            share = table.unseen_cards[Card.POINT] / max(unseen, 1)
            race.hidden_points = table.card_counts[seat] * share
        else:
            race.hidden_points = table.cards[Card.POINT] / 2
        may_have_knight = table.card_counts[seat] > 0 if seat else table.cards[Card.KNIGHT] > 0
        in_reach = tables.army_points * race.lacks_knights[0] * may_have_knight
        if tables.road_points:
            in_reach += tables.road_points * describe_road_race(tables, roads, seat, race.road)
        lacking = tables.target - points_of(tables, table, seat) - race.hidden_points * (seat > 0)
        race.nears_target = max(4 - lacking, 0) / 2
        race.threat = min(max(4 - lacking + in_reach, 0) / 2, 3)


@inline
def _is_last_founding(tables: Tables, table: Any) -> bool:
    founded = tables.supply[Item.SETTLEMENT] - np.int64(table.supply[0, Item.SETTLEMENT])
    return table.phase[Phase.FOUND_SETTLEMENT] != 0 and founded + 1 == tables.founding_rounds


@inline
def _summarise_rules(tables: Tables, table: Any, out: _Summary) -> None:
    for card in range(CARDS):
        out.deck += table.unseen_cards[card] / 12
    for seat in range(1, tables.players):
        out.deck -= table.card_counts[seat] / 12
    out.is_last_founding = _is_last_founding(tables, table)
    out.is_base_game, out.counter_offers = tables.kinds < KINDS, tables.counter_offers
    out.points[0], out.points[1] = tables.army_points / 2 - 1, tables.road_points / 2
    out.points[2], out.points[3] = tables.blessing_points / 3 - 1, tables.curse_points / 2 + 1
    out.discard_limit = min(tables.discard_limit - DISCARD_LIMIT, 8) / 4


@kernel
def encode(geometry: Geometry, observation: Bytes, legal: Choices, out: Encoded) -> None:
    tables, sites = struct_at(Tables, geometry.tables), scratch(Sites)
    table, roads, offers = scratch(Table), scratch(Roads), scratch(Bargaining)
    widen(geometry, observation, table)
    read_offers(geometry, tables, observation, table, offers)
    findings = read_board(geometry, observation, table, legal, out.memo, scratch(Findings), sites)
    survey, needs = (
        survey_of(findings),
        summarise(tables, table, findings, out.summary[:SUMMARY_SIZE]),
    )

    summary = struct_at(_Summary, out.summary.ctypes.data)
    if tables.road_points:
        read_roads(geometry, tables, observation, survey, roads)
        summary.road_gain = min(best_gain(tables, survey, roads), 4) / 2
    _describe_races(tables, table, survey, roads, summary.races)
    summarise_pace(tables, table, survey, summary.pace)
    summarise_offers(tables, offers, summary.bargaining)
    _summarise_rules(tables, table, summary)

    has_followed = False
    for choice in range(legal.count):
        action = legal.actions[choice]
        verb, index = tables.verb[action], tables.index[action]
        fill(out.rows[choice, :ROW_SIZE], 0)
        row = struct_at(_Row, out.rows[choice].ctypes.data)
        second = struct_at(Row, row.second.ctypes.data)
        if verb == Verb.COUNTER:
            row.is_counter = 1
            describe_opponent(tables, table, survey, active_seat(table), second)
            continue
        if verb >= Verb.ROAD and not has_followed:
            follow_routes(tables, survey, sites)
            has_followed = True
        if verb == Verb.DEAL:
            put_terms_in_offer(offers, index + 1, table)
        describe_action(geometry, tables, table, survey, sites, needs, action, second)
        if offers.is_countering:
            describe_opponent(tables, table, survey, active_seat(table), second)
        if tables.counter_offers and Verb.GIVE <= verb <= Verb.DEAL:
            describe_bargain(offers, verb, index, second, row.bargain)
        if tables.road_points and Verb.SETTLE <= verb <= Verb.SHIP and verb != Verb.CITY:
            describe_road_move(tables, table, survey, roads, verb, index, second, row.road)
        describe_pace(tables, table, survey, summary.pace, verb, index, second, row.pace)


def build_encoder(game: Game) -> Encoder:
    no_tokens, size = np.zeros((game.num_actions, 0), np.int64), game.observation_layout.size
    geometry = build_geometry(game)
    return Encoder(
        encode,
        geometry,
        no_tokens,
        size,
        SUMMARY_SIZE,
        ROW_SIZE,
        fits_any_board=True,
        extends=(encode_second,),
        memo_size=Memo.dtype.itemsize,
    )
