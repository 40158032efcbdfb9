"""The folder of one run: its settings, and a checkpoint that a crash cannot spoil."""

import json
import platform
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any

import torch

from pharaoh_agents.networks.tensor_files import read_tensors, write_tensors
from pharaoh_agents.networks.weights import fit_of
from pharaoh_gym import ArgumentError, FormatError, checks
from pharaoh_gym.files import PathLike, read_json, write_atomically
from pharaoh_training.recipe import Recipe, read_recipe

_CHECKPOINT_FORMAT, _CHECKPOINT_VERSION = "pharaoh-gym checkpoint", 1
_SETTINGS = "recipe.json"
_PACKAGES = ("pharaoh-gym", "numba", "numpy", "gymnasium", "sb3-contrib", "torch")

Tensors = dict[str, torch.Tensor]


class Evaluation(checks.Schema):
    steps: int
    opponent: str
    win_rate: float
    low: float
    high: float
    undecided: float
    """The share of the games that were cut off."""


class _Labels(checks.Schema):
    steps: int
    seconds: float
    pool_size: int
    evaluations: list[Evaluation]


@dataclass
class Progress:
    """All that a run needs to go on, beside the policy and its optimiser."""

    steps: int = 0
    seconds: float = 0.0
    """Of processor time."""
    pool: list[Tensors] = field(default_factory=list)
    evaluations: list[Evaluation] = field(default_factory=list)


def stored_recipe(folder: PathLike) -> Recipe:
    """The recipe of the run in `folder`, with every key and game option filled in."""
    path = Path(folder) / _SETTINGS
    if not path.is_file():
        raise ArgumentError(f"{folder} holds no run to resume.")
    data = read_json(path)
    if not isinstance(data, dict):
        raise FormatError(f"{path} is not a recipe.")
    return read_recipe(data)


class RunFolder:
    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        self._evaluations = self.path / "evaluations.json"
        self._checkpoint = self.path / "checkpoint.safetensors"

    def evaluations(self) -> list[Evaluation]:
        """Those up to the last checkpoint."""
        stored = read_json(self._evaluations) if self._evaluations.is_file() else []
        return [checks.parse(Evaluation, each, "evaluation key", FormatError) for each in stored]

    def check_usable(self, recipe: Recipe, resume: bool) -> None:
        """Refuse to overwrite a run, or to go on from one whose weights mean something else."""
        if not self._checkpoint.exists():
            return
        if not resume:
            raise ArgumentError(
                f"{self.path} already holds a run. Resume it, or use another folder."
            )
        if fit_of(stored_recipe(self.path).load_game()) != fit_of(recipe.load_game()):
            raise ArgumentError(f"The run in {self.path} is of another game or map.")

    def write_settings(self, recipe: Recipe) -> None:
        whole = recipe.changed({"options": recipe.load_game().definition.stored_options()})
        versions = {name: metadata.version(name) for name in _PACKAGES}
        write_atomically(self.path / _SETTINGS, whole.model_dump_json(indent=1))
        versions["python"] = platform.python_version()
        write_atomically(self.path / "versions.json", json.dumps(versions, indent=1))

    def save(self, policy: Any, progress: Progress) -> None:
        """Replace the checkpoint. The pool is in the same file, so the two always agree."""
        groups = {"policy": policy.state_dict()}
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
        ).model_dump()
        write_tensors(
            self._checkpoint, tensors, _CHECKPOINT_FORMAT, _CHECKPOINT_VERSION, run=labels
        )
        write_atomically(self._evaluations, json.dumps(labels["evaluations"], indent=1))

    def restore(self, policy: Any) -> Progress:
        """Load the checkpoint into `policy`. A run that died before its first starts anew."""
        if not self._checkpoint.exists():
            return Progress()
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
        moments = {int(g.partition(".")[2]): each for g, each in groups.items() if "optimizer" in g}
        policy.optimizer.load_state_dict(policy.optimizer.state_dict() | {"state": moments})
        return Progress(labels.steps, labels.seconds, pool, labels.evaluations)
