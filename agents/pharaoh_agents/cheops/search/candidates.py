"""The moves that are worth a search: the heuristic's own, and its likely rivals."""

from cheops_env.actions import Verb
from cheops_env.state import Phase, Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.decisions import decide, decide_next
from pharaoh_agents.cheops.heuristic.goals import Hand, pick_up
from pharaoh_agents.cheops.heuristic.memory import HeuristicMemory, Plan
from pharaoh_agents.cheops.heuristic.planning import plan_address
from pharaoh_agents.cheops.heuristic.spending import bank_trade, next_step
from pharaoh_agents.cheops.search.elimination import (
    Candidates,
    SearchMemory,
    as_heuristic,
    best_candidate,
    nominate,
)
from pharaoh_agents.cheops.wins import NO_ACTION, winning_action
from pharaoh_gym.engine import Choices, allow_if
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import copy_struct, scratch, struct_at

HEAD_START = 0.15
"""How many worlds a rival must win by, to displace the heuristic's move."""
CORNERS_TRIED, OTHERS_TRIED = 10, 4
FOUNDING_SCALE, FOUNDING_REACH = 8, 4
"""Founding shapes the whole game, so it gets a multiple of the budget and of the rounds."""


@kernel
def choose(game: Position, tables: Tables, legal: Choices, memory: SearchMemory) -> int:
    """The policy of `search`: a win in one, or else the best candidate."""
    win = winning_action(game, tables, legal)
    if win != NO_ACTION:
        return win
    candidates = scratch(Candidates)
    list_candidates(game, tables, legal, as_heuristic(memory), candidates)
    scale = FOUNDING_SCALE if game.phase == Phase.FOUND_SETTLEMENT else 1
    reach = FOUNDING_REACH if game.phase <= Phase.FOUND_PIECE else 1
    return best_candidate(
        game, tables, candidates, memory, scale * memory.nodes, reach * memory.turns
    )


@kernel
def list_candidates(
    game: Position, tables: Tables, legal: Choices, memory: HeuristicMemory, out: Candidates
) -> None:
    """Fill `out` with the heuristic's move, which gets a head start, and its rivals."""
    favourite, phase = decide(game, tables, legal, memory), game.phase
    out.count = 0
    nominate(out, favourite, HEAD_START)
    # An offer costs nothing, and the rest of the turn is searched once it is settled.
    if phase == Phase.DRAFT or tables.verb[favourite] == Verb.GIVE:
        return
    if phase == Phase.MAIN:
        _list_purchases(game, tables, legal, memory, out)
    elif phase == Phase.ROLL or phase == Phase.ANSWER or phase == Phase.DEAL:
        for action in legal.actions[: legal.count]:
            if tables.verb[action] != Verb.COUNTER:  # Unless it is the favourite, it has no terms.
                nominate(out, action, 0.0)
    else:
        wanted = CORNERS_TRIED if phase == Phase.FOUND_SETTLEMENT else OTHERS_TRIED
        _list_runners_up(game, tables, legal, memory, out, min(wanted, legal.count))


@inline
def _list_purchases(
    game: Position, tables: Tables, legal: Choices, memory: HeuristicMemory, out: Candidates
) -> None:
    """Every move but the many trades and pieces, and of those the ones that serve some goal."""
    plan, hand = struct_at(Plan, plan_address(game, tables, memory)), scratch(Hand)
    pick_up(game, hand)
    for action in legal.actions[: legal.count]:
        verb = tables.verb[action]
        if verb <= Verb.BLOCK or verb == Verb.SETTLE or verb == Verb.CITY:
            nominate(out, action, 0.0)
    for goal in range(plan.goals):
        step = next_step(tables, legal, plan, goal)
        if step == NO_ACTION:
            step = bank_trade(game, tables, legal, plan, hand, goal)
        nominate(out, step, 0.0)


@inline
def _list_runners_up(
    game: Position,
    tables: Tables,
    legal: Choices,
    memory: HeuristicMemory,
    out: Candidates,
    count: int,
) -> None:
    """Ask the heuristic again and again, each time without the move that it last chose."""
    rest = scratch(Choices)
    copy_struct(rest, legal)
    for _ in range(count - 1):
        before, rest.count = rest.count, 0
        for action in rest.actions[:before]:
            allow_if(rest, action, action != out.actions[out.count - 1])
        nominate(out, decide_next(game, tables, rest, memory), 0.0)
