"""The folder of one run: its settings, and a checkpoint that a crash cannot spoil."""

import json
import platform
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import metadata
from typing import Any

import torch
from pydantic import Field

from pharaoh_agents.networks.tensor_files import read_tensors, write_tensors
from pharaoh_agents.networks.weights import fit_of
from pharaoh_gym import ArgumentError, FormatError, checks
from pharaoh_gym.files import PathLike, as_path, read_json, write_atomically
from pharaoh_training.recipe import Recipe, read_recipe

_CHECKPOINT_FORMAT, _CHECKPOINT_VERSION = "pharaoh-gym checkpoint", 3
_SETTINGS = "recipe.json"
_RESULTS = ("ppo.safetensors", "model.zip", "evaluations.json", "curve.png")
_FIXED_KEYS = ("net_arch", "action_width", "encoder", "optimizer")
_PACKAGES = ("pharaoh-gym", "numba", "numpy", "gymnasium", "sb3-contrib", "torch")

Tensors = dict[str, torch.Tensor]


class Evaluation(checks.Schema):
    """`win_rate` is the policy's, alone against the opponent in all the other seats."""

    steps: int
    opponent: str
    win_rate: float
    low: float
    high: float
    undecided: float
    """The share of the games that were cut off."""
    conceded: float | None = None
    """The opponent's win rate, alone against the policy. A run of version 1 lacks it."""
    conceded_low: float | None = None
    conceded_high: float | None = None


class _Labels(checks.Schema):
    steps: int
    seconds: float
    pool_size: int
    evaluations: list[Evaluation]
    earlier_stages: list[dict[str, Any]] = Field(default_factory=list)


@dataclass
class Progress:
    """All that a run needs to go on, beside the policy and its optimiser."""

    steps: int = 0
    seconds: float = 0.0
    """Of processor time."""
    pool: list[Tensors] = field(default_factory=list)
    evaluations: list[Evaluation] = field(default_factory=list)
    challenger: Tensors = field(default_factory=dict)
    earlier_stages: list[dict[str, Any]] = field(default_factory=list)
    """The runs that made the start's weights."""


def check_finite(policy: Any) -> None:
    if not all(tensor.isfinite().all() for tensor in policy.state_dict().values()):
        raise ArgumentError(
            "The weights are no longer finite, so the last checkpoint stays as it is. "
            "Resume it with a lower learning_rate."
        )


def stored_recipe(folder: PathLike) -> Recipe:
    """Read a run's recipe, to resume it with.

    Args:
        folder: The run's folder.

    Returns:
        The recipe, with every key and game option filled in.

    Raises:
        ArgumentError: The folder holds no run.
        FormatError: Its recipe is damaged.
    """
    path = as_path(folder) / _SETTINGS
    if not path.is_file():
        raise ArgumentError(f"{folder} holds no run to resume.")
    data = read_json(path)
    if not isinstance(data, dict):
        raise FormatError(f"{path} is not a recipe.")
    return read_recipe(data)


def recipe_to_resume(folder: PathLike, named: Recipe | None, changes: Mapping[str, Any]) -> Recipe:
    """The run's own recipe with `changes`. A `named` one must come to the same."""
    own = stored_recipe(folder).changed(changes)
    if named is None:
        return own
    if named.game != own.game:
        raise ArgumentError(f"The run in {folder} is of {own.game}, not of {named.game}.")
    wanted, stored = (
        each.with_all_options().model_dump() for each in (named.changed(changes), own)
    )
    if differing := [key for key in wanted if wanted[key] != stored[key]]:
        raise ArgumentError(
            f"The run in {folder} differs from this recipe in {', '.join(differing)}. To go on "
            f"with the run's own settings, name no recipe: --resume --folder {folder}"
        )
    return own


class RunFolder:
    def __init__(self, path: PathLike) -> None:
        self.path = as_path(path)
        self._evaluations = self.path / "evaluations.json"
        self._checkpoint = self.path / "checkpoint.safetensors"

    def evaluations(self) -> list[Evaluation]:
        """Those up to the last checkpoint."""
        stored = read_json(self._evaluations) if self._evaluations.is_file() else []
        return [checks.parse(Evaluation, each, "evaluation key", FormatError) for each in stored]

    def has_checkpoint(self) -> bool:
        return self._checkpoint.exists()

    def check_usable(self, recipe: Recipe, resume: bool) -> None:
        """Refuse to overwrite a run, or to go on from one whose weights mean something else."""
        if not self.has_checkpoint():
            for name in (name for name in _RESULTS if (self.path / name).exists()):
                raise ArgumentError(
                    f"{self.path} holds {name}, but no checkpoint to go on from. A new run would "
                    "overwrite it, so use another folder."
                )
            return
        if not resume:
            raise ArgumentError(
                f"{self.path} already holds a run. Resume it, or use another folder."
            )
        if fit_of(stored_recipe(self.path).load_game()) != fit_of(recipe.load_game()):
            raise ArgumentError(f"The run in {self.path} is of another game or map.")

    def write_settings(self, recipe: Recipe) -> None:
        whole = recipe.with_all_options()
        versions = {name: metadata.version(name) for name in _PACKAGES}
        write_atomically(self.path / _SETTINGS, whole.model_dump_json(indent=1))
        versions["python"] = platform.python_version()
        write_atomically(self.path / "versions.json", json.dumps(versions, indent=1))

    def save(self, policy: Any, progress: Progress) -> None:
        """Replace the checkpoint. The pool is in the same file, so the two always agree."""
        groups = {"policy": policy.state_dict(), "challenger": progress.challenger}
        groups |= {
            f"optimizer.{i}": each for i, each in policy.optimizer.state_dict()["state"].items()
        }
        groups |= {f"pool.{i}": weights for i, weights in enumerate(progress.pool)}
        tensors = {
            f"{group}/{name}": torch.as_tensor(value).cpu().numpy()
            for group, values in groups.items()
            for name, value in values.items()
            if value is not None
        }
        labels = _Labels(
            steps=progress.steps,
            seconds=progress.seconds,
            pool_size=len(progress.pool),
            evaluations=progress.evaluations,
            earlier_stages=progress.earlier_stages,
        ).model_dump()
        write_tensors(
            self._checkpoint, tensors, _CHECKPOINT_FORMAT, _CHECKPOINT_VERSION, run=labels
        )
        write_atomically(self._evaluations, json.dumps(labels["evaluations"], indent=1))

    def restore(self, policy: Any, recipe: Recipe | None = None) -> Progress:
        """Load the checkpoint into `policy`, which `recipe` goes on training."""
        tensors, stored = read_tensors(self._checkpoint, _CHECKPOINT_FORMAT, _CHECKPOINT_VERSION)
        labels = checks.parse(_Labels, stored.get("run"), "checkpoint key", FormatError)
        groups: dict[str, Tensors] = {}
        for key, array in tensors.items():
            group, _, name = key.partition("/")
            groups.setdefault(group, {})[name] = torch.tensor(array)
        try:
            policy.load_state_dict(groups["policy"])
            pool = [groups[f"pool.{index}"] for index in range(labels.pool_size)]
        except (KeyError, RuntimeError) as failure:
            raise FormatError(f"{self._checkpoint} is of another policy: {failure}") from None
        for key in _FIXED_KEYS if recipe else ():
            if getattr(recipe, key) != getattr(stored_recipe(self.path), key):
                raise ArgumentError(
                    f"{key} cannot change in the run in {self.path}. Start another."
                )
        if recipe and bool(recipe.chance_coef) != bool(stored_recipe(self.path).chance_coef):
            raise ArgumentError(
                f"chance_coef cannot be turned on or off in the run in {self.path}. Start another."
            )
        moments = {int(g.partition(".")[2]): each for g, each in groups.items() if "optimizer" in g}
        policy.optimizer.load_state_dict(policy.optimizer.state_dict() | {"state": moments})
        return Progress(
            labels.steps,
            labels.seconds,
            pool,
            labels.evaluations,
            groups.get("challenger", {}),
            labels.earlier_stages,
        )
