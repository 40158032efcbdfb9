"""`python -m benchmarks.curves`: ratings along training runs, as curves for a new method to beat.

It trains each game's shipped recipe, and sb3-contrib's MaskablePPO as the demo sets it up.
"""

import json
import tempfile
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import torch
import typer
from matplotlib.figure import Figure
from stable_baselines3.common.callbacks import BaseCallback

from benchmarks.peers import ROOT
from examples import demo
from pharaoh_agents import benchmark
from pharaoh_agents.arena.contests import play_alone
from pharaoh_agents.benchmark.provenance import provenance_of
from pharaoh_agents.networks.ppo import PpoV3
from pharaoh_gym import Game, load_agent
from pharaoh_gym.files import read_json, write_atomically
from pharaoh_training import BoardPolicy, load_recipe, train
from pharaoh_training.evaluation import save_figure
from pharaoh_training.snapshots import Snapshot

POINTS, PICTURE = (ROOT / "docs" / "images" / f"curves.{kind}" for kind in ("json", "png"))
STOCK = "MaskablePPO"
_FIRST_STEPS = 2**14
_GAMES = 100


class Setting(NamedTuple):
    """Where a game's curves are measured: in one track, since a flat network fits only some."""

    benchmark: str
    track: str
    recipe: str
    shaping: float


SETTINGS = {
    "cheops": Setting("cheops-v2", "no-trade", "cheops", 0.2),
    "faraon": Setting("faraon-v2", "won", "faraon-lookahead", 0),
    "catan": Setting("catan-v1", "no-trade", "catan", 0.2),
}


def game_of(setting: Setting) -> Game:
    frozen = benchmark.find(setting.benchmark)
    return frozen.load_game(frozen.track(setting.track))


def point(setting: Setting, agent: Any, steps: int) -> dict[str, float]:
    """An agent's rating, and its share of the wins when it is alone against `heuristic`."""
    rating = benchmark.rate(setting.benchmark, agent, tracks=[setting.track], workers=1)
    wins, _ = play_alone(game_of(setting), agent, "heuristic", games=_GAMES, seed=1)
    ends = {name: round(value) for name, value in rating.model_dump().items()}
    return {"steps": steps, **ends, "wins": round(wins.value, 3)}


class Rater(BaseCallback):
    """Measures the policy each time that its steps have doubled, and at the end."""

    def __init__(self, measure: Callable[[Any, int], dict[str, float]]) -> None:
        super().__init__()
        self._measure, self._due = measure, _FIRST_STEPS
        self.points: list[dict[str, float]] = []

    def _on_step(self) -> bool:
        return True

    def _on_rollout_start(self) -> None:
        if self.model.num_timesteps >= self._due:
            self._on_training_end()

    def _on_training_end(self) -> None:
        self.points.append(self._measure(self.model.policy, self.model.num_timesteps))
        self._due = 2 * self.model.num_timesteps


def curves(setting: Setting, stock_steps: int, recipe_steps: int | None) -> dict[str, Any]:
    """By method, the points of one run; and then one point for the shipped `ppo`."""
    game = game_of(setting)

    def measure(policy: Any, steps: int) -> dict[str, float]:
        if isinstance(policy, BoardPolicy):
            weights = policy.export(recipe=recipe.model_dump())
            return point(setting, PpoV3(game, weights=weights), steps)
        return point(setting, Snapshot(policy, game, deterministic=False).agent, steps)

    recipe = load_recipe(setting.recipe, evaluate_against=[])
    recipe = recipe.changed({"steps": recipe_steps}) if recipe_steps else recipe
    stock, own = Rater(measure), Rater(measure)
    experiment = demo.Experiment("", game, stock_steps, setting.shaping, "")
    demo.new_model(experiment).learn(stock_steps, stock)
    with tempfile.TemporaryDirectory() as folder:
        train(recipe, folder, callbacks=[own])
    made = provenance_of(load_agent("ppo", game))
    assert made is not None
    assert made.steps is not None
    shipped = [point(setting, "ppo", made.steps)]
    return {STOCK: stock.points, f"Recipe {setting.recipe}": own.points, "Shipped ppo": shipped}


def draw(measured: dict[str, dict[str, Any]]) -> Figure:
    figure = Figure(figsize=(12, 4), layout="constrained")
    panels = figure.subplots(1, len(measured), squeeze=False)[0]
    for axes, (name, methods) in zip(panels, measured.items(), strict=True):
        setting = SETTINGS[name]
        for method, points in methods.items():
            steps, ratings, lows, highs = (
                [each[key] for each in points] for key in ("steps", "score", "low", "high")
            )
            (line,) = axes.plot(steps, ratings, marker="o", markersize=4, label=method)
            axes.vlines(steps, lows, highs, color=line.get_color())
        title = f"{setting.benchmark}, track {setting.track}"
        axes.set(title=title, xscale="log", xlabel="training steps")
        axes.grid(alpha=0.3)
        axes.legend()
    panels[0].set_ylabel("rating, with its 95% interval")
    return figure


def command(
    games: Annotated[list[str] | None, typer.Argument(help="All by default.")] = None,
    stock_steps: Annotated[int, typer.Option(min=1, help="For MaskablePPO.")] = 2**20,
    recipe_steps: Annotated[int | None, typer.Option(min=1, help="Its own by default.")] = None,
) -> None:
    """Train, and rewrite these games' curves in docs/images."""
    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)
    if unknown := set(games or ()) - SETTINGS.keys():
        raise typer.BadParameter(f"{min(unknown)} is none of {', '.join(SETTINGS)}.")
    for name in games or SETTINGS:
        found = {name: curves(SETTINGS[name], stock_steps, recipe_steps)}
        stored = (read_json(POINTS) if POINTS.exists() else {}) | found
        measured = {each: stored[each] for each in SETTINGS if each in stored}
        write_atomically(POINTS, json.dumps(measured).replace("}, ", "},\n ") + "\n")
        save_figure(draw(measured), PICTURE)


if __name__ == "__main__":
    typer.run(command)
