"""The heuristic's policy: which of its judgements each phase calls on.

It reads only what the seat to move may know, so a rollout can ask it with nothing concealed.
"""

from cheops_env.actions import Verb
from cheops_env.rules.offers import cards_offered, is_countering
from cheops_env.state import WANT, Phase, Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic import (
    answering,
    bargaining,
    cards,
    founding,
    robbing,
    spending,
)
from pharaoh_agents.cheops.heuristic.economy import assess
from pharaoh_agents.cheops.heuristic.goals import NO_GOAL, Hand, best_goal, pick_up
from pharaoh_agents.cheops.heuristic.memory import HeuristicMemory, Plan
from pharaoh_agents.cheops.heuristic.planning import forget_plan_unless_same, plan_address
from pharaoh_agents.cheops.wins import NO_ACTION, winning_action
from pharaoh_gym.engine import Choices
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import scratch, struct_at


@kernel
def decide(game: Position, tables: Tables, legal: Choices, memory: HeuristicMemory) -> int:
    """The action for any position."""
    forget_plan_unless_same(game, tables, memory)
    return decide_next(game, tables, legal, memory)


@kernel
def decide_next(game: Position, tables: Tables, legal: Choices, memory: HeuristicMemory) -> int:
    """As `decide`, later in the same game. It is faster, because it keeps the plans that hold."""
    phase = game.phase
    if phase == Phase.ROLL or phase == Phase.MAIN or phase == Phase.FREE_PIECE:
        win = winning_action(game, tables, legal)
        if win != NO_ACTION:
            return win
    if phase == Phase.ROLL:
        knight = spending.if_legal(tables, legal, Verb.KNIGHT, 0)
        is_urgent = knight != NO_ACTION and robbing.is_blocked(game, tables)
        return knight if is_urgent else tables.first_action[Verb.ROLL]
    if phase == Phase.DRAFT and not is_countering(game) and cards_offered(game, WANT):
        return tables.first_action[Verb.OFFER]
    if phase == Phase.ANSWER and not answering.is_worth_a_thought(game, tables, memory):
        return tables.first_action[Verb.REJECT]
    if phase == Phase.ROBBER or phase == Phase.STEAL:
        return _rob(game, tables, legal, memory)
    return _follow_plan(game, tables, legal, memory)


@inline
def _rob(game: Position, tables: Tables, legal: Choices, memory: HeuristicMemory) -> int:
    """These choices need no goals, which are the dear part of a plan."""
    plan = scratch(Plan)
    assess(game, tables, memory, plan)
    if game.phase == Phase.ROBBER:
        return robbing.choose_hex(game, tables, legal, memory, plan)
    return robbing.choose_victim(game, tables, legal, memory, plan)


@inline
def _follow_plan(game: Position, tables: Tables, legal: Choices, memory: HeuristicMemory) -> int:
    plan, hand = struct_at(Plan, plan_address(game, tables, memory)), scratch(Hand)
    pick_up(game, hand)
    phase = game.phase
    if phase == Phase.MAIN:
        return _take_turn(game, tables, legal, memory, plan, hand)
    if phase == Phase.DRAFT and is_countering(game):
        return answering.draft_counter(game, tables, memory, plan, hand)
    if phase == Phase.DRAFT:
        return bargaining.draft(game, tables, legal, memory, plan, hand)
    if phase == Phase.ANSWER:
        return answering.answer(game, tables, memory, plan, hand)
    if phase == Phase.DEAL:
        return answering.choose_partner(game, tables, legal, memory, plan, hand)
    if phase == Phase.DISCARD:
        return cards.choose_resource(tables, legal, memory, plan, hand, -1)
    if phase == Phase.PLENTY:
        return cards.choose_resource(tables, legal, memory, plan, hand, 1)
    if phase == Phase.FOUND_SETTLEMENT:
        return founding.choose_settlement(game, tables, legal, memory, plan)
    return _place_free_piece(game, tables, legal, memory, plan, hand)


@inline
def _take_turn(
    game: Position, tables: Tables, legal: Choices, memory: HeuristicMemory, plan: Plan, hand: Hand
) -> int:
    action = cards.play_card(game, tables, legal, memory, plan, hand)
    goal = best_goal(memory, plan, hand)[0]
    if goal != NO_GOAL:
        if action == NO_ACTION:
            action = spending.next_step(tables, legal, plan, goal)
        if action == NO_ACTION:
            action = bargaining.open_offer(game, tables, legal, memory, plan, hand, goal)
        if action == NO_ACTION:
            action = spending.bank_trade(game, tables, legal, plan, hand, goal)
        if action == NO_ACTION:
            action = spending.side_purchase(game, tables, legal, memory, plan, hand, goal)
    return tables.first_action[Verb.END] if action == NO_ACTION else action


@inline
def _place_free_piece(
    game: Position, tables: Tables, legal: Choices, memory: HeuristicMemory, plan: Plan, hand: Hand
) -> int:
    route = cards.best_route(memory, plan, hand)
    action = NO_ACTION if route == NO_GOAL else spending.next_step(tables, legal, plan, route)
    return (
        founding.choose_piece(game, tables, legal, memory, plan) if action == NO_ACTION else action
    )
