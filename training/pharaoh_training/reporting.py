"""A run in a terminal: a progress bar, each evaluation, and what to do next."""

import io
import json
import shlex
import sys
from pathlib import Path
from typing import Any

from stable_baselines3.common.callbacks import BaseCallback
from tqdm import tqdm

import pharaoh_gym
from pharaoh_training.recipe import Recipe
from pharaoh_training.run_folder import RunFolder
from pharaoh_training.training import train

INTERRUPTED = 130


class _Report(BaseCallback):
    def __init__(self, steps: int, folder: RunFolder) -> None:
        super().__init__()
        self._steps, self._folder, self._shown = steps, folder, 0
        self._bar: Any = None

    def _on_training_start(self) -> None:
        self._shown = self.num_timesteps
        self._bar = tqdm(
            total=self._steps, initial=self._shown, unit="steps", unit_scale=True, disable=None
        )

    def _on_step(self) -> bool:
        self._bar.update(min(self.num_timesteps, self._steps) - self._bar.n)
        return True

    def _on_rollout_start(self) -> None:
        fresh = [each for each in self._folder.evaluations() if each.steps > self._shown]
        for each in fresh:
            self._shown = each.steps
            self._bar.write(
                f"{each.steps:>12,} steps: against {each.opponent}, wins {each.win_rate:.1%} "
                f"({each.low:.1%} to {each.high:.1%}); {each.undecided:.1%} are cut off. "
                f"Reversed, it concedes {each.conceded:.1%} "
                f"({each.conceded_low:.1%} to {each.conceded_high:.1%})"
            )
        sys.stdout.flush()

    def _on_training_end(self) -> None:
        self._on_rollout_start()
        self._bar.close()


def train_with_report(recipe: Recipe, folder: Path, *, resume: bool = False) -> None:
    """As `train`, for a script."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # A console may lack a letter of a name or path.
        sys.stdout.reconfigure(errors="backslashreplace")
    if recipe.imitation_steps and not resume:
        print(
            f"It copies {recipe.teacher} for {recipe.imitation_steps:,} of {recipe.steps:,} steps."
        )
    try:
        model = train(
            recipe, folder, resume=resume, callbacks=[_Report(recipe.steps, RunFolder(folder))]
        )
    except KeyboardInterrupt:
        command = shlex.join(["pharaoh-gym", "train", "--resume", "--folder", str(folder)])
        print(f"\nStopped. To go on: {command}", file=sys.stderr)
        sys.exit(INTERRUPTED)
    print(f"Done after {model.num_timesteps:,} steps.")
    print(f"To measure it: {arena_command(recipe, folder)}")


def arena_command(recipe: Recipe, folder: Path) -> str:
    """The command that measures a run's agent, under the options that it trained with."""
    game, usual = recipe.load_game(), pharaoh_gym.load(recipe.game).options
    agent = folder / ("ppo.safetensors" if recipe.policy == "board" else "model.zip")
    rival = next(iter(recipe.evaluate_against[-1:]), "random")
    words = ["pharaoh-gym", "arena", recipe.game, str(agent), *[rival] * (game.num_players - 1)]
    for name, value in recipe.options.items():
        if game.options.get(name) != usual.get(name):
            words += ["-o", f"{name}={json.dumps(value) if isinstance(value, dict) else value}"]
    return shlex.join(words)
