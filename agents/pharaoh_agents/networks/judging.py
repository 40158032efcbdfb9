"""The compiled loops that ask a network about many positions."""

from pharaoh_agents.networks.encoding import next_choices
from pharaoh_agents.networks.network import (
    Logits,
    Network,
    best_index,
    evaluate,
    forward,
    write_probabilities,
)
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
        write_probabilities(logits, legal.count, probabilities[done:])
        done += legal.count


@kernel
def _add_outlook(
    rules: Engine, network: Network, world: Header, seat: int, chances: Array
) -> float:
    """Play on until `seat` has a choice: a network learns to judge such positions alone.

    Return the seat's value there, and add each seat's chance to win to `chances`.
    """
    legal, logits, players = scratch(Choices), scratch(Logits), rules.players
    while world.status == PLAYING:
        engine.list_legal(rules, world, legal)
        if legal.count > 1 and world.to_move == seat:
            legal.count = 0
            value = evaluate(network, world, seat, legal, logits)
            for offset in range(players if network.chances else 0):
                chances[(seat + offset) % players] += logits.chances[offset]
            return min(max(value, -1.0), 1.0)
        if legal.count > 1:
            evaluate(network, world, world.to_move, legal, logits)
        engine.play(rules, world, legal.actions[best_index(logits, legal.count)], BY_CHANCE)
    has_winners = engine.reward(world, players, seat) != 0
    for other in range(players):
        share = max(engine.reward(world, players, other), 0.0)
        chances[other] += share if has_winners else 1 / players
    return engine.reward(world, players, seat)


@entry
def outlook_all(
    engines: Array, networks: Array, records: Array, seats: Array, values: Array, chances: Array
) -> None:
    """Write what each record's seat can expect, from what it knows. `chances` come as zeros."""
    rules, legal = engines[0], scratch(Choices)
    world = struct_at(Header, address_of(scratch(AnyPosition)))
    for game in range(len(records)):
        start, total = engine.header(records[game]), 0.0
        engine.list_legal(rules, start, legal)
        worlds = 1 if legal.count > 1 and start.to_move == seats[game] else WORLDS
        for number in range(worlds):
            engine.copy_game(rules, world, start)
            engine.resample(rules, world, seats[game], chance.derive(0, number))
            total += _add_outlook(rules, networks[0], world, seats[game], chances[game])
        values[game] = total / worlds
        for seat in range(rules.players):
            chances[game, seat] /= worlds
