"""Evaluations against the ladder during a run, and the picture of them."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy import stats

from pharaoh_gym import Game
from pharaoh_gym.adapters.episodes import Episodes
from pharaoh_gym.files import write_atomically
from pharaoh_training.recipe import Recipe
from pharaoh_training.run_folder import Evaluation
from pharaoh_training.stand_ins import PolicyAgent

_SEED = 2**40
"""Above every seed that a recipe can have."""


def evaluate(policy: Any, game: Game, recipe: Recipe, steps: int) -> Iterator[Evaluation]:
    """Play the policy's likeliest legal actions, in the same games each time, all to their ends."""
    agent, games = PolicyAgent(policy, deterministic=True), recipe.evaluation_games
    for opponent in recipe.evaluate_against if games else ():
        episodes = Episodes(
            game, games, opponents=opponent, seat="random", skip_forced=True, on_illegal="raise"
        )
        episodes.reset(_SEED)
        actions = np.zeros(games, np.int64)
        while len(waiting := np.flatnonzero(~episodes.is_over)):
            masks = episodes.masks(when_over=False)[waiting]
            actions[waiting] = agent.act_batch(episodes.observations(waiting), masks)
            episodes.step(actions)
        rewards, _, truncated = episodes.results()
        shares = np.maximum(rewards, 0)
        low, high = stats.binomtest(round(shares.sum()), games).proportion_ci(method="wilson")
        yield Evaluation(
            steps=steps,
            opponent=opponent,
            win_rate=float(shares.mean()),
            low=float(low),
            high=float(high),
            undecided=float(truncated.mean()),
        )


def draw_curve(evaluations: list[Evaluation], path: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for opponent in dict.fromkeys(each.opponent for each in evaluations):
        rows = [(e.steps, e.win_rate, e.low, e.high) for e in evaluations if e.opponent == opponent]
        steps, rates, lows, highs = zip(*rows, strict=True)
        axes.plot(steps, rates, marker=".", label=f"against {opponent}".replace("$", r"\$"))
        axes.fill_between(steps, lows, highs, alpha=0.2)
    axes.set(xlabel="steps", ylabel="win rate, with its 95% interval", ylim=(0, 1.02))
    axes.grid(alpha=0.3)
    axes.legend()
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=120)
    write_atomically(path, picture.getvalue())
