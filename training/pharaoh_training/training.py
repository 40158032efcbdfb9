"""One training run, from top to bottom."""

import functools
import io
from collections.abc import Mapping, Sequence
from typing import Any

from sb3_contrib import MaskablePPO
from stable_baselines3.common import logger
from stable_baselines3.common.callbacks import BaseCallback

from pharaoh_gym import ArgumentError
from pharaoh_gym.files import PathLike, lock_folder, write_atomically
from pharaoh_training.building import build_model, seat_league, take_start
from pharaoh_training.callbacks import Checkpoints
from pharaoh_training.recipe import TARGET, Recipe
from pharaoh_training.run_folder import Progress, RunFolder, Tensors
from pharaoh_training.snapshots import Snapshot


def train(
    recipe: Recipe,
    folder: PathLike,
    *,
    resume: bool = False,
    policy: Any = None,
    policy_kwargs: dict[str, Any] | None = None,
    callbacks: Sequence[BaseCallback] = (),
    progress_bar: bool = False,
    agents: Mapping[str, Any] | None = None,
) -> MaskablePPO:
    """Train by a recipe.

    Args:
        recipe: The settings.
        folder: Where everything is kept.
        resume: Whether to go on from the folder's checkpoint.
        policy: As in SB3. It replaces the recipe's.
        policy_kwargs: As in SB3.
        callbacks: As in SB3.
        progress_bar: As in SB3.
        agents: Agents that have no name or file, under the names that the recipe calls them by
            as opponents, teacher or start.

    Returns:
        The trained model.

    Raises:
        ArgumentError: A setting is wrong or would have no effect, the folder holds or is in use by
            another run, or the weights stop being finite. The last checkpoint is then kept.
        FormatError: The checkpoint or the starting weights cannot be used.
    """
    if not isinstance(recipe, Recipe):
        raise ArgumentError(f"Give a Recipe, such as load_recipe makes, not {recipe!r:.80}.")
    run, agents = RunFolder(folder), agents or {}
    run.check_usable(recipe, resume)
    goes_on = run.has_checkpoint()
    recipe.check_sizes()
    if not goes_on:
        recipe.check_effects()
    model = build_model(recipe, policy, policy_kwargs)
    progress = run.restore(model.policy, recipe) if goes_on else Progress()
    if recipe.start and not goes_on:
        progress = take_start(model.policy, recipe, agents)
    seat_league(model, recipe, progress, agents)
    challenge = functools.partial(_challenge, recipe, policy, policy_kwargs)
    checkpoints = Checkpoints(recipe, run, progress, agents, challenge)

    with lock_folder(run.path):
        run.check_usable(recipe, resume)  # Another run may have finished here meanwhile.
        run.write_settings(recipe)
        model.set_logger(logger.configure(str(run.path / "tensorboard"), ["tensorboard"]))
        try:
            model.learn(
                max(recipe.steps - progress.steps, 0),
                [checkpoints, *callbacks],
                reset_num_timesteps=False,
                progress_bar=progress_bar,
            )
        finally:
            model.logger.close()
        archive = io.BytesIO()
        model.save(archive)
        write_atomically(run.path / "model.zip", archive.getvalue())
    return model


def _challenge(
    recipe: Recipe, policy_class: Any, policy_kwargs: Any, policy: Any, steps: int
) -> Tensors:
    """The weights of a copy of `policy`, after it has trained alone against copies that do not."""
    own = recipe.for_challenger(recipe.challenger_steps)
    model = build_model(
        own.changed({"seed": (own.seed + steps) % 2**32}), policy_class, policy_kwargs
    )
    model.policy.load_state_dict(policy.state_dict())
    target = Snapshot(policy, recipe.load_game(), deterministic=True).agent
    seat_league(model, own.changed({"seed": model.seed}), Progress(), {TARGET: target})
    model.set_logger(logger.Logger(None, []))
    return dict(model.learn(own.steps).policy.state_dict())
