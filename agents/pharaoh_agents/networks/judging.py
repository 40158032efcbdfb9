"""The compiled loops that ask a network about many positions."""

import math

import numpy as np

from pharaoh_agents.networks.encoding import next_choices
from pharaoh_agents.networks.network import Logits, Network, best_index, evaluate, forward, value_of
from pharaoh_gym import engine
from pharaoh_gym.engine import BY_CHANCE, PLAYING, AnyPosition, Choices, Engine, Header
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import entry, kernel
from pharaoh_gym.native.structs import Array, address_of, scratch, struct_at

WORLDS = 16
"""How many worlds the value of a seat that is not to move is the mean of."""


@entry
def judge_all(
    networks: Array,
    games: Array,
    actions: Array,
    summaries: Array,
    rows: Array,
    probabilities: Array,
    values: Array,
) -> None:
    """Write each summary's value, and a probability for each pair of `np.nonzero(masks)`."""
    legal, logits, done = scratch(Choices), scratch(Logits), 0
    for game in range(len(summaries)):
        next_choices(games, actions, game, done, legal)
        values[game] = forward(networks[0], summaries[game], rows[done:], legal, logits)
        highest, total = logits.values[best_index(logits, legal.count)], 0.0
        for index in range(legal.count):
            probabilities[done + index] = math.exp(np.float64(logits.values[index]) - highest)
            total += probabilities[done + index]
        for index in range(legal.count):
            probabilities[done + index] /= total
        done += legal.count


@kernel
def _value_later(rules: Engine, network: Network, world: Header, seat: int) -> float:
    """Play on until `seat` has a choice: a network learns the values of such positions alone."""
    legal, logits = scratch(Choices), scratch(Logits)
    while world.status == PLAYING:
        engine.list_legal(rules, world, legal)
        if legal.count > 1 and world.to_move == seat:
            return value_of(network, world)
        if legal.count > 1:
            evaluate(network, world, world.to_move, legal, logits)
        engine.play(rules, world, legal.actions[best_index(logits, legal.count)], BY_CHANCE)
    return engine.reward(world, rules.players, seat)


@entry
def value_all(engines: Array, networks: Array, records: Array, seats: Array, out: Array) -> None:
    """Write the reward that each record's seat can expect, from what that seat knows."""
    rules, legal = engines[0], scratch(Choices)
    world = struct_at(Header, address_of(scratch(AnyPosition)))
    for game in range(len(records)):
        start, total = engine.header(records[game]), 0.0
        engine.list_legal(rules, start, legal)
        worlds = 1 if legal.count > 1 and start.to_move == seats[game] else WORLDS
        for number in range(worlds):
            engine.copy_game(rules, world, start)
            engine.resample(rules, world, seats[game], chance.derive(0, number))
            total += _value_later(rules, networks[0], world, seats[game])
        out[game] = total / worlds
