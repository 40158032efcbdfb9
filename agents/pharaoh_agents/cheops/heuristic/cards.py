"""When to play a development card, and which resource to take or to discard."""

import numpy as np

from cheops_env.actions import Verb
from cheops_env.components import RESOURCES, Card
from cheops_env.rules.cards import can_play
from cheops_env.state import Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.goals import NO_GOAL, Hand, hand_worth, merit
from pharaoh_agents.cheops.heuristic.memory import HeuristicMemory, Plan
from pharaoh_agents.cheops.heuristic.spending import if_legal, is_piece
from pharaoh_agents.cheops.wins import NO_ACTION
from pharaoh_gym.engine import Choices
from pharaoh_gym.native.kernels import inline, kernel


@kernel
def best_route(memory: HeuristicMemory, plan: Plan, hand: Hand) -> int:
    """The best of the goals that start with a piece, or `NO_GOAL`."""
    best, chosen = 0.0, NO_GOAL
    for goal in range(plan.goals):
        found = merit(memory, plan, hand, goal) if is_piece(plan.item[goal]) else 0.0
        if found > best:
            best, chosen = found, goal
    return chosen


@inline
def _monopoly(game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan) -> int:
    """Name the richest haul by the count of the cards. The later it gets, the less will do."""
    best, chosen = memory.monopoly_haul * plan.youth + memory.late_haul, NO_ACTION
    for resource in range(RESOURCES):
        haul = 0.0
        for steps in range(1, tables.players):
            haul += game.known[tables.seats_from[plan.seat, steps], resource] * plan.price[resource]
        if haul > best:
            best, chosen = haul, tables.first_action[Verb.MONOPOLY] + resource
    return chosen


@kernel
def play_card(
    game: Position, tables: Tables, legal: Choices, memory: HeuristicMemory, plan: Plan, hand: Hand
) -> int:
    """After the roll: the card that does most now, or `NO_ACTION`."""
    action = NO_ACTION
    if can_play(game, Card.MONOPOLY):
        action = _monopoly(game, tables, memory, plan)
    if action == NO_ACTION and can_play(game, Card.PLENTY):
        action = if_legal(tables, legal, Verb.PLENTY, 0)
    if action == NO_ACTION and can_play(game, Card.ROADS) and best_route(memory, plan, hand) >= 0:
        action = if_legal(tables, legal, Verb.ROADS, 0)
    if action == NO_ACTION and can_play(game, Card.KNIGHT):
        action = tables.first_action[Verb.KNIGHT]
    return action


@kernel
def choose_resource(
    tables: Tables, legal: Choices, memory: HeuristicMemory, plan: Plan, hand: Hand, change: int
) -> int:
    """The resource that leaves the best hand, if `change` is added to its count."""
    best, chosen = -np.inf, legal.actions[0]
    for action in legal.actions[: legal.count]:
        hand.cards[tables.index[action]] += change
        worth = hand_worth(memory, plan, hand)
        hand.cards[tables.index[action]] -= change
        if worth > best:
            best, chosen = worth, action
    return chosen
