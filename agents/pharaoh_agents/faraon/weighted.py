"""The `weighted` agent."""

from faraon_env.actions import FIRST_CLAIM
from faraon_env.state import Position
from faraon_env.tables import Tables
from pharaoh_agents.faraon.judgement import STEPS_TO_THRONE, is_win
from pharaoh_gym.agent import CompiledAgent
from pharaoh_gym.agent.policy import Memory
from pharaoh_gym.engine import Choices
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import inline, kernel

_CLAIM_WEIGHT = 10
_ADVANCE_WEIGHT = 2


@inline
def _weight(tables: Tables, action: int) -> int:
    if action >= FIRST_CLAIM:
        return _CLAIM_WEIGHT
    advances = STEPS_TO_THRONE[tables.end[action]] < STEPS_TO_THRONE[tables.start[action]]
    return _ADVANCE_WEIGHT if advances else 1


@kernel
def _choose(game: Position, tables: Tables, legal: Choices, memory: Memory) -> int:
    total = 0
    for index in range(legal.count):
        if is_win(tables, legal.actions[index]):
            return legal.actions[index]
        total += _weight(tables, legal.actions[index])
    left, index = chance.below(memory.stream, total), -1
    while left >= 0:
        index += 1
        left -= _weight(tables, legal.actions[index])
    return legal.actions[index]


class Weighted(CompiledAgent):
    """Random, but it prefers claims and moves towards the thrones, and takes a win in one.

    Args:
        game: Faraon, with any options.
        seed: Fixes its choices. None draws a fresh one.
        **parameters: It has none.
    """

    policy = staticmethod(_choose)
