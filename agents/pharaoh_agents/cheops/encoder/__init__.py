"""The second Cheops encoder, which `third` extends. It names no place, so it reads any map.

Each number is scaled to about 1. `ppo-v2` reads them, so they never change.
"""

from typing import Any

import numpy as np

from cheops_env.actions import Verb
from cheops_env.components import BANK_RATE, BLACK_BLOCKS, CARDS, KINDS, PYRAMID_BLOCKS
from cheops_env.state import GIVE, PHASES, WANT, Phase
from cheops_env.tables import Tables
from pharaoh_agents.cheops.encoder.geometry import Geometry, build_geometry
from pharaoh_agents.cheops.encoder.hand import (
    EXCHANGE,
    NEEDS,
    Change,
    Needs,
    find_needs,
    judge_change,
)
from pharaoh_agents.cheops.encoder.memo import Findings, Memo, read_board, survey_of
from pharaoh_agents.cheops.encoder.rows import ROW, Row, describe_action
from pharaoh_agents.cheops.encoder.seats import STANDING, blocks_of, describe_seats
from pharaoh_agents.cheops.encoder.sites import MERITS, Sites, follow_routes
from pharaoh_agents.cheops.encoder.survey import Survey
from pharaoh_agents.cheops.observed import add_offer, refuse_counter_offers, table_of
from pharaoh_agents.networks.encoding import Encoded, Encoder
from pharaoh_gym import Game
from pharaoh_gym.engine import MAX_SEATS, Choices, fill
from pharaoh_gym.native import floats
from pharaoh_gym.native.kernels import kernel
from pharaoh_gym.native.structs import Array, Bytes, Struct, field, scratch, struct_at

_LEVELS = 3


class _Summary(Struct):
    seats: Array = field(np.float32, MAX_SEATS, STANDING)
    prospects: Array = field(np.float32, MERITS)
    start_pips: Array = field(np.float32, KINDS)
    # The observer's cards.
    needs: Array = field(np.float32, NEEDS)
    holds: Array = field(np.float32, KINDS, _LEVELS)
    own_discount: Array = field(np.float32, KINDS)
    linked_discount: Array = field(np.float32, KINDS)
    bank_runs_low: Array = field(np.float32, KINDS)
    cards: Array = field(np.float32, CARDS)
    new_cards: Array = field(np.float32, CARDS)
    unseen_cards: Array = field(np.float32, CARDS)
    # The turn.
    phase: Array = field(np.float32, PHASES)
    offer: Array = field(np.float32, 2, KINDS)
    exchange: Array = field(np.float32, EXCHANGE)
    accepted: float = field(np.float32)
    offers_left: float = field(np.float32)
    rolled: float = field(np.float32)
    card_played: float = field(np.float32)
    ship_may_move: float = field(np.float32)
    remaining: float = field(np.float32)
    # The game.
    players: Array = field(np.float32, 2)
    has_trade: float = field(np.float32)
    target: float = field(np.float32)
    pharaoh_waits: float = field(np.float32)
    pyramid: float = field(np.float32)
    black_blocks: float = field(np.float32)
    pyramid_nears_end: float = field(np.float32)
    pharaoh_nears_end: float = field(np.float32)


SUMMARY = _Summary.dtype.itemsize // 4


@kernel
def _summarise_cards(tables: Tables, table: Any, survey: Survey, out: _Summary) -> None:
    for kind in range(KINDS):
        best = table.rates[0, kind]
        for seat in range(1, tables.players):
            best = min(best, table.rates[seat, kind])
        for level in range(_LEVELS):
            out.holds[kind, level] = table.hands[0, kind] > level
        out.own_discount[kind] = (BANK_RATE - table.rates[0, kind]) / 2
        out.linked_discount[kind] = (np.int64(table.rates[0, kind]) - best) / 2
        out.bank_runs_low[kind] = max(6 - table.bank[kind], 0) / 6
        out.start_pips[kind] = survey.start_pips[kind] / 16
        out.offer[GIVE, kind], out.offer[WANT, kind] = (
            table.offer[GIVE, kind],
            table.offer[WANT, kind],
        )
    for card in range(CARDS):
        out.cards[card], out.new_cards[card] = min(table.cards[card], 3), table.new_cards[card] > 0
        out.unseen_cards[card] = 1 - table.unseen_cards[card] / max(tables.deck[card], 1)


@kernel
def _summarise_game(tables: Tables, table: Any, out: _Summary) -> None:
    for phase in range(PHASES):
        out.phase[phase] = table.phase[phase]
    height = int(np.int64(table.black_blocks[0]))
    for seat in range(tables.players):
        out.accepted += table.accepted[seat] / 2
        height += blocks_of(tables, table, seat)
    out.offers_left = min(int(np.int64(table.max_offers[0]) - table.offers_made[0]), 3) / 2
    out.rolled, out.card_played = table.rolled[0], table.card_played[0]
    out.ship_may_move = table.ship_moves[0] > table.ship_moved[0]
    out.remaining = table.remaining[0] / 2
    out.players[0], out.players[1] = tables.players == 2, tables.players == 3
    out.has_trade, out.target = table.max_offers[0] > 0, table.target[0] / 12 - 1
    out.pharaoh_waits = table.pharaoh_waits[0]
    out.pyramid, out.black_blocks = height / 15, table.black_blocks[0] / 8
    out.pyramid_nears_end = max(height + 5 - PYRAMID_BLOCKS, 0) / 2
    out.pharaoh_nears_end = max(table.black_blocks[0] + 5 - BLACK_BLOCKS, 0) / 2


@kernel
def summarise(tables: Tables, table: Any, findings: Findings, out: Array) -> Needs:
    """Blank `out`, and write `SUMMARY` numbers there."""
    fill(out, 0)
    survey = survey_of(findings)
    summary = struct_at(_Summary, out.ctypes.data)
    needs = struct_at(Needs, summary.needs.ctypes.data)
    find_needs(tables, table, survey, needs)
    describe_seats(tables, table, survey, findings.rooms, summary.seats)
    floats.store(summary.prospects, floats.load(findings.prospects, MERITS))
    _summarise_cards(tables, table, survey, summary)
    _summarise_game(tables, table, summary)
    if table.phase[Phase.DRAFT] | table.phase[Phase.ANSWER] | table.phase[Phase.DEAL]:
        change = scratch(Change).cards
        fill(change, 0)
        add_offer(table, change)
        judge_change(tables, table, survey, needs, change, summary.exchange)
    return needs


@kernel
def encode(geometry: Geometry, observation: Bytes, legal: Choices, out: Encoded) -> None:
    tables, sites = struct_at(Tables, geometry.tables), scratch(Sites)
    table = table_of(tables, observation)
    findings = read_board(geometry, observation, table, legal, out.memo, scratch(Findings), sites)
    survey, needs = survey_of(findings), summarise(tables, table, findings, out.summary[:SUMMARY])
    has_followed = False
    for choice in range(legal.count):
        action = legal.actions[choice]
        if tables.verb[action] >= Verb.ROAD and not has_followed:
            follow_routes(tables, survey, sites)
            has_followed = True
        fill(out.rows[choice, :ROW], 0)
        row = struct_at(Row, out.rows[choice].ctypes.data)
        describe_action(geometry, tables, table, survey, sites, needs, action, row)


def build_encoder(game: Game) -> Encoder:
    refuse_counter_offers(game)
    no_tokens, size = np.zeros((game.num_actions, 0), np.int64), game.observation_layout.size
    return Encoder(
        encode,
        build_geometry(game),
        no_tokens,
        size,
        SUMMARY,
        ROW,
        fits_any_board=True,
        memo_size=Memo.dtype.itemsize,
    )
