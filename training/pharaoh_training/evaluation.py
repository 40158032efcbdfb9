"""Evaluations in both directions during a run, and the picture of them."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from pharaoh_agents.arena.contests import play_alone
from pharaoh_gym import Game
from pharaoh_gym.files import PathLike, write_atomically
from pharaoh_training.run_folder import Evaluation

_SEED = 2**40
"""No run's games have it."""


def evaluate(
    agent: Any, game: Game, opponents: dict[str, Any], games: int, steps: int
) -> Iterator[Evaluation]:
    """Play the same games each time, all to their ends."""
    for name, opponent in opponents.items() if games else ():
        wins, undecided = play_alone(game, agent, opponent, games=games, seed=_SEED)
        conceded, _ = play_alone(game, opponent, agent, games=games, seed=_SEED)
        yield Evaluation(
            steps=steps,
            opponent=name,
            win_rate=wins.value,
            low=wins.low,
            high=wins.high,
            undecided=undecided,
            conceded=conceded.value,
            conceded_low=conceded.low,
            conceded_high=conceded.high,
        )


def draw_curve(evaluations: list[Evaluation], players: int, path: Path) -> None:
    figure = Figure(figsize=(10, 4), layout="constrained")
    alone, reverse = figure.subplots(1, 2, sharey=True)
    panels = {
        alone: ("The policy's wins, alone against the opponent", "win_rate", "low", "high"),
        reverse: (
            "The opponent's wins, alone against the policy",
            "conceded",
            "conceded_low",
            "conceded_high",
        ),
    }
    for axes, (title, *keys) in panels.items():
        for opponent in dict.fromkeys(each.opponent for each in evaluations):
            own = [each for each in evaluations if each.opponent == opponent]
            steps = [each.steps for each in own]
            rates, lows, highs = (np.array([getattr(e, key) for e in own], float) for key in keys)
            axes.plot(steps, rates, marker=".", label=f" {opponent}".replace("$", r"\$"))
            axes.fill_between(steps, lows, highs, alpha=0.2)
        axes.axhline(1 / players, color="grey", linestyle="--", label=" an even share")
        axes.set(title=title, xlabel="steps", ylim=(0, 1.02))
        axes.grid(alpha=0.3)
    alone.set_ylabel("win rate, with its 95% interval")
    alone.legend()
    save_figure(figure, path)


def save_figure(figure: Figure, path: PathLike) -> None:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=120)
    write_atomically(path, picture.getvalue())
