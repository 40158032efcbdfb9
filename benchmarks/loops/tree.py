"""Our `TreeSearch`, with a network that costs nothing."""

import numpy as np

from benchmarks.loops import SEARCHED_GAMES, Loop
from benchmarks.loops.pharaoh_gym import games_in_mid_play
from pharaoh_agents.tree import TreeSearch


def search(game: str, method: str, simulations: int) -> Loop:
    games = games_in_mid_play(game, SEARCHED_GAMES)
    logits = np.zeros((SEARCHED_GAMES, games.game.num_actions), np.float32)
    values = np.zeros(SEARCHED_GAMES, np.float32)
    searcher = TreeSearch(
        games.game,
        lambda _, masks: (logits[: len(masks)], values[: len(masks)]),
        simulations,
        seed=1,
        method="gumbel" if method == "gumbel" else "puct",
        explore=True,
    )
    return Loop(lambda: int(searcher.run(games).searched.sum()) * simulations)
