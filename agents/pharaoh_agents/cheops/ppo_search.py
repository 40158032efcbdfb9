"""`ppo-search` in Cheops and Catan: the policy's likeliest moves are tried in resampled worlds.

In each world the network or the heuristic plays on in every seat, and the network then judges.
"""

import math

import numpy as np
from pydantic import Field

from cheops_env.actions import Verb
from cheops_env.rules import turn
from cheops_env.state import Phase, Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.agent import prepare_memory
from pharaoh_agents.cheops.heuristic.decisions import decide_next
from pharaoh_agents.cheops.search.elimination import (
    CERTAIN,
    Candidates,
    SearchMemory,
    as_heuristic,
    best_candidate,
    nominate,
)
from pharaoh_agents.cheops.wins import NO_ACTION, winning_action
from pharaoh_agents.networks.network import Logits, Network, best_index, evaluate, value_of
from pharaoh_agents.networks.ppo import NetworkAgent, PpoV2, PpoV3
from pharaoh_gym.engine import BY_CHANCE, PLAYING, Choices, Header, allow_if, reward
from pharaoh_gym.native.kernels import inline, kernel, kernel_address
from pharaoh_gym.native.structs import Array, address_of, field, scratch, struct_at

MOST_CANDIDATES = 4


class NetworkSearchMemory(SearchMemory):
    least_odds: float = field(np.float64)  # As a logarithm.
    trust: float = field(np.float64)  # The head start, in worlds won, for each unit of logit.
    horizon: int = field(np.int64)  # The count of ended turns at which a playout may stop.
    reads_chances: bool = field(np.bool_)  # Whether the head for chances judges, or the critic.
    is_scripted: bool = field(np.bool_)  # Whether the heuristic plays the turns after this one.


@inline
def header_of(game: Position) -> Header:
    return struct_at(Header, address_of(game))


@inline
def as_search(memory: NetworkSearchMemory) -> SearchMemory:
    return struct_at(SearchMemory, address_of(memory))


@inline
def as_chance(value: float, players: int) -> int:
    """An expected reward as a chance to win, from 0 to `CERTAIN`."""
    return int(CERTAIN * (value * (players - 1) + 1) / players)


@kernel
def choose(game: Position, tables: Tables, legal: Choices, memory: NetworkSearchMemory) -> int:
    win = winning_action(game, tables, legal)
    if win != NO_ACTION:
        return win
    candidates, logits = scratch(Candidates), scratch(Logits)
    evaluate(struct_at(Network, memory.data), header_of(game), game.to_move, legal, logits)
    candidates.count, highest = 0, logits.values[best_index(logits, legal.count)]
    for _ in range(min(MOST_CANDIDATES, legal.count)):
        index = best_index(logits, legal.count)
        odds = logits.values[index] - highest
        if odds >= memory.least_odds:
            nominate(candidates, legal.actions[index], memory.trust * odds)
        logits.values[index] = -np.inf
    memory.horizon = game.turns + memory.turns
    return best_candidate(game, tables, candidates, as_search(memory), memory.nodes, 0)


@inline
def _drop_offers(tables: Tables, legal: Choices) -> None:
    count, legal.count = legal.count, 0
    for index in range(count):
        allow_if(legal, legal.actions[index], tables.verb[legal.actions[index]] != Verb.GIVE)


@kernel
def _play_on(world: Position, tables: Tables, seat: int, memory: NetworkSearchMemory) -> int:
    """The seat's chance to win, from 0 to `CERTAIN`."""
    network, legal, logits = struct_at(Network, memory.data), scratch(Choices), scratch(Logits)
    while world.status == PLAYING:
        legal.count = 0
        turn.list_legal(world, tables, legal)
        # The network has only learned the values of positions where it has a choice.
        if legal.count > 1 and world.to_move == seat and world.turns >= memory.horizon:
            if not memory.reads_chances:
                return as_chance(value_of(network, header_of(world)), tables.players)
            legal.count = 0
            evaluate(network, header_of(world), seat, legal, logits)
            return int(CERTAIN * logits.chances[0])
        is_later = world.turns > memory.horizon - memory.turns
        if is_later and memory.is_scripted and legal.count > 1:
            action = decide_next(world, tables, legal, as_heuristic(as_search(memory)))
            turn.play(world, tables, action, BY_CHANCE)
            continue
        # Offers would be most of the work, so nobody makes one after the present turn.
        if world.phase == Phase.MAIN and is_later:
            _drop_offers(tables, legal)
        if legal.count > 1:
            evaluate(network, header_of(world), world.to_move, legal, logits)
            memory.visited += 1
        turn.play(world, tables, legal.actions[best_index(logits, legal.count)], BY_CHANCE)
    return as_chance(reward(header_of(world), tables.players, seat), tables.players)


class PpoSearchV2(NetworkAgent):
    """`ppo-search-v2`: the network of `ppo-v2`, with playouts in which it plays every seat."""

    version = 2
    shipped = PpoV2.shipped
    policy = staticmethod(choose)

    class Parameters(NetworkAgent.Parameters):
        nodes: int = Field(default=2000, ge=1, le=10**15)
        """About how often a decision may ask the network."""
        turns: int = Field(default=4, ge=0, le=10**6)
        """How many turns end in a playout before its position is valued."""
        least_odds: float = Field(default=0.05, gt=0, le=1)
        """A move that the policy likes less than this, beside its favourite, is not tried."""
        trust: float = Field(default=0.1, ge=0, le=10**6)
        """The head start, in worlds won, that each unit of the policy's logit is worth."""

    def new_memory(self) -> Array:
        memory, chosen = prepare_memory(NetworkSearchMemory.zeros(), self.game), self.parameters
        memory["data"], memory["evaluate"] = self.network.ctypes.data, kernel_address(_play_on)
        memory["nodes"], memory["turns"] = chosen.nodes, chosen.turns
        memory["least_odds"], memory["trust"] = math.log(chosen.least_odds), chosen.trust
        memory["forgets_thefts"] = True
        return memory


class PpoSearchV3(PpoSearchV2):
    """`ppo-search`: it judges by chances to win, in worlds that keep what thefts have shown."""

    version = 3
    shipped = PpoV3.shipped

    class Parameters(PpoSearchV2.Parameters):
        nodes: int = Field(default=600, ge=1, le=10**15)
        """About how often a decision may ask the network."""
        turns: int = Field(default=8, ge=0, le=10**6)
        """How many turns end in a playout before its position is valued."""
        least_odds: float = Field(default=0.005, gt=0, le=1)
        """A move that the policy likes less than this, beside its favourite, is not tried."""
        scripted: bool = True
        """Whether `heuristic` plays the later turns, which buys many more and longer playouts."""

    def new_memory(self) -> Array:
        memory = super().new_memory()
        memory["forgets_thefts"], memory["reads_chances"] = False, self.weights.has_chances
        memory["is_scripted"] = self.parameters.scripted
        return memory
