"""Evaluations in both directions during a run, and the picture of them."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy import stats

from pharaoh_gym import Game
from pharaoh_gym.batch import SeatedBatch
from pharaoh_gym.files import write_atomically
from pharaoh_training.run_folder import Evaluation

_SEED = 2**40
"""No run's games have it."""


def evaluate(
    agent: Any, game: Game, opponents: dict[str, Any], games: int, steps: int
) -> Iterator[Evaluation]:
    """Play the same games each time, all to their ends."""
    for name, opponent in opponents.items() if games else ():
        wins, low, high, undecided = _play_alone(game, agent, opponent, games)
        conceded, least, most, _ = _play_alone(game, opponent, agent, games)
        yield Evaluation(
            steps=steps,
            opponent=name,
            win_rate=wins,
            low=low,
            high=high,
            undecided=undecided,
            conceded=conceded,
            conceded_low=least,
            conceded_high=most,
        )


def _play_alone(game: Game, lone: Any, others: Any, games: int) -> tuple[float, ...]:
    """The lone agent's share of the wins with its interval, and the share of games cut off."""
    seating = [0] + [1] * (game.num_players - 1)
    batch = game.new_batch(games, autoreset=False)
    seated = SeatedBatch(batch, [lone, others], [seating], rotate=True)
    seated.reset(seed=_SEED)
    shares = np.maximum(seated.rewards[seated.seatings == 0], 0)
    interval = stats.binomtest(round(shares.sum()), games).proportion_ci(method="wilson")
    return tuple(map(float, (shares.mean(), *interval, seated.truncated.mean())))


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
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=120)
    write_atomically(path, picture.getvalue())
