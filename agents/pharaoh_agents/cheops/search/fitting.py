"""Fit the search's value: `python -m pharaoh_agents.cheops.search.fitting`.

It is a multinomial logistic regression of the winner on the seats' traits, in positions from
games between `heuristic` players.
"""

from typing import Annotated, NamedTuple

import numpy as np
import typer
from scipy.optimize import minimize
from scipy.special import log_softmax
from typer import Argument, Option

import pharaoh_gym
from cheops_env.state import Phase, Position
from pharaoh_agents.cheops.heuristic import HeuristicV2
from pharaoh_agents.cheops.heuristic.planning import forget_plans
from pharaoh_agents.cheops.heuristic.styles import rules_of
from pharaoh_agents.cheops.heuristic.tuning import GameName
from pharaoh_agents.cheops.search.trait_weights import trait_weights
from pharaoh_agents.cheops.search.value import TRAITS, Trait, Traits, describe
from pharaoh_gym.game import Game
from pharaoh_gym.native.kernels import entry
from pharaoh_gym.native.structs import Array, struct_at

TURNS_A_SAMPLE = 14
"""Positions of one game are alike, so only some are kept."""
RIDGE = 1e-5
"""Some traits nearly add up to others. This keeps their weights from drifting apart."""


class Samples(NamedTuple):
    """Positions, and who went on to win them."""

    inputs: Array
    """(positions, seats, traits, 2): each trait, shared out between a young game and its end."""
    wins: Array
    """(positions, seats): each seat's share of the win."""


@entry
def _describe_seats(positions: Array, tables: Array, memory: Array, out: Array) -> None:
    for index in range(len(positions)):
        world = struct_at(Position, positions[index].ctypes.data)
        forget_plans(memory[0])
        for seat in range(tables[0].players):
            describe(world, tables[0], seat, memory[0], out[index, seat])


def inputs_of(game: Game, positions: Array) -> Array:
    """Work out what the value reads.

    Args:
        game: Cheops or Catan.
        positions: Rows of `Batch.states`, of games in play.

    Returns:
        `Samples.inputs`, as the seat to move values them.
    """
    traits = np.zeros((len(positions), game.num_players), Traits.dtype)
    worlds = positions.copy()[:, None].view(np.uint8)
    _describe_seats(worlds, game.definition.tables, HeuristicV2(game).new_memory(), traits)
    youth = traits["youth"][np.arange(len(positions)), positions["to_move"]]
    return traits["values"][..., None] * np.column_stack([youth, 1 - youth])[:, None, None]


def collect(game: Game, games: int, seed: int) -> Samples:
    """Sample the starts of turns, which is where the search's rollouts end.

    Args:
        game: Cheops or Catan.
        games: How many games `heuristic` plays against itself.
        seed: Fixes them.

    Returns:
        The samples of the games that someone won.
    """
    batch, agent = game.new_batch(games, seed, autoreset=False), HeuristicV2(game)
    rng, inputs, sources = np.random.default_rng(seed), [], []
    while not batch.is_over.all():
        is_start = (batch.states["phase"] == Phase.ROLL) & (batch.states["card_played"] == 0)
        chosen = np.flatnonzero(is_start & (rng.random(games) < 1 / TURNS_A_SAMPLE))
        inputs.append(inputs_of(game, batch.states[chosen]))
        sources.append(chosen)
        batch.step(batch.agent_actions(agent))
    won = batch.states["winners"][np.concatenate(sources), None] >> np.arange(game.num_players) & 1
    kept = won.any(axis=1)
    return Samples(np.concatenate(inputs)[kept], won[kept] / won[kept].sum(axis=1, keepdims=True))


def log_chances(weights: Array, inputs: Array) -> Array:
    """Do in NumPy what the kernel `evaluate` does.

    Args:
        weights: (traits, 2), as `trait_weights` gives them.
        inputs: `Samples.inputs`.

    Returns:
        (positions, seats): the logarithm of each seat's chance to win.
    """
    return log_softmax(np.tensordot(inputs, weights), axis=1)


def fit(samples: Samples) -> Array:
    """Find the weights under which the winners were likeliest.

    Args:
        samples: From `collect`.

    Returns:
        (traits, 2), as `trait_weights` gives them.
    """
    # Only the gaps between seats count, and on one scale they converge in far fewer steps.
    gaps = samples.inputs - samples.inputs.mean(axis=1, keepdims=True)
    scale = gaps.std(axis=(0, 1)) + np.sqrt(RIDGE)

    def loss(scaled: Array) -> tuple[float, Array]:
        weights = scaled.reshape(TRAITS, 2) / scale
        logs = log_chances(weights, gaps)
        slope = np.tensordot(np.exp(logs) - samples.wins, gaps) / len(gaps) + 2 * RIDGE * weights
        value = -(samples.wins * logs).sum() / len(gaps) + RIDGE * (weights**2).sum()
        return value, (slope / scale).ravel()

    best = minimize(loss, np.zeros(scale.size), jac=True, method="L-BFGS-B")
    return best.x.reshape(TRAITS, 2) / scale


def main(
    name: Annotated[GameName, Argument(metavar="GAME")] = "cheops",
    games: Annotated[int, Option(min=40, help="How many games to fit to.")] = 12_000,
    shuffle: Annotated[bool, Option(help="Shuffle Cheops' board, as Catan's always is.")] = False,
    seed: Annotated[int, Option(min=0, help="Fixes every game.")] = 0,
) -> None:
    """Fit the value, compare it with the shipped one, and print it for trait_weights.py."""
    game = pharaoh_gym.load(name, shuffle=shuffle or name == "catan")
    shipped = trait_weights(rules_of(game))
    samples, unseen = collect(game, games, 2 * seed), collect(game, games // 4, 2 * seed + 1)
    weights = fit(samples)
    new, old = (log_chances(each, unseen.inputs) for each in (weights, shipped))
    new_loss, old_loss = (-(unseen.wins * each).sum(axis=1).mean() for each in (new, old))
    gap = np.abs(np.exp(new) - np.exp(old)).mean()
    correlation = np.corrcoef(weights.ravel(), shipped.ravel())[0, 1]
    print(f"# Fitted to {len(samples.wins):,} positions, tested on {len(unseen.wins):,} others.")
    print(f"# Log loss {new_loss:.4f}; shipped {old_loss:.4f}; a guess {np.log(new.shape[1]):.4f}.")
    print(f"# Beside those: chances differ by {gap:.3f}, weights correlate by {correlation:.3f}.")
    pairs = ((each, weights[each]) for each in Trait if weights[each].round(3).any())
    lines = (f"    Trait.{each.name}: ({early:.3f}, {late:.3f})," for each, (early, late) in pairs)
    print(f"{name.upper()} = {{", *lines, "}", sep="\n")


if __name__ == "__main__":
    typer.run(main)
