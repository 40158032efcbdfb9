"""Cheops' `ppo-search`: the policy's likeliest moves race in resampled worlds.

In each world the network plays on for its own seat and the heuristic for the others, until the
seat's next turn. The network's value then judges the position.
"""

import math

import numpy as np
from pydantic import Field

from cheops_env.rules import turn
from cheops_env.state import Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.agent import teach
from pharaoh_agents.cheops.heuristic.decisions import decide_next
from pharaoh_agents.cheops.search.race import (
    CERTAIN,
    Candidates,
    SearchMind,
    as_heuristic,
    nominate,
    race,
)
from pharaoh_agents.cheops.wins import NO_ACTION, winning_action
from pharaoh_agents.networks.network import Logits, Network, best_index, evaluate, value_of
from pharaoh_agents.networks.ppo import NetworkAgent
from pharaoh_gym.engine import BY_CHANCE, PLAYING, Choices, Header, reward
from pharaoh_gym.native.kernels import inline, kernel, kernel_address
from pharaoh_gym.native.structs import Array, address_of, field, scratch, struct_at

MOST_CANDIDATES = 4
LEAST_ODDS = math.log(0.03)
"""A move that the policy likes less than this, beside its favourite, is not tried."""
TRUST = 0.05
"""The head start, in worlds won, that each unit of logit is worth."""


class _Mind(SearchMind):
    horizon: int = field(np.int64)  # The count of ended turns at which a rollout may stop.


@inline
def _header(game: Position) -> Header:
    return struct_at(Header, address_of(game))


@kernel
def _play_on(world: Position, tables: Tables, seat: int, mind: _Mind) -> int:
    """The seat's chance to win, from 0 to `CERTAIN`."""
    network, legal, logits = struct_at(Network, mind.data), scratch(Choices), scratch(Logits)
    while world.status == PLAYING:
        legal.count = 0
        turn.list_legal(world, tables, legal)
        if legal.count == 1:
            action = legal.actions[0]
        elif world.to_move != seat:
            action = decide_next(world, tables, legal, as_heuristic(_as_search(mind)))
        elif world.turns >= mind.horizon:
            # The network has only learned the values of positions where it has a choice.
            return _as_chance(value_of(network, _header(world)), tables.players)
        else:
            evaluate(network, _header(world), seat, legal, logits)
            action = legal.actions[best_index(logits, legal.count)]
        turn.play(world, tables, action, BY_CHANCE)
        mind.visited += 1
    return _as_chance(reward(_header(world), tables.players, seat), tables.players)


@inline
def _as_search(mind: _Mind) -> SearchMind:
    return struct_at(SearchMind, address_of(mind))


@inline
def _as_chance(value: float, players: int) -> int:
    return int(CERTAIN * (value * (players - 1) + 1) / players)


@kernel
def _choose(game: Position, tables: Tables, legal: Choices, mind: _Mind) -> int:
    win = winning_action(game, tables, legal)
    if win != NO_ACTION:
        return win
    candidates, logits = scratch(Candidates), scratch(Logits)
    evaluate(struct_at(Network, mind.data), _header(game), game.to_move, legal, logits)
    candidates.count, highest = 0, logits.values[best_index(logits, legal.count)]
    for _ in range(min(MOST_CANDIDATES, legal.count)):
        index = best_index(logits, legal.count)
        odds = logits.values[index] - highest
        if odds >= LEAST_ODDS:
            nominate(candidates, legal.actions[index], TRUST * odds)
        logits.values[index] = -np.inf
    mind.horizon = game.turns + mind.turns
    return race(game, tables, candidates, _as_search(mind), mind.nodes, 0)


class PpoSearch(NetworkAgent):
    policy = staticmethod(_choose)

    class Parameters(NetworkAgent.Parameters):
        nodes: int = Field(default=10_000, ge=1, le=10**15)
        """How many positions a decision may visit."""
        turns: int = Field(default=4, ge=0, le=10**6)
        """How many turns end in a rollout before its position is valued."""

    def new_memory(self) -> Array:
        mind = teach(_Mind.zeros(), self.game)
        mind["data"], mind["evaluate"] = self.network.ctypes.data, kernel_address(_play_on)
        mind["nodes"], mind["turns"] = self.parameters.nodes, self.parameters.turns
        return mind
