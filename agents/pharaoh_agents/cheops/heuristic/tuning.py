"""Tune the heuristic's balanced style: `python -m pharaoh_agents.cheops.heuristic.tuning`.

This is an evolution strategy on the weights' logarithms. In each game every seat plays its own
random variation of the weights, and the weights then move towards the variations that won.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
import typer
from typer import Option

import pharaoh_gym
from pharaoh_agents.cheops.heuristic.agent import Heuristic
from pharaoh_agents.cheops.heuristic.tuned import CHEOPS as BALANCED
from pharaoh_agents.cheops.heuristic.tuned import Weights
from pharaoh_gym.game import Game
from pharaoh_gym.native.structs import Array

TUNED = [name for name in BALANCED if name not in ("offers", "appeal", "whim")]
"""The others are chosen: two keep games short, and `whim` keeps them varied."""
SHIPPED = np.log(np.hstack([BALANCED[name] for name in TUNED]))
SPREAD = 0.4
"""The standard deviation of a variation."""
STRIDE = 0.15
"""How far a weight moves in the first generation, on average. It falls to 0 by the last."""


def as_weights(logarithms: Array) -> Weights:
    """Name a vector in the order of `SHIPPED`.

    Args:
        logarithms: Those of the `TUNED` weights, end to end.

    Returns:
        A whole style, to two significant digits, as `styles.py` has it.
    """
    values = (float(f"{value:.2g}") for value in np.exp(logarithms))
    return BALANCED | {
        name: tuple(next(values) for _ in old) if isinstance(old, tuple) else next(values)
        for name, old in BALANCED.items()
        if name in TUNED
    }


class _Variation(Heuristic):
    def __init__(self, game: Game, logarithms: Array) -> None:
        super().__init__(game, 0)
        self._weights = as_weights(logarithms)

    def new_memory(self) -> Array:
        memory = super().new_memory()
        for name, weight in self._weights.items():
            memory[name] = weight
        return memory


def win_shares(game: Game, entrants: Sequence[Array], deals: int, seed: int) -> Array:
    """Play each deal once in each rotation of the seats.

    Args:
        game: Cheops.
        entrants: The logarithms of the weights, for as many agents as there are seats.
        deals: How many deals to play.
        seed: Fixes them.

    Returns:
        Each entrant's share of the wins.
    """
    agents, shares = [_Variation(game, each) for each in entrants], np.zeros(len(entrants))
    for turn in range(len(agents)):
        rewards = game.new_batch(deals, seed).playout(agents[turn:] + agents[:turn])
        shares += np.roll(rewards.clip(0).mean(axis=0), turn)
    return shares / len(agents)


def tune(game: Game, start: Array, generations: int, games: int, seed: int) -> Array:
    """Improve the weights by self-play.

    Args:
        game: Cheops.
        start: The logarithms of the first weights.
        generations: How many times the weights move.
        games: About how many games each move is based on.
        seed: Fixes the result.

    Returns:
        The logarithms of the last weights.
    """
    rng, players, weights = np.random.default_rng(seed), game.num_players, start.copy()
    for generation in range(generations):
        slope = np.zeros_like(weights)
        for _ in range(-(-games // players)):
            variations = rng.normal(0, SPREAD, (players, len(weights)))
            shares = win_shares(game, list(weights + variations), 1, int(rng.integers(2**62)))
            slope += (shares - shares.mean()) @ variations
        stride = STRIDE * (1 - generation / generations)
        weights += stride * slope / (np.abs(slope).mean() or 1)
    return weights


def main(
    generations: Annotated[int, Option(min=0, help="How many times the weights move.")] = 60,
    games: Annotated[int, Option(min=1, help="How many games a generation plays.")] = 1000,
    rough: Annotated[
        bool, Option(help="Start from the nearest powers of ten, not from the shipped weights.")
    ] = True,
    shuffle: Annotated[bool, Option(help="Play on shuffled boards.")] = False,
    deals: Annotated[int, Option(min=1, help="How many deals each comparison plays.")] = 500,
    seed: Annotated[int, Option(min=0, help="Fixes every game.")] = 0,
) -> None:
    """Tune the heuristic, compare it with the shipped one, and print its weights for styles.py."""
    game = pharaoh_gym.load("cheops", shuffle=shuffle)
    start = np.round(SHIPPED / np.log(10)) * np.log(10) if rough else SHIPPED
    tuned, rivals = tune(game, start, generations, games, seed), game.num_players - 1
    for name, weights in {"Before": start, "After": tuned}.items():
        wins = win_shares(game, [weights, *[SHIPPED] * rivals], deals, seed)[0]
        concedes = win_shares(game, [SHIPPED, *[weights] * rivals], deals, seed)[0]
        factor = np.exp(np.median(np.abs(weights - SHIPPED)))
        print(f"# {name}: wins {wins:.1%} against three shipped, concedes {concedes:.1%} to one.")
        print(f"#   The median weight is off the shipped one by a factor of {factor:.2f}.")
    lines = (f'    "{name}": {weight},' for name, weight in as_weights(tuned).items())
    print("BALANCED: Weights = {", *lines, "}", sep="\n")


if __name__ == "__main__":
    typer.run(main)
