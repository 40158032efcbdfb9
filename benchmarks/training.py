"""`python -m benchmarks.training`: our training beside stock MaskablePPO, in turns on one core."""

import statistics
import sys
import time
from typing import Annotated, Any, NamedTuple

import gymnasium
import torch
import typer
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import DummyVecEnv

from benchmarks.peers import ROOT
from benchmarks.report import processor, with_results
from pharaoh_gym.files import read_text, write_atomically
from pharaoh_training import Recipe
from pharaoh_training.league import League
from pharaoh_training.policies import has_bfloat16
from pharaoh_training.training import build_model

PAGE = ROOT / "docs" / "training.md"
GAMES = 256
SETTINGS: dict[str, Any] = {"n_steps": 16, "batch_size": 1024, "n_epochs": 2}
LAYERS = [256, 256]


class Setup(NamedTuple):
    label: str
    opponents: str = "random"
    policy: str = "mlp"
    bfloat16: bool = False


STOCK = Setup("Stock `MlpPolicy` on a `DummyVecEnv`")
OURS = [
    Setup("Our `MlpPolicy`"),
    Setup("Our `MlpPolicy`", "heuristic"),
    Setup("Our `MlpPolicy`", "pool"),
    Setup("`BoardPolicy`", "heuristic", "board"),
    Setup("`BoardPolicy`", "pool", "board"),
]
if has_bfloat16(torch.device("cpu")):
    OURS.append(Setup("Our `MlpPolicy`, `bfloat16`", bfloat16=True))


class RolloutClock(BaseCallback):
    def _on_rollout_start(self) -> None:
        self.seconds = -time.perf_counter()

    def _on_step(self) -> bool:
        return True

    def _on_rollout_end(self) -> None:
        self.seconds += time.perf_counter()


def new_model(game: str, setup: Setup) -> MaskablePPO:
    if setup is STOCK:
        name = f"{game}_env:{game.capitalize()}-v0"
        env = DummyVecEnv([lambda: gymnasium.make(name, opponents="random")] * GAMES)
        layers = {"net_arch": LAYERS}
        return MaskablePPO("MlpPolicy", env, policy_kwargs=layers, seed=0, device="cpu", **SETTINGS)
    tables = [{"games": GAMES, "opponents": setup.opponents}]
    own = {"policy": setup.policy, "bfloat16": setup.bfloat16, "net_arch": LAYERS, "augment": False}
    recipe = Recipe(game=game).changed(SETTINGS | own | {"tables": tables})
    league = League(recipe)
    model = build_model(recipe, league)
    league.seat_opponents(model.policy)
    return model


def time_iteration(model: MaskablePPO) -> tuple[float, float]:
    """Steps per second over one rollout and its update, and over the rollout alone."""
    steps, clock, start = GAMES * model.n_steps, RolloutClock(), time.perf_counter()
    model.learn(steps, clock, reset_num_timesteps=False)
    return steps / (time.perf_counter() - start), steps / clock.seconds


def measure(game: str, rounds: int) -> list[str]:
    models = {setup: new_model(game, setup) for setup in [STOCK, *OURS]}
    for model in models.values():
        model.set_logger(Logger(None, []))
        time_iteration(model)  # This compiles, and leaves the opening.
    timed = [
        {setup: time_iteration(model) for setup, model in models.items()} for _ in range(rounds)
    ]
    lines = []
    for setup in models:
        whole, rollout = (statistics.median(each[setup][part] for each in timed) for part in (0, 1))
        ratios = sorted(each[setup][0] / each[STOCK][0] for each in timed)
        ratio = f"{statistics.median(ratios):.1f}x ({ratios[0]:.1f} to {ratios[-1]:.1f})"
        rates = [f"{round(rate, -2):,.0f}" for rate in (whole, rollout)]
        figures = f"{rates[0]} | {'' if setup is STOCK else ratio} | {rates[1]}"
        lines.append(f"| {game.capitalize()} | {setup.label} | `{setup.opponents}` | {figures} |")
    return lines


def command(
    rounds: Annotated[int, typer.Option(min=1, help="How often each is timed.")] = 5,
    write: Annotated[bool, typer.Option("--write", help="Put it in docs/training.md.")] = False,
) -> None:
    """Time training beside stock MaskablePPO."""
    torch.set_num_threads(1)
    lines = [
        f"Measured on one core of {processor()}. Rates are medians of {rounds} rounds.",
        "",
        "| Game | Training | Opponents | Steps/s | Beside stock (range) | Rollout alone, steps/s |",
        "| --- | --- | --- | --- | --- | --- |",
    ]
    for game in ("cheops", "faraon"):
        print(f"Timing {game}...", file=sys.stderr)
        lines += measure(game, rounds)
    print("\n".join(lines))
    if write:
        write_atomically(PAGE, with_results(read_text(PAGE), "\n".join(lines)))


if __name__ == "__main__":
    typer.run(command)
