"""Building toward the goal, buying on the side, and trading with the bank."""

import numpy as np

from cheops_env.actions import Verb
from cheops_env.components import KINDS, Item, Kind
from cheops_env.rules.hands import resource_count
from cheops_env.rules.harbours import HARBOUR_TOLL, rate, trade_parts
from cheops_env.state import Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.goals import Hand, merit, whole_trades
from pharaoh_agents.cheops.heuristic.memory import HeuristicMemory, Plan
from pharaoh_agents.cheops.wins import NO_ACTION
from pharaoh_gym.engine import Choices, is_allowed
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import scratch

_VERB_OF_ITEM = tuple(
    map(int, [Verb.SETTLE, Verb.CITY, Verb.ROAD, Verb.SHIP, Verb.BLOCK, Verb.BUY])
)


@kernel
def if_legal(tables: Tables, legal: Choices, verb: int, index: int) -> int:
    """The action of `verb` at `index`, or `NO_ACTION` if it is not legal."""
    action = tables.first_action[verb] + index
    return action if is_allowed(legal, action) else NO_ACTION


@inline
def is_piece(item: int) -> bool:
    """Whether an `Item` is a road or a ship."""
    return item == Item.ROAD or item == Item.SHIP


@kernel
def next_step(tables: Tables, legal: Choices, plan: Plan, goal: int) -> int:
    """The action that builds the next thing for a goal, or `NO_ACTION` if none is legal."""
    item, place = plan.item[goal], plan.place[goal]
    action = if_legal(tables, legal, _VERB_OF_ITEM[item], place)
    if action == NO_ACTION and is_piece(item):
        return if_legal(tables, legal, Verb.SHIP if item == Item.ROAD else Verb.ROAD, place)
    if action == NO_ACTION and item == Item.BLOCK:
        weakest = np.inf  # The toll goes to the host who is furthest behind.
        for steps in range(1, tables.players):
            standing = plan.standing[tables.seats_from[plan.seat, steps]]
            if standing < weakest and if_legal(tables, legal, Verb.BLOCK, steps) != NO_ACTION:
                weakest, action = standing, tables.first_action[Verb.BLOCK] + steps
    return action


@inline
def fears_seven(game: Position, tables: Tables) -> bool:
    """Whether a 7 would make the seat to move discard (C16)."""
    return resource_count(game, game.to_move) > tables.discard_limit


@kernel
def side_purchase(
    game: Position,
    tables: Tables,
    legal: Choices,
    memory: HeuristicMemory,
    plan: Plan,
    hand: Hand,
    goal: int,
) -> int:
    """A step toward another goal that is worth more than what it sets the chosen one back."""
    best, chosen, after = 0.0, NO_ACTION, scratch(Hand)
    focus = memory.focus / (2 + memory.panic) if fears_seven(game, tables) else memory.focus
    for other in range(plan.goals):
        item, is_affordable = plan.item[other], True
        for kind in range(KINDS):
            after.cards[kind] = hand.cards[kind] - tables.costs[item, kind]
            is_affordable &= after.cards[kind] >= 0
        # Pieces along two routes at once would reach neither site.
        if not is_affordable or (is_piece(item) and is_piece(plan.item[goal])):
            continue
        delay = merit(memory, plan, hand, goal) / merit(memory, plan, after, goal) - 1
        gain = plan.worth[other] / plan.steps[other] - focus * delay * plan.worth[goal]
        action = next_step(tables, legal, plan, other)
        if gain > best and action != NO_ACTION:
            best, chosen = gain, action
    return chosen


@inline
def _step_cost(tables: Tables, plan: Plan, goal: int, kind: int) -> float:
    if plan.item[goal] == Item.BLOCK:  # Its goal's cost includes any toll.
        return plan.cost[goal, kind] / plan.steps[goal]
    return float(tables.costs[plan.item[goal], kind])


@kernel
def bank_trade(
    game: Position, tables: Tables, legal: Choices, plan: Plan, hand: Hand, goal: int
) -> int:
    """Sell what the goal can spare: if that pays for its next step, or else to escape a 7."""
    missing = trades = 0.0
    for kind in range(KINDS):
        missing += max(_step_cost(tables, plan, goal, kind) - hand.cards[kind], 0.0)
        trades += whole_trades(plan, kind, max(hand.cards[kind] - plan.cost[goal, kind], 0.0))
    best, chosen = -np.inf, NO_ACTION
    for action in legal.actions[: legal.count]:
        if tables.verb[action] != Verb.TRADE:
            continue
        steps, give, get = trade_parts(tables.index[action])
        price = rate(game, tables, plan.seat, tables.seats_from[plan.seat, steps], give)
        spare = hand.cards[give] - plan.cost[goal, give]
        toll = HARBOUR_TOLL if steps else 0
        spare_gold = hand.cards[Kind.GOLD] - plan.cost[goal, Kind.GOLD]
        if spare < price or hand.cards[get] >= plan.cost[goal, get]:
            continue
        if toll and spare_gold < toll + price * (give == Kind.GOLD):
            continue
        is_for_step = hand.cards[get] < _step_cost(tables, plan, goal, get)
        sales = trades - whole_trades(plan, give, spare) + spare // price
        completes_step = is_for_step and sales >= missing
        if completes_step or (fears_seven(game, tables) and give != Kind.GOLD):
            outlay = price * plan.price[give] + toll * plan.price[Kind.GOLD]
            gain = 100 * completes_step - plan.income[get] - outlay
            if gain > best:
                best, chosen = gain, action
    return chosen
