"""Answering an offer, drafting a counter-offer, and choosing among the answers."""

import numpy as np

from cheops_env.actions import Verb
from cheops_env.components import KINDS
from cheops_env.rules.hands import holds
from cheops_env.rules.offer_log import open_offer
from cheops_env.rules.offers import cards_offered, has_countered
from cheops_env.state import GIVE, WANT, Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.goals import Hand, hand_worth
from pharaoh_agents.cheops.heuristic.memory import HeuristicMemory, Plan
from pharaoh_agents.cheops.heuristic.terms import (
    Gains,
    is_about_to_win,
    least_gain,
    read_offer,
    was_refused,
    worth_after,
)
from pharaoh_gym.engine import Choices
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import copy_struct, scratch

_NO_CARD = KINDS


@inline
def can_haggle(tables: Tables, memory: HeuristicMemory) -> bool:
    """Whether the game has counter-offers, and the agent takes part in them."""
    return tables.counter_offers and memory.haggles and memory.offers > 0


@inline
def is_worth_a_thought(game: Position, tables: Tables, memory: HeuristicMemory) -> bool:
    """It never gives more cards than it gets, and a counter-offer changes only one."""
    excess = cards_offered(game, WANT) - cards_offered(game, GIVE)
    return memory.offers > 0 and excess <= can_haggle(tables, memory)


@kernel
def answer(game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan, hand: Hand) -> int:
    """Accept a clear gain, and counter an offer that is one card away from being one."""
    if is_about_to_win(tables, plan, game.active):
        return tables.first_action[Verb.REJECT]
    gains = scratch(Gains)
    read_offer(game, gains)
    is_even = cards_offered(game, WANT) <= cards_offered(game, GIVE)
    if is_even and holds(game, plan.seat, game.offer[WANT]):
        gain = worth_after(memory, plan, hand, gains) - hand_worth(memory, plan, hand)
        if gain > least_gain(memory, plan, game.active):
            return tables.first_action[Verb.ACCEPT]
    if can_haggle(tables, memory) and _find_counter(game, tables, memory, plan, hand, gains):
        return tables.first_action[Verb.COUNTER]
    return tables.first_action[Verb.REJECT]


@inline
def _is_possible(game: Position, tables: Tables, gains: Gains) -> bool:
    """Whether the terms are legal, are at least even, and need only cards that are known to be."""
    got = given = 0
    for kind in range(KINDS):
        count = gains.cards[kind]
        if count > game.known[game.active, kind] or -count > game.hands[game.to_move, kind]:
            return False
        got, given = got + max(count, 0), given + max(-count, 0)
    return 0 < given <= got <= tables.offer_size


@kernel
def _find_counter(
    game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan, hand: Hand, out: Gains
) -> bool:
    """Whether one card more, or another in the place of one offered, makes the offer a clear gain.

    Of such terms, `out` gets those that ask the least, which are the likeliest to be taken.
    """
    enough = hand_worth(memory, plan, hand) + least_gain(memory, plan, game.active)
    gains, least = scratch(Gains), np.inf
    for less in range(_NO_CARD + 1):
        if less != _NO_CARD and game.offer[GIVE, less] == 0:
            continue
        for more in range(tables.kinds):
            read_offer(game, gains)
            gains.cards[more] += 1
            if less != _NO_CARD:
                gains.cards[less] -= 1
            if more != less and _is_possible(game, tables, gains):
                worth = worth_after(memory, plan, hand, gains)
                if enough < worth < least and not was_refused(game, tables, gains):
                    least = worth
                    copy_struct(out, gains)
    return least < np.inf


@kernel
def draft_counter(
    game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan, hand: Hand
) -> int:
    """Go on with the counter-offer that `answer` had in mind, by working it out again."""
    gains, drafted = scratch(Gains), open_offer(game, tables).gains[game.to_move]
    if not (can_haggle(tables, memory) and _find_counter(game, tables, memory, plan, hand, gains)):
        return tables.first_action[Verb.CANCEL]
    for kind in range(KINDS):  # Another agent may have begun the draft.
        if not min(gains.cards[kind], 0) <= drafted[kind] <= max(gains.cards[kind], 0):
            return tables.first_action[Verb.CANCEL]
    for kind in range(KINDS):
        if drafted[kind] > gains.cards[kind]:
            return tables.first_action[Verb.GIVE] + kind
    for kind in range(KINDS):
        if drafted[kind] < gains.cards[kind]:
            return tables.first_action[Verb.WANT] + kind
    return tables.first_action[Verb.OFFER]


@kernel
def choose_partner(
    game: Position, tables: Tables, legal: Choices, memory: HeuristicMemory, plan: Plan, hand: Hand
) -> int:
    """Deal with the acceptor who is furthest behind, unless a counter-offer is better."""
    weakest, chosen = np.inf, tables.first_action[Verb.CANCEL]
    for action in legal.actions[: legal.count]:
        if tables.verb[action] == Verb.DEAL:
            partner = tables.seats_from[plan.seat, tables.index[action] + 1]
            is_welcome = game.accepted >> partner & 1 and not is_about_to_win(tables, plan, partner)
            if is_welcome and plan.standing[partner] < weakest:
                weakest, chosen = plan.standing[partner], action
    if can_haggle(tables, memory):
        return _weigh_counters(game, tables, legal, memory, plan, hand, chosen)
    return chosen


@inline
def _weigh_counters(
    game: Position,
    tables: Tables,
    legal: Choices,
    memory: HeuristicMemory,
    plan: Plan,
    hand: Hand,
    chosen: int,
) -> int:
    """The deal on the best counter-offer, if it is clearly better than the action `chosen`."""
    gains, best = scratch(Gains), hand_worth(memory, plan, hand)
    if tables.verb[chosen] == Verb.DEAL:
        read_offer(game, gains)
        best = max(best, worth_after(memory, plan, hand, gains))
    for action in legal.actions[: legal.count]:
        partner = tables.seats_from[plan.seat, tables.index[action] + 1]
        is_counter = tables.verb[action] == Verb.DEAL and has_countered(game, tables, partner)
        if is_counter and not is_about_to_win(tables, plan, partner):
            for kind in range(KINDS):
                gains.cards[kind] = -open_offer(game, tables).gains[partner, kind]
            worth = worth_after(memory, plan, hand, gains) - least_gain(memory, plan, partner)
            if worth > best:
                best, chosen = worth, action
    return chosen
