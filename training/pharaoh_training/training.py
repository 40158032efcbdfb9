"""One training run, from top to bottom."""

import io
from collections.abc import Callable, Sequence
from typing import Any

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common import logger
from stable_baselines3.common.callbacks import BaseCallback

from pharaoh_gym import ArgumentError
from pharaoh_gym.files import PathLike, write_atomically
from pharaoh_training.algorithm import Buffer, ImitatingPPO
from pharaoh_training.callbacks import Checkpoints, FadeShaping, Imitation, SelfPlay
from pharaoh_training.league import League
from pharaoh_training.policies import BoardPolicy, MlpPolicy
from pharaoh_training.recipe import Recipe
from pharaoh_training.run_folder import Progress, RunFolder
from pharaoh_training.shaping import RewardLead


def train(
    recipe: Recipe,
    folder: PathLike,
    *,
    resume: bool = False,
    policy: Any = None,
    policy_kwargs: dict[str, Any] | None = None,
    callbacks: Sequence[BaseCallback] = (),
    progress_bar: bool = False,
) -> MaskablePPO:
    """Train by `recipe`, keeping everything in `folder`. `resume` goes on from its checkpoint.

    `policy`, `policy_kwargs` and `callbacks` are as in SB3. A `policy` replaces the recipe's.
    """
    run = RunFolder(folder)
    run.check_usable(recipe, resume)

    league = League(recipe)
    shaping = None
    if recipe.shaping:
        shaping = RewardLead(league, recipe.shaping, recipe.growth_points)
    model = build_model(recipe, shaping or league, policy, policy_kwargs)
    progress = run.restore(model.policy) if resume else Progress()
    model.num_timesteps = progress.steps
    model.set_random_seed((recipe.seed + progress.steps) % 2**32)  # A resumed run plays new games.
    league.seat_opponents(model.policy)

    parts: list[BaseCallback] = [
        Checkpoints(league, recipe, run, progress),
        SelfPlay(league, progress, recipe.seed),
    ]
    if recipe.imitation_steps:
        parts.append(Imitation(league, recipe))
    if shaping:
        parts.append(FadeShaping(shaping, recipe))

    run.write_settings(recipe)
    model.set_logger(logger.configure(str(run.path / "tensorboard"), ["tensorboard"]))
    try:
        model.learn(
            max(recipe.steps - progress.steps, 0),
            [*parts, *callbacks],
            reset_num_timesteps=False,
            progress_bar=progress_bar,
        )
    finally:
        model.logger.close()

    archive = io.BytesIO()
    model.save(archive)
    write_atomically(run.path / "model.zip", archive.getvalue())
    return model


def build_model(
    recipe: Recipe, env: Any, policy: Any = None, policy_kwargs: dict[str, Any] | None = None
) -> ImitatingPPO:
    game = env.unwrapped.game
    settings: dict[str, Any] = {}
    if policy is None:
        policy = BoardPolicy if recipe.policy == "board" else MlpPolicy
        settings = {"game": game} if policy is BoardPolicy else {"net_arch": recipe.net_arch}
        settings["bfloat16"] = recipe.bfloat16
    torch.set_num_threads(recipe.threads)
    return ImitatingPPO(
        policy,
        env,
        policy_kwargs=settings | (policy_kwargs or {}),
        learning_rate=_learning_rate(recipe),
        rollout_buffer_class=Buffer,
        rollout_buffer_kwargs={"symmetries": game.symmetries if recipe.augment else ()},
        device=_device(recipe.device),
        **recipe.model_dump(include=_PPO_KEYS),
    )


_PPO_KEYS = {
    *("seed", "n_steps", "batch_size", "n_epochs", "gamma", "gae_lambda"),
    *("clip_range", "ent_coef", "vf_coef"),
}


def _learning_rate(recipe: Recipe) -> Callable[[float], float]:
    """It falls in a straight line: through the imitation, and then from `learning_rate`."""
    imitation, total = recipe.imitation_steps, recipe.steps
    rates = recipe.imitation_learning_rate, recipe.learning_rate, recipe.final_learning_rate

    def rate(remaining: float) -> float:
        steps = (1 - max(remaining, 0)) * total
        if steps < imitation or total <= imitation:
            return rates[0] + (rates[1] - rates[0]) * steps / imitation
        return rates[1] + (rates[2] - rates[1]) * (steps - imitation) / (total - imitation)

    return rate


def _device(name: str) -> Any:
    try:
        return name if name == "auto" else torch.zeros(0, device=name).device
    except (RuntimeError, AssertionError) as failure:
        raise ArgumentError(f"The device {name!r} cannot be used: {failure}") from None
