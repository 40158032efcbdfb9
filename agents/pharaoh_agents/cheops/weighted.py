"""`weighted`: random play that prefers building, and takes a win in one."""

import numpy as np

from cheops_env.actions import VERBS, Verb
from cheops_env.components import Card
from cheops_env.rules import turn
from cheops_env.rules.scoring import score
from cheops_env.state import Position
from cheops_env.tables import Tables
from pharaoh_gym.agent import CompiledAgent
from pharaoh_gym.engine import BY_CHANCE, Choices
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, copy_struct, field, scratch
from pharaoh_gym.policy import Mind

WEIGHTS = {
    Verb.CITY: 10_000,
    Verb.SETTLE: 1_000,
    Verb.BLOCK: 1_000,
    Verb.BUY: 100,
    Verb.ROAD: 10,
    Verb.SHIP: 10,
}
"""How many times as likely each action of a verb is as an action of any other."""


class WeightedMind(Mind):
    weights: Array = field(np.int64, VERBS)


@inline
def _scores_points(verb: int) -> bool:
    return verb == Verb.SETTLE or verb == Verb.CITY or verb == Verb.BLOCK or verb == Verb.KNIGHT


@kernel
def wins_at_once(game: Position, tables: Tables, action: int) -> bool:
    """Whether `action` is sure to win, with the points that the record shows."""
    if not _scores_points(tables.verb[action]):
        return False
    after = scratch(Position)
    copy_struct(after, game)
    turn.play(after, tables, action, BY_CHANCE)
    if after.winners != 1 << game.to_move:
        return False
    # The pyramid's last block ends the game below the target, where unseen points may decide.
    own = score(after, tables, game.to_move)
    for steps in range(1, tables.players):
        other = tables.seats_from[game.to_move, steps]
        unseen = min(game.hidden_cards[other], game.deck[Card.POINT])
        if own < tables.target and score(after, tables, other) + unseen >= own:
            return False
    return True


@kernel
def _choose(game: Position, tables: Tables, legal: Choices, mind: WeightedMind) -> int:
    total = 0
    for index in range(legal.count):
        if wins_at_once(game, tables, legal.actions[index]):
            return legal.actions[index]
        total += mind.weights[tables.verb[legal.actions[index]]]
    left = chance.below(mind.stream, total)
    for index in range(legal.count):
        left -= mind.weights[tables.verb[legal.actions[index]]]
        if left < 0:
            break
    return legal.actions[index]


class Weighted(CompiledAgent):
    """Random, but it prefers building, and takes a win in one."""

    policy = staticmethod(_choose)

    def new_mind(self) -> Array:
        mind = WeightedMind.zeros()
        mind["weights"] = [WEIGHTS.get(verb, 1) for verb in Verb]
        return mind
