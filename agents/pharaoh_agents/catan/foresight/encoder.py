"""Catan's second encoder: the first one's numbers, and then what foresight makes of each move.

Catan's `ppo` reads them, so neither they nor the shipped appraiser ever change.
"""

from typing import Any

import numpy as np

from cheops_env.actions import Verb
from cheops_env.components import RESOURCES
from cheops_env.rules import turn
from cheops_env.rules.shuffling import copy_position, position_in
from cheops_env.state import Phase, Position, PositionRoom
from cheops_env.tables import Tables, num_players
from pharaoh_agents.catan.foresight.appraisal import appraise, begin_appraisals
from pharaoh_agents.catan.foresight.founding import can_go_on, play_out_founding
from pharaoh_agents.catan.foresight.planning import (
    UNKNOWN,
    Planner,
    Worths,
    as_appraisal,
    begin_plans,
    is_planned,
    plan_on,
    weigh_moves,
    worth_at_best,
    worth_now,
)
from pharaoh_agents.catan.foresight.rebuilding import rebuild
from pharaoh_agents.catan.foresight.weights import shipped_appraiser
from pharaoh_agents.cheops.encoder import third
from pharaoh_agents.cheops.encoder.geometry import Geometry
from pharaoh_agents.cheops.encoder.rows import Row
from pharaoh_agents.cheops.heuristic.agent import prepare_memory
from pharaoh_agents.cheops.heuristic.memory import HeuristicMemory
from pharaoh_agents.cheops.observed import Table
from pharaoh_agents.networks.encoding import Encoded, Encoder
from pharaoh_gym import Game
from pharaoh_gym.engine import MAX_SEATS, Choices, fill
from pharaoh_gym.native.kernels import inline, kernel, kernel_address
from pharaoh_gym.native.structs import Array, Bytes, Struct, address_of, field, scratch, struct_at

_SCALES = np.array([0.004, 0.02, 0.1], np.float32)
"""Differences in worth, as parts of the result's standard deviation, that count as half large."""
_DEAL_APPRAISALS = 12


class _Geometry(Geometry):
    appraiser: int = field(np.int64)
    plan_on: int = field(np.int64)
    heuristic: Array = field(np.int64, HeuristicMemory.dtype.itemsize // 8)


class _Summary(Struct):
    chances: Array = field(np.float32, MAX_SEATS)  # If the turn ended now.
    best_rival: float = field(np.float32)
    best_plan: float = field(np.float32)
    best_gain: Array = field(np.float32, len(_SCALES))


class _Row(Struct):
    gain: Array = field(np.float32, len(_SCALES))  # Over stopping.
    regret: Array = field(np.float32, len(_SCALES))  # Beside the best move.
    is_best: float = field(np.float32)
    deal_gain: Array = field(np.float32, len(_SCALES))  # Over the best plan without a deal.
    their_chance: float = field(np.float32)
    their_gain: Array = field(np.float32, len(_SCALES))


class _Start(Struct):
    """What the observed position is worth."""

    chances: Array = field(np.float64, MAX_SEATS)
    best: float = field(np.float64)
    spread: float = field(np.float64)  # About the standard deviation of the observer's result.


_SUMMARY, _ROW = (each.dtype.itemsize // 4 for each in (_Summary, _Row))


@inline
def _squash(difference: float, start: _Start, out: Array) -> None:
    for index in range(len(_SCALES)):
        out[index] = 2 * difference / (abs(difference) + _SCALES[index] * start.spread)


@inline
def _exchange(world: Position, partner: int, cards: Row) -> None:
    """Move a row's cards. Until there is a partner, the bank stands in."""
    for kind in range(RESOURCES):
        got = int(2 * (cards.gets[kind] - cards.gives[kind]))
        got = min(max(got, -world.hands[0, kind]), 20)
        world.hands[0, kind] += got
        world.known[0, kind] += got
        if partner:
            known = min(got, world.hands[partner, kind])
            world.hands[partner, kind] -= known
            world.hidden_resources[partner] = max(world.hidden_resources[partner] + known - got, 0)
        else:
            world.bank[kind] -= got


@kernel
def _describe_offer(
    game: Position, tables: Tables, planner: Planner, partner: int, start: _Start, inputs: Array
) -> None:
    cards, world = struct_at(Row, inputs.ctypes.data), position_in(scratch(PositionRoom))
    out = struct_at(_Row, inputs[third.ROW_SIZE :].ctypes.data)
    copy_position(world, game, tables)
    _exchange(world, partner, cards)
    worth = appraise(world, tables, 0, as_appraisal(planner))
    _squash(worth - start.chances[0], start, out.gain)
    if partner:
        out.their_chance = 3 * start.chances[partner]
        _squash(planner.chances[partner] - start.chances[partner], start, out.their_gain)
    if partner and game.active == 0:
        worth = worth_at_best(world, tables, planner, _DEAL_APPRAISALS)
        _squash(worth - start.best, start, out.deal_gain)


@kernel
def _describe_moves(
    geometry: _Geometry,
    game: Position,
    planner: Planner,
    legal: Choices,
    start: _Start,
    out: Encoded,
) -> None:
    """Only the moves that are legal in `game` are tried, whatever `legal` lists."""
    moves, worths, place = scratch(Choices), scratch(Worths).values, 0
    tables, moves.count = struct_at(Tables, geometry.tables), 0
    turn.list_legal(game, tables, moves)
    start.best = weigh_moves(game, tables, moves, planner, worths)
    if game.phase <= Phase.FOUND_PIECE:
        style = struct_at(HeuristicMemory, geometry.heuristic.ctypes.data)
        start.best = play_out_founding(game, tables, moves, planner, style, worths)
    for choice in range(legal.count):
        while place < moves.count and moves.actions[place] < legal.actions[choice]:
            place += 1
        is_listed = place < moves.count and moves.actions[place] == legal.actions[choice]
        if is_listed and worths[place] != UNKNOWN:
            row = struct_at(_Row, out.rows[choice, third.ROW_SIZE :].ctypes.data)
            worth = worths[place]
            _squash(worth - start.chances[0], start, row.gain)
            _squash(start.best - worth, start, row.regret)
            row.is_best = worth >= start.best - 1e-5


@kernel
def _summarise(tables: Tables, start: _Start, out: _Summary) -> None:
    for seat in range(num_players(tables)):
        out.chances[seat] = 4 * start.chances[seat] - 1
        out.best_rival = max(out.best_rival, 2 * start.chances[seat] * (seat > 0))
    out.best_plan = 4 * start.best - 1
    _squash(start.best - start.chances[0], start, out.best_gain)


@kernel
def encode(geometry: _Geometry, observation: Bytes, legal: Choices, out: Encoded) -> None:
    first, tables = struct_at(Geometry, address_of(geometry)), struct_at(Tables, geometry.tables)
    third.encode(first, observation, legal, out)
    summary = out.summary[third.SUMMARY_SIZE :][:_SUMMARY]
    fill(summary, 0)
    for choice in range(legal.count):
        fill(out.rows[choice, third.ROW_SIZE :][:_ROW], 0)
    table: Any = scratch(Table)
    game, planner, start = position_in(scratch(PositionRoom)), scratch(Planner), scratch(_Start)
    third.widen(first, observation, table)
    if not rebuild(first, tables, observation, table, game):
        return

    begin_appraisals(game, tables, geometry.appraiser, as_appraisal(planner))
    begin_plans(planner, 0)
    planner.plan_on = geometry.plan_on
    own = start.best = worth_now(game, tables, planner)
    start.spread = np.sqrt(own * (1 - own)) + 0.02
    for seat in range(num_players(tables)):
        start.chances[seat] = planner.chances[seat]
    is_own_move = table.to_move[0] and (game.active == 0 or game.phase == Phase.DISCARD)
    if game.phase == Phase.DEAL and game.active == 0:
        game.phase = Phase.MAIN
        start.best = worth_at_best(game, tables, planner, _DEAL_APPRAISALS)
    elif is_own_move and is_planned(game) and (game.phase > Phase.FOUND_PIECE or can_go_on(game)):
        _describe_moves(geometry, game, planner, legal, start, out)
    for choice in range(legal.count):
        verb, index = tables.verb[legal.actions[choice]], tables.index[legal.actions[choice]]
        if Verb.GIVE <= verb <= Verb.DEAL and verb != Verb.CANCEL and verb != Verb.REJECT:
            partner = index + 1 if verb == Verb.DEAL else game.active
            partner *= partner < tables.players
            _describe_offer(game, tables, planner, partner, start, out.rows[choice])
    _summarise(tables, start, struct_at(_Summary, summary.ctypes.data))


def build_encoder(game: Game) -> Encoder:
    first, geometry = third.build_encoder(game), _Geometry.zeros()
    for name in Geometry.dtype.names or ():
        geometry[name] = first.geometry[name]
    geometry["appraiser"] = shipped_appraiser().ctypes.data
    geometry["plan_on"] = kernel_address(plan_on)
    heuristic = prepare_memory(geometry["heuristic"][0].view(HeuristicMemory.dtype), game)
    heuristic["whim"] = 0
    return first._replace(
        kernel=encode,
        geometry=geometry,
        summary_size=first.summary_size + _SUMMARY,
        row_size=first.row_size + _ROW,
        extends=(first.kernel, *first.extends),
    )
