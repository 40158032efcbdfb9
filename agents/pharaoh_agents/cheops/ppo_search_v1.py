"""Cheops' `ppo-search-v1`, which imagines every opponent as the heuristic.

In each world the network plays on for its own seat and the heuristic for the others, until the
seat's next turn. The network's value then judges the position.
"""

import math

from pydantic import Field

from cheops_env.rules import turn
from cheops_env.state import Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.agent import prepare_memory
from pharaoh_agents.cheops.heuristic.decisions import decide_next
from pharaoh_agents.cheops.ppo_search import (
    NetworkSearchMemory,
    as_chance,
    as_search,
    choose,
    header_of,
)
from pharaoh_agents.cheops.search.elimination import as_heuristic
from pharaoh_agents.networks.network import Logits, Network, best_index, evaluate, value_of
from pharaoh_agents.networks.ppo import NetworkAgent
from pharaoh_gym.engine import BY_CHANCE, PLAYING, Choices, reward
from pharaoh_gym.native.kernels import kernel, kernel_address
from pharaoh_gym.native.structs import Array, scratch, struct_at

LEAST_ODDS = math.log(0.03)
"""A move that the policy likes less than this, beside its favourite, is not tried."""
TRUST = 0.05
"""The head start, in worlds won, that each unit of logit is worth."""


@kernel
def _play_on(world: Position, tables: Tables, seat: int, memory: NetworkSearchMemory) -> int:
    """The seat's chance to win, from 0 to `CERTAIN`."""
    network, legal, logits = struct_at(Network, memory.data), scratch(Choices), scratch(Logits)
    while world.status == PLAYING:
        legal.count = 0
        turn.list_legal(world, tables, legal)
        if legal.count == 1:
            action = legal.actions[0]
        elif world.to_move != seat:
            action = decide_next(world, tables, legal, as_heuristic(as_search(memory)))
        elif world.turns >= memory.horizon:
            # The network has only learned the values of positions where it has a choice.
            return as_chance(value_of(network, header_of(world)), tables.players)
        else:
            evaluate(network, header_of(world), seat, legal, logits)
            action = legal.actions[best_index(logits, legal.count)]
        turn.play(world, tables, action, BY_CHANCE)
        memory.visited += 1
    return as_chance(reward(header_of(world), tables.players, seat), tables.players)


class PpoSearch(NetworkAgent):
    """`ppo-search-v1`: the first shipped network, with rollouts against the heuristic."""

    policy = staticmethod(choose)

    class Parameters(NetworkAgent.Parameters):
        nodes: int = Field(default=10_000, ge=1, le=10**15)
        """How many positions a decision may visit."""
        turns: int = Field(default=4, ge=0, le=10**6)
        """How many turns end in a rollout before its position is valued."""

    def new_memory(self) -> Array:
        memory = prepare_memory(NetworkSearchMemory.zeros(), self.game)
        memory["data"], memory["evaluate"] = self.network.ctypes.data, kernel_address(_play_on)
        memory["nodes"], memory["turns"] = self.parameters.nodes, self.parameters.turns
        memory["least_odds"], memory["trust"] = LEAST_ODDS, TRUST
        memory["forgets_thefts"] = True
        return memory
