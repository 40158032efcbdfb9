"""`weighted`: random play that prefers building, and takes a win in one."""

import numpy as np

from cheops_env.actions import VERBS, Verb
from cheops_env.state import Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.wins import NO_ACTION, winning_action
from pharaoh_gym.agent import CompiledAgent
from pharaoh_gym.agent.policy import Memory
from pharaoh_gym.engine import Choices
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import kernel
from pharaoh_gym.native.structs import Array, field

WEIGHTS = {
    Verb.CITY: 10_000,
    Verb.SETTLE: 1_000,
    Verb.BLOCK: 1_000,
    Verb.BUY: 100,
    Verb.ROAD: 10,
    Verb.SHIP: 10,
}
"""How many times as likely each action of a verb is as an action of any other."""


class WeightedMemory(Memory):
    """The weight of each `Verb`."""

    weights: Array = field(np.int64, VERBS)


@kernel
def _choose(game: Position, tables: Tables, legal: Choices, memory: WeightedMemory) -> int:
    win = winning_action(game, tables, legal)
    if win != NO_ACTION:
        return win
    total = 0
    for index in range(legal.count):
        total += memory.weights[tables.verb[legal.actions[index]]]
    left = chance.below(memory.stream, total)
    for index in range(legal.count):
        left -= memory.weights[tables.verb[legal.actions[index]]]
        if left < 0:
            break
    return legal.actions[index]


class Weighted(CompiledAgent):
    """`weighted`: random, but it prefers building, and takes a win in one.

    Args:
        game: Cheops, with any map and options.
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
        return memory
