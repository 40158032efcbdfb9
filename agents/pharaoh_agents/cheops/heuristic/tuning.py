"""Tune the heuristic's weights: `python -m pharaoh_agents.cheops.heuristic.tuning`.

This is an evolution strategy on the weights' logarithms. In each game every seat plays its own
random variation of the weights. The same deal is then played with the opposite variations, and the
weights move towards those that did better.
"""

from typing import Annotated, Literal, TypeAlias

import numpy as np
import typer
from typer import Argument, Option

import pharaoh_gym
from cheops_env.rules import turn
from cheops_env.rules.scoring import score
from cheops_env.state import Position
from pharaoh_agents.cheops.heuristic.agent import HeuristicV2
from pharaoh_agents.cheops.heuristic.decisions import decide_next
from pharaoh_agents.cheops.heuristic.memory import HeuristicMemory
from pharaoh_agents.cheops.heuristic.planning import forget_plans
from pharaoh_agents.cheops.heuristic.styles import rules_of
from pharaoh_agents.cheops.heuristic.tuned import CATAN, CHEOPS, Weights
from pharaoh_gym.engine import BY_CHANCE, PLAYING, Choices
from pharaoh_gym.game import Game
from pharaoh_gym.native.kernels import entry
from pharaoh_gym.native.structs import Array, scratch, struct_at

GameName: TypeAlias = Literal["cheops", "catan"]

CHOSEN = "offers", "appeal", "whim"
"""These are not tuned: two keep games short, and `whim` keeps them varied."""
BARGAINING = "margin", "envy"
"""These are not tuned in a game with no trade, where they have no effect."""
SPREAD = 0.4
"""The standard deviation of a variation."""
STRIDE = 0.08
"""How far a weight moves in the first generation, on average. It falls to 0 by the last."""
POINT = 0.2
"""What a point counts for beside a win. Points tell more than wins do in so few games."""


@entry
def _play(
    games: Array, tables: Array, memories: Array, cells: Array, weights: Array, scores: Array
) -> None:
    """Play each game to its end, with `weights[game, seat]` in the `cells` of a seat's memory."""
    legal = scratch(Choices)
    for index in range(len(games)):
        game = struct_at(Position, games[index].ctypes.data)
        for seat in range(tables[0].players):
            forget_plans(struct_at(HeuristicMemory, memories[seat].ctypes.data))
            for weight in range(len(cells)):
                memories[seat, cells[weight]] = weights[index, seat, weight]
        while game.status == PLAYING:
            legal.count = 0
            turn.list_legal(game, tables[0], legal)
            action = legal.actions[0]
            if legal.count > 1:
                memory = struct_at(HeuristicMemory, memories[game.to_move].ctypes.data)
                action = decide_next(game, tables[0], legal, memory)
            turn.play(game, tables[0], action, BY_CHANCE)
        for seat in range(tables[0].players):
            scores[index, seat] = score(game, tables[0], seat)


class Tuner:
    """Plays and improves the heuristic's weights, as one vector of their logarithms.

    Args:
        game: Cheops or Catan, with the printed prices and points.

    Attributes:
        shipped: The vector of the shipped weights.
    """

    def __init__(self, game: Game) -> None:
        self._game = game
        self._weights = CHEOPS if rules_of(game).has_scenario else CATAN
        fixed = CHOSEN + (() if game.options["max_offers"] else BARGAINING)
        self._tuned = {name: each for name, each in self._weights.items() if name not in fixed}
        self.shipped: Array = np.log(np.hstack(list(self._tuned.values())))
        starts = {
            name: start for name, (_, start, *_) in (HeuristicMemory.dtype.fields or {}).items()
        }
        self._cells = np.hstack(
            [starts[name] // 8 + np.arange(np.size(each)) for name, each in self._tuned.items()]
        )

    def as_weights(self, logarithms: Array) -> Weights:
        """Name the numbers of a vector, and round them to two digits, as `tuned.py` has them."""
        values = (float(f"{value:.2g}") for value in np.exp(logarithms))
        return self._weights | {
            name: tuple(next(values) for _ in old) if isinstance(old, tuple) else next(values)
            for name, old in self._tuned.items()
        }

    def play(self, logarithms: Array, seed: int) -> tuple[Array, Array]:
        """Play games in which every seat has weights of its own.

        Args:
            logarithms: A vector for each game and seat.
            seed: Fixes the deals.

        Returns:
            Each seat's share of the win, and its score, in two arrays of shape (games, seats).
        """
        games, seats = logarithms.shape[:2]
        positions = self._game.new_batch(games, seed).states.copy()
        memories = np.stack([HeuristicV2(self._game).new_memory() for _ in range(seats)])
        rows, tables = positions[:, None].view(np.uint8), self._game.definition.tables
        scores = np.zeros((games, seats))
        _play(rows, tables, memories.view(np.float64), self._cells, np.exp(logarithms), scores)
        won = positions["winners"][:, None] >> np.arange(seats) & 1
        return won / np.maximum(won.sum(axis=1, keepdims=True), 1), scores

    def _fitness(self, logarithms: Array, seed: int) -> Array:
        wins, scores = self.play(logarithms, seed)
        return wins + POINT * (scores - scores.mean(axis=1, keepdims=True))

    def win_share(self, one: Array, others: Array, deals: int, seed: int) -> float:
        """One vector's share of the wins among copies of another, in each seat of each deal."""
        shares, seats = [], np.arange(self._game.num_players)
        for seat in seats:
            seated = np.where(seats[:, None] == seat, one, others)
            shares.append(self.play(np.tile(seated, (deals, 1, 1)), seed)[0][:, seat])
        return float(np.mean(shares))

    def tune(self, start: Array, generations: int, games: int, seed: int) -> Array:
        """Improve the weights by self-play.

        Args:
            start: The first vector.
            generations: How many times it moves.
            games: About how many games each move is based on.
            seed: Fixes the result.

        Returns:
            The last vector.
        """
        rng, vector = np.random.default_rng(seed), start.copy()
        for generation in range(generations):
            variations = rng.normal(0, SPREAD, (-(-games // 2), self._game.num_players, len(start)))
            deals = int(rng.integers(2**62))
            one, other = (self._fitness(vector + sign * variations, deals) for sign in (1, -1))
            slope = np.tensordot(one - other, variations)
            vector += STRIDE * (1 - generation / generations) * slope / (np.abs(slope).mean() or 1)
        return vector


def main(
    name: Annotated[GameName, Argument(metavar="GAME")] = "cheops",
    generations: Annotated[int, Option(min=0, help="How many times the weights move.")] = 60,
    games: Annotated[int, Option(min=1, help="How many games a generation plays.")] = 1000,
    rough: Annotated[
        bool, Option(help="Start from the nearest powers of ten, not from the shipped weights.")
    ] = True,
    trade: Annotated[bool, Option(help="Let the players trade with each other.")] = True,
    shuffle: Annotated[bool, Option(help="Shuffle Cheops' board, as Catan's always is.")] = False,
    deals: Annotated[int, Option(min=1, help="How many deals each comparison plays.")] = 500,
    seed: Annotated[int, Option(min=0, help="Fixes every game.")] = 0,
) -> None:
    """Tune the heuristic, compare it with the shipped one, and print its weights for tuned.py."""
    options = {} if trade else {"max_offers": 0}
    tuner = Tuner(pharaoh_gym.load(name, shuffle=shuffle or name == "catan", **options))
    shipped = tuner.shipped
    start = np.round(shipped / np.log(10)) * np.log(10) if rough else shipped
    tuned = tuner.tune(start, generations, games, seed)
    for stage, vector in {"Before": start, "After": tuned}.items():
        wins = tuner.win_share(vector, shipped, deals, seed)
        concedes = tuner.win_share(shipped, vector, deals, seed)
        factor = np.exp(np.median(np.abs(vector - shipped)))
        print(f"# {stage}: wins {wins:.1%} against three shipped, concedes {concedes:.1%} to one.")
        print(f"#   The median weight is off the shipped one by a factor of {factor:.2f}.")
    lines = (f'    "{key}": {weight},' for key, weight in tuner.as_weights(tuned).items())
    print(f"{name.upper()}: Weights = {{", *lines, "}", sep="\n")


if __name__ == "__main__":
    typer.run(main)
