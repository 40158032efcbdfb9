"""What a founding move is worth once every seat has founded.

A first settlement is good or bad by what is left for the second, and by what it leaves the others.
So the heuristic founds the rest, for every seat, and the appraiser judges the result.
"""

from cheops_env.components import Item
from cheops_env.rules import turn
from cheops_env.rules.founding import count_founded, founder, newest_settlement
from cheops_env.rules.shuffling import copy_position, position_in
from cheops_env.state import NOWHERE, Phase, Position, PositionRoom
from cheops_env.tables import Tables
from pharaoh_agents.catan.foresight.appraisal import appraise
from pharaoh_agents.catan.foresight.planning import UNKNOWN, Planner, Worths, as_appraisal
from pharaoh_agents.cheops.heuristic.economy import assess
from pharaoh_agents.cheops.heuristic.founding import choose_piece, choose_settlement
from pharaoh_agents.cheops.heuristic.memory import HeuristicMemory, Plan
from pharaoh_gym.engine import BY_CHANCE, Choices
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, copy_struct, scratch

_PLAYED_OUT = 8
"""How many of a decision's moves: the best, by the position just after each."""


@inline
def _own_place(game: Position, tables: Tables) -> int:
    """The observer's seat in the real game, which the settlements so far tell."""
    before = count_founded(game, tables) - (game.phase != Phase.FOUND_SETTLEMENT)
    return founder(tables.players, before)


@inline
def can_go_on(game: Position) -> bool:
    """Whether the founding is under way. A damaged observation may leave it no next move."""
    if game.phase == Phase.FOUND_SETTLEMENT:
        return bool(game.supply[game.active, Item.SETTLEMENT] > 0)
    has_road = game.supply[game.active, Item.ROAD] > 0
    return game.phase == Phase.FOUND_PIECE and has_road and newest_settlement(game) != NOWHERE


@kernel
def _worth_when_founded(
    game: Position, tables: Tables, action: int, planner: Planner, heuristic: HeuristicMemory
) -> float:
    world, legal, plan = position_in(scratch(PositionRoom)), scratch(Choices), scratch(Plan)
    place, players = _own_place(game, tables), tables.players
    copy_position(world, game, tables)
    while True:
        turn.play(world, tables, action, BY_CHANCE)
        if world.phase == Phase.FOUND_SETTLEMENT:  # The rules count from the first founder.
            world.active = world.to_move = (world.active + players - place) % players
        legal.count = 0
        if can_go_on(world):
            turn.list_legal(world, tables, legal)
        if legal.count == 0:
            break
        assess(world, tables, heuristic, plan)
        if world.phase == Phase.FOUND_SETTLEMENT:
            action = choose_settlement(world, tables, legal, heuristic, plan)
        else:
            action = choose_piece(world, tables, legal, heuristic, plan)
    # No card is hidden yet, and the game begins as if the last seat's turn had just ended.
    appraise(world, tables, players - 1 - place, as_appraisal(planner))
    return float(planner.chances[0])


@kernel
def play_out_founding(
    game: Position,
    tables: Tables,
    legal: Choices,
    planner: Planner,
    style: HeuristicMemory,
    worths: Array,
) -> float:
    """Improve the `worths` that `weigh_moves` gave, and return the best.

    A move that is not played out counts for no more than the worst that is.
    """
    heuristic, found = scratch(HeuristicMemory), scratch(Worths).values
    copy_struct(heuristic, style)
    found[: legal.count] = UNKNOWN
    best, worst = UNKNOWN, 1.0
    for _ in range(min(_PLAYED_OUT, legal.count)):
        chosen = -1
        for index in range(legal.count):
            if found[index] == UNKNOWN and (chosen < 0 or worths[index] > worths[chosen]):
                chosen = index
        found[chosen] = _worth_when_founded(game, tables, legal.actions[chosen], planner, heuristic)
        best, worst = max(best, found[chosen]), min(worst, found[chosen])
    for index in range(legal.count):
        worths[index] = min(worths[index], worst) if found[index] == UNKNOWN else found[index]
    return best
