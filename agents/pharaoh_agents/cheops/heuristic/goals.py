"""A plan's goals: how one is added, and which of them a hand is best saved for."""

import numpy as np

from cheops_env.components import KINDS, RESOURCES
from cheops_env.state import Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.memory import PIPS, HeuristicMemory, Plan
from pharaoh_gym.engine import fill
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field

NO_GOAL = -1
_TINY = 1e-6


class Hand(Struct):
    """A hand that the seat has or might have."""

    cards: Array = field(np.float64, KINDS)


@inline
def pick_up(game: Position, hand: Hand) -> None:
    """Fill `hand` with the cards of the seat to move."""
    for kind in range(KINDS):
        hand.cards[kind] = game.hands[game.to_move, kind]


@inline
def add_goal(plan: Plan, worth: float, item: int, place: int) -> None:
    """Add a goal that starts with `item` at `place`. `add_cost` then says all that it takes."""
    goal = plan.goals
    plan.worth[goal], plan.item[goal], plan.place[goal], plan.steps[goal] = worth, item, place, 0
    fill(plan.cost[goal], 0)
    plan.goals += 1


@kernel
def add_cost(tables: Tables, plan: Plan, item: int, count: int) -> None:
    """Add `count` of an `Item` to what the newest goal takes."""
    plan.steps[plan.goals - 1] += count
    for kind in range(KINDS):
        plan.cost[plan.goals - 1, kind] += count * tables.costs[item, kind]


@inline
def weigh_efforts(memory: HeuristicMemory, plan: Plan) -> None:
    """Cards in hand are not free: they would have served the next goal."""
    income = 1.0
    for kind in range(KINDS):
        income += plan.income[kind] * plan.price[kind]
    for goal in range(plan.goals):
        cost = 0.0
        for kind in range(KINDS):
            cost += plan.cost[goal, kind] * plan.price[kind]
        plan.effort[goal] = memory.patience + memory.thrift * cost * PIPS / income


@inline
def whole_trades(plan: Plan, kind: int, cards: float) -> float:
    """How many cards the bank gives for `cards` of a kind."""
    return np.floor(cards * plan.exchange[kind] + _TINY)


@kernel
def wait_for(memory: HeuristicMemory, plan: Plan, hand: Hand, goal: int) -> float:
    """The rolls until income, and selling the rest to the bank, pay for a goal."""
    held = missing = trades = sales = pace = 0.0
    for kind in range(KINDS):
        spare = hand.cards[kind] - plan.cost[goal, kind]
        held += hand.cards[kind] * (kind < RESOURCES)
        missing += max(-spare, 0.0)
        trades += whole_trades(plan, kind, max(spare, 0.0))
        sales += max(spare, 0.0) * plan.exchange[kind]
        pace += plan.income[kind] * (1.0 if spare < 0 else plan.exchange[kind])
    if trades >= missing:
        return missing * memory.missing_card
    # Two steps of Newton's method: income slows as each missing kind turns into surplus.
    time, balance, later_pace = max(missing - sales, 0.0) / (pace + _TINY), 0.0, _TINY
    for kind in range(KINDS):
        spare = hand.cards[kind] - plan.cost[goal, kind] + time * plan.income[kind]
        counts_for = 1.0 if spare < 0 else plan.exchange[kind]
        balance += spare * counts_for
        later_pace += plan.income[kind] * counts_for
    time += max(-balance, 0.0) / later_pace
    next_turn = memory.next_turn + memory.hoarding * (held > plan.discard_limit)
    return next_turn + PIPS * time + (2 * missing - trades) * memory.missing_card


@inline
def merit(memory: HeuristicMemory, plan: Plan, hand: Hand, goal: int) -> float:
    """A goal's worth for each roll that it takes, and less if the game may end first."""
    wait = wait_for(memory, plan, hand, goal)
    lateness = 1 + memory.haste * wait / plan.rolls_left
    return plan.worth[goal] / ((plan.effort[goal] + wait) * lateness)


@kernel
def best_goal(memory: HeuristicMemory, plan: Plan, hand: Hand) -> tuple[int, float]:
    """The goal with the most merit, or `NO_GOAL`, and that merit, which is above 0."""
    chosen, best = NO_GOAL, _TINY
    for goal in range(plan.goals):
        if plan.worth[goal] > best * plan.effort[goal]:
            found = merit(memory, plan, hand, goal)
            if found > best:
                chosen, best = goal, found
    return chosen, best


@inline
def card_worth(memory: HeuristicMemory, plan: Plan, kind: int, count: float) -> float:
    """What `count` cards of a kind are worth, whatever the goal. The bank sets the floor."""
    return count * (plan.price[kind] / (1 + memory.glut * count) + plan.exchange[kind])


@kernel
def hand_worth(memory: HeuristicMemory, plan: Plan, hand: Hand) -> float:
    """In average cards. Only the difference between two hands means anything."""
    worth = memory.progress * np.log(best_goal(memory, plan, hand)[1])
    for kind in range(KINDS):
        worth += card_worth(memory, plan, kind, hand.cards[kind])
    return worth
