"""Games from which the appraiser learns.

The heuristic plays most turns, as it is cheap. After each turn, the mover's view is a sample. Some
turns are also played in other ways, and each way is followed for a round with the same dice. Such
*twins* show what a choice is worth, with little of the luck.
"""

from enum import IntEnum

import numpy as np

from cheops_env.actions import Verb
from cheops_env.rules import hidden, turn
from cheops_env.rules.shuffling import copy_position, position_in
from cheops_env.state import Phase, Position, PositionRoom
from cheops_env.tables import Tables
from pharaoh_agents.catan.foresight.appraisal import FEATURES, appraise, begin_appraisals
from pharaoh_agents.catan.foresight.keys import position_key
from pharaoh_agents.catan.foresight.luck import LUCKS, play_noting_luck
from pharaoh_agents.catan.foresight.planning import (
    Planner,
    Worths,
    as_appraisal,
    begin_plans,
    is_planned,
    plan_on,
    weigh_moves,
)
from pharaoh_agents.cheops.heuristic.agent import prepare_memory
from pharaoh_agents.cheops.heuristic.decisions import decide, decide_next
from pharaoh_agents.cheops.heuristic.memory import HeuristicMemory
from pharaoh_agents.cheops.heuristic.planning import forget_plans
from pharaoh_agents.networks.ppo import gumbel
from pharaoh_gym import Game, engine
from pharaoh_gym.engine import MAX_SEATS, PLAYING, Choices, fill
from pharaoh_gym.native import bits, chance
from pharaoh_gym.native.kernels import entry, inline, kernel, kernel_address
from pharaoh_gym.native.structs import (
    Array,
    Struct,
    address_of,
    array_at,
    copy_struct,
    field,
    scratch,
    struct_at,
)


class Way(IntEnum):
    """How a turn is played."""

    SCRIPTED = 0
    PLANNED = 1
    SLIPPED = 2  # Scripted, but for one random move.


_PLANNED_FOUNDINGS, _PLANNED_TURNS, _SLIPPED_TURNS = 0.4, 0.25, 0.04
_TWINNED_TURNS, _TWINS = 0.7, 3
_SLIPS, _EARLY_ENDS = 0.6, 0.2
"""The chance that a choice is its turn's slip, and that a slip ends the turn."""
_NOISE = 0.004
"""What a planned move's worth may be off by, in standard deviations of the result."""
_LAMBDA = 0.5
_MOST_OF_A_GAME = 1500
"""A game is cut off once it has given this many samples."""


class Sample(Struct):
    features: Array = field(np.uint16, MAX_SEATS, FEATURES)  # In bfloat16.
    target: Array = field(np.float32, MAX_SEATS)
    luck: Array = field(np.float32, MAX_SEATS, LUCKS)  # What went into the target.
    chances: Array = field(np.float32, MAX_SEATS)
    players: int = field(np.int32)
    seat: int = field(np.int32)
    is_twin: int = field(np.int32)
    first_twin: int = field(np.int32)  # How many samples back it is.


class _Kit(Struct):
    """What the games are played with."""

    planner: int = field(np.int64)  # This and `heuristic` are addresses.
    heuristic: int = field(np.int64)
    stream: Array = field(np.int64, 1)
    luck: Array = field(np.float32, MAX_SEATS, LUCKS)  # Of the game so far.


class _Keys(Struct):
    values: Array = field(np.int64, _TWINS + 1)


@inline
def _conceal_into(seen: Position, game: Position, tables: Tables, seat: int) -> Position:
    copy_position(seen, game, tables)
    hidden.conceal(seen, tables, seat)
    return seen


@kernel
def _plan(game: Position, tables: Tables, legal: Choices, kit: _Kit) -> int:
    seen = _conceal_into(position_in(scratch(PositionRoom)), game, tables, game.to_move)
    worths, chosen = scratch(Worths).values, 0
    best = weigh_moves(seen, tables, legal, struct_at(Planner, kit.planner), worths)
    noise = _NOISE * np.sqrt(max(best * (1 - best), 0)) * (1 + (game.phase <= Phase.FOUND_PIECE))
    for index in range(legal.count):
        worths[index] += noise * gumbel(kit.stream)
        chosen = index if worths[index] > worths[chosen] else chosen
    return legal.actions[chosen]


@kernel
def _play_turn(game: Position, tables: Tables, way: int, seed: int, kit: _Kit, luck: Array) -> None:
    """In the founding, a move counts as a turn. Twins share their cards' luck through `seed`."""
    memory, legal = struct_at(HeuristicMemory, kit.heuristic), scratch(Choices)
    seat, is_founding = game.active, game.phase <= Phase.FOUND_PIECE
    game.card_stream[0] = chance.derive(seed, 2 * game.turns)
    memory.stream[0] = chance.derive(seed, 2 * game.turns + 1)
    if way == Way.PLANNED:
        begin_plans(struct_at(Planner, kit.planner), seat)
    while game.status == PLAYING:
        legal.count = 0
        turn.list_legal(game, tables, legal)
        is_free = game.to_move == seat and is_planned(game)
        may_slip = is_free and way == Way.SLIPPED and game.phase != Phase.FOUND_SETTLEMENT
        if legal.count == 1:
            action = legal.actions[0]
        elif may_slip and chance.uniform(kit.stream) < _SLIPS:
            stops = game.phase == Phase.MAIN and chance.uniform(kit.stream) < _EARLY_ENDS
            action = legal.actions[0] if stops else engine.random_choice(legal, kit.stream)
            way = Way.SCRIPTED.value
        else:
            action = decide_next(game, tables, legal, memory)
            if is_free and way == Way.PLANNED and tables.verb[action] != Verb.KNIGHT:
                action = _plan(game, tables, legal, kit)
        play_noting_luck(game, tables, action, luck)
        if is_founding or tables.verb[action] == Verb.END:
            return


@kernel
def _write_chances(game: Position, tables: Tables, seat: int, kit: _Kit, out: Array) -> None:
    planner, winners = struct_at(Planner, kit.planner), game.winners or (1 << tables.players) - 1
    if game.status == PLAYING:
        seen = _conceal_into(position_in(scratch(PositionRoom)), game, tables, seat)
        appraise(seen, tables, seat, as_appraisal(planner))
    for other in range(MAX_SEATS):
        won = (winners >> other & 1) / bits.count(winners)
        out[other] = planner.chances[other] if game.status == PLAYING else won


@kernel
def _record(game: Position, tables: Tables, seat: int, kit: _Kit, out: Sample) -> None:
    _write_chances(game, tables, seat, kit, out.chances)
    out.players, out.seat, out.is_twin, out.first_twin = tables.players, seat, False, 0
    for other in range(MAX_SEATS):
        features = struct_at(Planner, kit.planner).features[other]
        words, halves = array_at(np.uint32, features.ctypes.data, FEATURES), out.features[other]
        for index in range(FEATURES):
            halves[index] = (words[index] + np.uint32(2**15)) >> np.uint32(16)
        for index in range(LUCKS):
            out.luck[other, index] = kit.luck[other, index]


@kernel
def _follow_twin(world: Position, tables: Tables, seed: int, kit: _Kit, out: Sample) -> None:
    world.dice_stream[0], out.is_twin = seed, True
    forget_plans(struct_at(HeuristicMemory, kit.heuristic))
    for seat in range(MAX_SEATS):
        fill(out.luck[seat], 0)
    for _ in range(tables.players):
        _play_turn(world, tables, Way.SCRIPTED.value, seed, kit, out.luck)
    _write_chances(world, tables, out.seat, kit, out.target)


@kernel
def _add_twins(
    start: Position, game: Position, tables: Tables, way: int, seed: int, kit: _Kit, out: Array
) -> int:
    """Play the turn from `start` to `game` in other ways. `out` begins with `game`'s sample."""
    world, keys, unused = position_in(scratch(PositionRoom)), scratch(_Keys).values, scratch(_Kit)
    keys[0], count, later = position_key(game), 1, chance.draw(kit.stream)
    for number in range(_TWINS):
        copy_position(world, start, tables)
        forget_plans(struct_at(HeuristicMemory, kit.heuristic))
        other = Way.SCRIPTED if number == 0 and way != Way.SCRIPTED else Way.SLIPPED
        _play_turn(world, tables, other.value, seed, kit, unused.luck)
        keys[count], is_new = position_key(world), world.status == PLAYING
        for earlier in keys[:count]:
            is_new &= earlier != keys[count]
        if is_new:
            count += 1
            _record(world, tables, start.active, kit, out[count])
            _follow_twin(world, tables, later, kit, out[count])
            out[count].first_twin = count - 1
        elif number == 0 and way == Way.SCRIPTED:  # It likely had no choice.
            break
    if count > 1:
        copy_position(world, game, tables)
        copy_struct(out[1], out[0])
        _follow_twin(world, tables, later, kit, out[1])
    forget_plans(struct_at(HeuristicMemory, kit.heuristic))
    return count * (count > 1)


@kernel
def _write_targets(game: Position, tables: Tables, kit: _Kit, samples: Array) -> None:
    """TD(lambda) along each seat's own samples. Their `luck` is the game's running total so far."""
    later, total = scratch(Sample), scratch(_Kit).luck
    for seat in range(tables.players):
        _write_chances(game, tables, seat, kit, later.target)
        for other in range(MAX_SEATS):
            for cause in range(LUCKS):
                total[other, cause], later.luck[other, cause] = kit.luck[other, cause], 0
        for index in range(len(samples) - 1, -1, -1):
            sample = samples[index]
            for other in range(MAX_SEATS if sample.seat == seat and not sample.is_twin else 0):
                sample.target[other] = later.target[other]
                later.target[other] += (1 - _LAMBDA) * (sample.chances[other] - later.target[other])
                for cause in range(LUCKS):
                    so_far = sample.luck[other, cause]
                    luck = total[other, cause] - so_far + later.luck[other, cause]
                    sample.luck[other, cause], later.luck[other, cause] = luck, _LAMBDA * luck
                    total[other, cause] = so_far


@kernel
def _play_game(game: Position, tables: Tables, kit: _Kit, out: Array) -> int:
    start, count, seed = position_in(scratch(PositionRoom)), 0, chance.draw(kit.stream)
    for seat in range(MAX_SEATS):
        fill(kit.luck[seat], 0)
    while count + _TWINS + 2 <= len(out):
        copy_position(start, game, tables)
        is_founding, drawn = game.phase <= Phase.FOUND_PIECE, chance.uniform(kit.stream)
        way = Way.SLIPPED.value * (drawn > 1 - _SLIPPED_TURNS)
        way += Way.PLANNED.value * (drawn < (_PLANNED_FOUNDINGS if is_founding else _PLANNED_TURNS))
        _play_turn(game, tables, way, seed, kit, kit.luck)
        if game.status != PLAYING:
            break
        _record(game, tables, start.active, kit, out[count])
        is_twinned = way == Way.PLANNED or chance.uniform(kit.stream) < _TWINNED_TURNS
        if is_twinned and not is_founding:
            count += _add_twins(start, game, tables, way, seed, kit, out[count:])
        count += 1
    _write_targets(game, tables, kit, out[:count])
    return count


@entry
def _practise(engines: Array, kits: Array, weights: int, out: Array) -> int:
    rules, kit, count = engines[0], kits[0], 0
    tables, game = struct_at(Tables, rules.tables), position_in(scratch(PositionRoom))
    memory, legal = struct_at(HeuristicMemory, kit.heuristic), scratch(Choices)
    while count + _MOST_OF_A_GAME <= len(out):
        raw = array_at(np.uint8, address_of(game), rules.position_size)
        engine.start(rules, raw, chance.draw(kit.stream))
        begin_appraisals(game, tables, weights, as_appraisal(struct_at(Planner, kit.planner)))
        legal.count = 0
        turn.list_legal(game, tables, legal)
        decide(game, tables, legal, memory)  # So that it studies the new board.
        forget_plans(memory)
        count += _play_game(game, tables, kit, out[count:][:_MOST_OF_A_GAME])
    return count


def practise(game: Game, appraiser: Array, seed: int, out: Array) -> Array:
    """Play whole games of Catan without trade between players, until `out` is nearly full.

    Args:
        game: The game, with `max_offers=0`.
        appraiser: An array of one `Appraiser`.
        seed: Fixes the games.
        out: Room for some thousands of `Sample`.

    Returns:
        The part of `out` that was filled.
    """
    planner, kit = Planner.zeros(), _Kit.zeros()
    memory = prepare_memory(HeuristicMemory.zeros(), game)
    planner["plan_on"], kit["stream"] = kernel_address(plan_on), seed
    kit["planner"], kit["heuristic"] = planner.ctypes.data, memory.ctypes.data
    return out[: _practise(game.engine, kit, appraiser.ctypes.data, out)]
