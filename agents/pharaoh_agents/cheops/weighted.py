"""`weighted`: random play that prefers building, and takes a win in one."""

import numpy as np

from cheops_env.actions import VERBS, Verb
from cheops_env.rules.roads import length_with
from cheops_env.state import Position
from cheops_env.tables import MAX_ACTIONS, Tables
from pharaoh_agents.cheops.wins import NO_ACTION, winning_action
from pharaoh_gym.agent import CompiledAgent
from pharaoh_gym.agent.policy import Memory
from pharaoh_gym.engine import Choices
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch

WEIGHTS = {
    Verb.CITY: 10_000,
    Verb.SETTLE: 1_000,
    Verb.BLOCK: 1_000,
    Verb.BUY: 100,
    Verb.ROAD: 10,
    Verb.SHIP: 10,
}
"""How many times as likely each action of a verb is as an action of any other."""
LONGER_ROAD = 100
"""The weight of a piece that lengthens the seat's road, where the longest road scores."""


class WeightedMemory(Memory):
    """The weight of each `Verb`."""

    weights: Array = field(np.int64, VERBS)


class _Lots(Struct):
    weights: Array = field(np.int64, MAX_ACTIONS)  # In the order of the legal actions.


@inline
def _weight(game: Position, tables: Tables, memory: WeightedMemory, action: int) -> int:
    verb, seat = tables.verb[action], game.to_move
    can_lengthen = tables.road_points > 0 and (verb == Verb.ROAD or verb == Verb.SHIP)
    if (
        can_lengthen
        and length_with(game, tables, seat, tables.index[action]) > game.road_lengths[seat]
    ):
        return LONGER_ROAD
    return memory.weights[verb]


@kernel
def _choose(game: Position, tables: Tables, legal: Choices, memory: WeightedMemory) -> int:
    win = winning_action(game, tables, legal)
    if win != NO_ACTION:
        return win
    weights, total = scratch(_Lots).weights, 0
    for index in range(legal.count):
        weights[index] = _weight(game, tables, memory, legal.actions[index])
        total += weights[index]
    left = chance.below(memory.stream, total)
    for index in range(legal.count):
        left -= weights[index]
        if left < 0:
            break
    return legal.actions[index]


class Weighted(CompiledAgent):
    """`weighted-v1`: random, but it prefers building, takes a win in one, and never counters.

    Args:
        game: Cheops or Catan, with any map and options.
        seed: Fixes its choices. None draws a fresh one.
        **parameters: It has none.

    Raises:
        ArgumentError: If a parameter is given.
    """

    policy = staticmethod(_choose)

    def new_memory(self) -> Array:
        """An array of one `WeightedMemory`."""
        memory = WeightedMemory.zeros()
        memory["weights"] = [WEIGHTS.get(verb, 1) for verb in Verb]
        memory["weights"][0, Verb.COUNTER] = self.version > 1
        return memory


class WeightedV2(Weighted):
    """`weighted`: as `Weighted`, but it makes counter-offers too."""

    version = 2
