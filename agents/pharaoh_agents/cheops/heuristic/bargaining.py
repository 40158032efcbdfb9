"""Making offers to the other players."""

import numpy as np

from cheops_env.actions import Verb
from cheops_env.board import NONE
from cheops_env.components import KINDS
from cheops_env.rules.offers import cards_offered
from cheops_env.state import GIVE, Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.goals import NO_GOAL, Hand, best_goal
from pharaoh_agents.cheops.heuristic.memory import HeuristicMemory, Plan
from pharaoh_agents.cheops.heuristic.spending import if_legal
from pharaoh_agents.cheops.heuristic.terms import Gains, is_about_to_win, was_refused
from pharaoh_agents.cheops.wins import NO_ACTION
from pharaoh_gym.engine import Choices, fill
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import scratch

PLENTY = 0.25
"""In choosing an offer: what each card that either side has to spare counts for."""


@inline
def _is_repeat(game: Position, tables: Tables, give: int, count: int, want: int) -> bool:
    gains = scratch(Gains)
    fill(gains.cards, 0)
    gains.cards[give], gains.cards[want] = -count, 1
    return was_refused(game, tables, gains)


@kernel
def _best_swap(
    game: Position, tables: Tables, plan: Plan, hand: Hand, goal: int, count: int, least: float
) -> tuple[int, int, int]:
    """A kind to give, its `count`, and a kind to want one of. The kinds may be `NONE`.

    The goal must spare the one and lack the other. By the count of the cards, some opponent must
    hold at `least` so many more of what is wanted than of what is given.
    """
    best, chosen = -np.inf, (NONE, count, NONE)
    for want in range(KINDS):
        if hand.cards[want] >= plan.cost[goal, want]:
            continue
        for give in range(KINDS):
            spare = hand.cards[give] - plan.cost[goal, give]
            if spare < count or count * plan.exchange[give] >= 1:
                continue
            appeal = 0
            for steps in range(1, tables.players):
                other = tables.seats_from[plan.seat, steps]
                if not is_about_to_win(tables, plan, other):
                    appeal = max(appeal, game.known[other, want] - game.known[other, give])
            gain = plan.price[want] - count * plan.price[give] + PLENTY * (appeal + spare)
            if appeal >= least and gain > best and not _is_repeat(game, tables, give, count, want):
                best, chosen = gain, (give, count, want)
    return chosen


@kernel
def _proposal(
    game: Position,
    tables: Tables,
    memory: HeuristicMemory,
    plan: Plan,
    hand: Hand,
    goal: int,
    tried: int,
) -> tuple[int, int, int]:
    """One for one where that has a good chance, and after that or in its place, two for one."""
    even = _best_swap(game, tables, plan, hand, goal, 1, memory.appeal)
    has_even = even[0] != NONE
    if has_even and tried == 0:
        return even
    if tried == has_even and tables.offer_size > 1:
        return _best_swap(game, tables, plan, hand, goal, 2, 1)
    return NONE, 0, NONE


@kernel
def open_offer(
    game: Position,
    tables: Tables,
    legal: Choices,
    memory: HeuristicMemory,
    plan: Plan,
    hand: Hand,
    goal: int,
) -> int:
    """The first card of an offer that serves `goal`, or `NO_ACTION` if none is worth making."""
    if game.offers_made >= min(memory.offers, tables.max_offers):
        return NO_ACTION
    give = _proposal(game, tables, memory, plan, hand, goal, game.offers_made)[0]
    return NO_ACTION if give == NONE else if_legal(tables, legal, Verb.GIVE, give)


@kernel
def draft(
    game: Position, tables: Tables, legal: Choices, memory: HeuristicMemory, plan: Plan, hand: Hand
) -> int:
    """Go on with the offer that `open_offer` had in memory, by working it out again."""
    goal, action = best_goal(memory, plan, hand)[0], NO_ACTION
    if goal != NO_GOAL:
        give, count, want = _proposal(game, tables, memory, plan, hand, goal, game.offers_made - 1)
        if give != NONE and game.offer[GIVE, give] == cards_offered(game, GIVE):
            if game.offer[GIVE, give] < count:
                action = if_legal(tables, legal, Verb.GIVE, give)
            else:
                action = if_legal(tables, legal, Verb.WANT, want)
    return tables.first_action[Verb.CANCEL] if action == NO_ACTION else action
