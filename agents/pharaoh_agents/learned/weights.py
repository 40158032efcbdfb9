"""A board network's weights as a file of plain tensors, labelled with the game that they fit."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pharaoh_agents.learned.network import Weights
from pharaoh_agents.learned.tensor_files import read_tensors, write_tensors
from pharaoh_gym import FormatError, Game
from pharaoh_gym.files import PathLike
from pharaoh_gym.native.structs import Array

FORMAT = "pharaoh-gym weights"
VERSION = 1
"""Fixes the network's shape, and what the encoders give it."""

SHIPPED = Path(__file__).with_name("shipped")


def fit_of(game: Game) -> dict[str, Any]:
    """What weights must agree with: all that fixes the actions and the observation."""
    fit: dict[str, Any] = {"game": game.name, "game version": game.version}
    if "map" in game.options:
        layout = {key: game.options["map"][key] for key in ("grid", "harbours")}
        fit["map"] = hashlib.sha256(json.dumps(layout, sort_keys=True).encode()).hexdigest()[:12]
    return fit


@dataclass(frozen=True)
class TrainedWeights:
    record: Array
    """An array of one `Weights`."""
    fit: Mapping[str, Any]
    about: Mapping[str, Any]
    """How they were made: the recipe, the steps, the time and the results."""

    @classmethod
    def from_tensors(
        cls, tensors: Mapping[str, Array], fit: Mapping[str, Any], about: Mapping[str, Any]
    ) -> "TrainedWeights":
        record = Weights.zeros()
        for name in Weights.dtype.names or ():
            shape = record[name].shape[1:]
            if name not in tensors or tensors[name].shape != shape:
                raise FormatError(f"The weights need a tensor {name!r} of shape {shape}.")
            record[name] = tensors[name]
            if not np.isfinite(record[name]).all():
                raise FormatError(f"The tensor {name!r} holds values that are not finite.")
        return cls(record, fit, about)

    @classmethod
    def load(cls, path: PathLike) -> "TrainedWeights":
        tensors, labels = read_tensors(path, FORMAT, VERSION)
        fit, about = labels.get("fit"), labels.get("about")
        if not (isinstance(fit, dict) and isinstance(about, dict)):
            raise FormatError(f"{path} does not say which game its weights are for.")
        return cls.from_tensors(tensors, fit, about)

    def save(self, path: PathLike) -> None:
        tensors = {name: self.record[name][0] for name in Weights.dtype.names or ()}
        write_tensors(path, tensors, FORMAT, VERSION, fit=self.fit, about=self.about)

    def check_fit(self, game: Game) -> None:
        for what, wanted in fit_of(game).items():
            if self.fit.get(what) != wanted:
                raise FormatError(
                    f"These weights are for another {what}: {self.fit.get(what)!r}, "
                    f"not {wanted!r}. "
                    "Train for this one with `pharaoh-gym train`, and give ppo:weights=FILE."
                )
