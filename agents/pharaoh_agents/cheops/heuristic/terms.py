"""What the terms of a trade are worth to the seat to move, and whether they have been tried."""

import numpy as np

from cheops_env.components import KINDS
from cheops_env.rules.offer_log import logged_offer
from cheops_env.state import GIVE, WANT, Answer, Phase, Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.goals import Hand, hand_worth
from pharaoh_agents.cheops.heuristic.memory import HeuristicMemory, Plan
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch

EMBARGO = 2
"""Nobody trades with a seat that seems to be within this many points of the target."""


class Gains(Struct):
    """What a trade does to the hand of the seat to move. The cards that it gives are negative."""

    cards: Array = field(np.int64, KINDS)


@inline
def read_offer(game: Position, out: Gains) -> None:
    """The active seat's offer, from the side of the seat to move."""
    sign = 1 if game.to_move == game.active else -1
    for kind in range(KINDS):
        out.cards[kind] = sign * (game.offer[WANT, kind] - game.offer[GIVE, kind])


@inline
def is_about_to_win(tables: Tables, plan: Plan, seat: int) -> bool:
    """Whether a seat is too near the target to trade with."""
    return plan.standing[seat] + EMBARGO >= tables.target


@kernel
def worth_after(memory: HeuristicMemory, plan: Plan, hand: Hand, gains: Gains) -> float:
    """The `hand_worth` after a trade."""
    after = scratch(Hand)
    for kind in range(KINDS):
        after.cards[kind] = hand.cards[kind] + gains.cards[kind]
    return hand_worth(memory, plan, after)


@inline
def least_gain(memory: HeuristicMemory, plan: Plan, partner: int) -> float:
    """What another's terms must add to the hand's worth. It asks more of a seat that leads."""
    behind = max(plan.standing[partner] - plan.standing[plan.seat], 0.0)
    return memory.margin + memory.envy * behind


@kernel
def was_refused(game: Position, tables: Tables, gains: Gains) -> bool:
    """Whether the seat to move has proposed these terms in vain this turn (C39)."""
    if not tables.counter_offers:
        return False
    for number in range(game.offers_made - (game.phase != Phase.MAIN)):
        offer, is_same, was_taken = logged_offer(game, tables, number), True, False
        for kind in range(KINDS):
            is_same &= offer.gains[game.to_move, kind] == gains.cards[kind]
        for partner in range(tables.players):
            proposer = partner if offer.answers[partner] == Answer.COUNTER else game.active
            was_taken |= offer.partners[partner] != 0 and proposer == game.to_move
        if is_same and not was_taken:
            return True
    return False
