"""Rebuilding what a model needs to play from SB3's files, without running anything in them.

Such a file holds pickles. Only arrays, spaces, plain settings and the classes of `_MODULES` are
taken from those, and what only training uses is never looked at.
"""

import base64
import contextlib
import importlib
import json
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.utils import ConstantSchedule

import pharaoh_gym
from pharaoh_agents.sb3_model.pickles import NeedsTrustError, Stored, as_array, read_pickle
from pharaoh_gym import FormatError, files
from pharaoh_gym.native.structs import Array

_MODULES = re.compile(
    r"sb3_contrib\.common\.maskable\.policies|stable_baselines3\.common\.torch_layers"
    r"|torch\.nn\.modules\.(activation|linear)|pharaoh_training\.\w+"
)
"""Where a file may name a policy or a layer."""
_GAME = re.compile(r"pharaoh_gym\.[\w.]+:_unpickle")
_VEC_NORMALIZE = "stable_baselines3.common.vec_env.vec_normalize:VecNormalize"
_NOT_FOR_PLAY = ("optimizer_class", "optimizer_kwargs", "device")


def read_policy(path: files.PathLike) -> tuple[MaskableActorCriticPolicy, Any]:
    """The policy in a MaskablePPO's zip file, and the last observations that it saw, or None."""
    with _reading(path, "a MaskablePPO"), zipfile.ZipFile(files.as_path(path)) as archive:
        entries = json.loads(archive.read("data"))

        def entry(key: str) -> Any:
            found = entries[key]
            is_pickled = isinstance(found, dict) and ":serialized:" in found
            return read_pickle(base64.b64decode(found[":serialized:"])) if is_pickled else found

        policy_class = _layer_class(entry("policy_class"))
        if not issubclass(policy_class, MaskableActorCriticPolicy):
            raise TypeError(f"its policy is a {policy_class.__name__}")
        given = entry("policy_kwargs")
        settings = {key: _rebuilt(given[key]) for key in given if key not in _NOT_FOR_PLAY}
        seen, actions = _space(entry("observation_space")), _space(entry("action_space"))
        policy = policy_class(seen, actions, ConstantSchedule(0.0), **settings)
        with archive.open("policy.pth") as weights:
            policy.load_state_dict(torch.load(weights, "cpu", weights_only=True))
        return policy, _rebuilt(entry("_last_obs"))


@dataclass(frozen=True)
class Normalizer:
    """What a `VecNormalize` does to observations."""

    moments: dict[str | None, tuple[Array, Array]]
    """The mean and standard deviation, by key of the observation, or under None for an array."""
    clip: float

    def __call__(self, seen: Any) -> Any:
        if isinstance(seen, dict):
            return {key: self._scaled(key, values) for key, values in seen.items()}
        return self._scaled(None, seen)

    def _scaled(self, key: str | None, values: Array) -> Array:
        if self.moments and (key is None) != (None in self.moments):
            raise ValueError("only one of it and the model takes observations as a dict")
        if key not in self.moments:
            return values
        mean, deviation = self.moments[key]
        return np.clip((values - mean) / deviation, -self.clip, self.clip).astype(np.float32)


def read_normalizer(path: files.PathLike) -> Normalizer:
    """The scaling in a file that `VecNormalize.save` wrote."""
    with _reading(path, "a saved VecNormalize"):
        stored = read_pickle(files.as_path(path).read_bytes())
        if stored.name != _VEC_NORMALIZE:
            raise NeedsTrustError(stored)
        running = stored.state["obs_rms"] if stored.state["norm_obs"] else {}
        epsilon, moments = as_array(stored.state["epsilon"]), {}
        for key, each in running.items() if isinstance(running, dict) else [(None, running)]:
            mean, variance = as_array(each.state["mean"]), as_array(each.state["var"])
            moments[key] = mean, np.sqrt(variance + epsilon)
        return Normalizer(moments, float(as_array(stored.state["clip_obs"])))


@contextlib.contextmanager
def _reading(path: files.PathLike, what: str) -> Iterator[None]:
    try:
        yield
    except NeedsTrustError as needed:
        raise FormatError(
            f"{path} needs {needed}, and to load that would run code that the file chooses. If you "
            "trust whoever made it, give the agent trust=true, as in model.zip:trust=true."
        ) from None
    except zipfile.BadZipFile:
        raise FormatError(f"{path} is cut short, damaged, or not a zip file.") from None
    except Exception as failure:  # Damage shows as any error of pickle's, NumPy's or torch's.
        reason = f"{type(failure).__name__}: {failure}"
        raise FormatError(f"{path} cannot be loaded as {what}: {reason:.300}") from failure


def _rebuilt(stored: Any) -> Any:
    if isinstance(stored, type):
        return _layer_class(stored)
    if isinstance(stored, dict):
        return {key: _rebuilt(value) for key, value in stored.items()}
    if isinstance(stored, list | tuple):
        return type(stored)(map(_rebuilt, stored))
    if not isinstance(stored, Stored):
        return stored
    if stored.name == "collections:OrderedDict":
        return _rebuilt(stored.items)
    if _GAME.fullmatch(stored.name):
        return pharaoh_gym.load(stored.arguments[0], **json.loads(stored.arguments[1]))
    return as_array(stored)[()]


def _layer_class(stored: Any) -> type[torch.nn.Module]:
    module, _, name = stored.name.partition(":")
    if isinstance(stored, type) and _MODULES.fullmatch(module):
        found = getattr(importlib.import_module(module), name)
        if isinstance(found, type) and issubclass(found, torch.nn.Module):
            return found
    raise NeedsTrustError(stored)


def _space(stored: Stored) -> spaces.Space[Any]:
    state = stored.state
    match stored.name:
        case "gymnasium.spaces.box:Box":
            low, high = as_array(state["low"]), as_array(state["high"])
            return spaces.Box(low, high, dtype=low.dtype.type)
        case "gymnasium.spaces.discrete:Discrete":
            return spaces.Discrete(int(as_array(state["n"])))
        case "gymnasium.spaces.multi_binary:MultiBinary":
            return spaces.MultiBinary(_rebuilt(state["n"]))
        case "gymnasium.spaces.dict:Dict":
            parts = state["spaces"] if isinstance(state["spaces"], dict) else state["spaces"].items
            return spaces.Dict([(key, _space(part)) for key, part in parts.items()])
    raise NeedsTrustError(stored)
