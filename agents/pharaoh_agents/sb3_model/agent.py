"""The agent that plays a saved MaskablePPO."""

import os
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.utils import obs_as_tensor
from stable_baselines3.common.vec_env import VecNormalize

from pharaoh_agents.sb3_model.reading import read_normalizer, read_policy
from pharaoh_gym import ArgumentError, FormatError, Game, View, checks, files
from pharaoh_gym.agent import NamedAgent
from pharaoh_gym.agent.importing import import_object
from pharaoh_gym.sb3 import load_model


class Sb3Model(NamedAgent):
    """The policy in an SB3 zip file. Nothing in the file is run, unless it is trusted."""

    class Parameters(checks.Schema):
        path: str
        deterministic: bool = True
        """Play the likeliest action, and not one drawn from the policy."""
        normalize: Any = None
        """What training did to observations: the file that `VecNormalize.save` wrote, the
        `VecNormalize` itself, a function of a float array or its "module:name", or "none"."""
        trust: bool = False
        """Load both files as SB3 does, which runs code from them. A model with classes of its own
        needs this."""

    _normalize: Callable[[Any], Any] | None = None

    def __init__(self, game: Game, seed: int | None = None, **parameters: Any) -> None:
        super().__init__(game, seed, **parameters)
        self._policy: Any
        with torch.random.fork_rng(devices=[]):  # New layers draw from the global generator.
            load = _trusted_policy if self.parameters.trust else read_policy
            self._policy, last_seen = load(self.parameters.path)
        self._policy.set_training_mode(False)
        self._check_spaces()
        self._normalize = _normalizer(self.parameters.normalize, self.parameters.trust)
        if self._normalize:
            self._check_normalizer()
        elif self.parameters.normalize is None and _are_scaled(last_seen):
            raise FormatError(
                f"{self.parameters.path} was trained on scaled observations, and would play badly "
                f"on raw ones. Give it the scaling, as in {self.parameters.path}:normalize="
                "vecnormalize.pkl, with the file that VecNormalize.save wrote."
            )

    def reset(self, seed: int | None = None) -> None:
        self._generator_state = torch.Generator().manual_seed(checks.seed_bits(seed)).get_state()

    def act(self, view: View) -> int:
        self.check_turn(view)
        return int(self.act_batch(view.observation[None], view.mask[None])[0])

    def act_batch(
        self, observations: NDArray[np.uint8], masks: NDArray[np.bool_]
    ) -> NDArray[np.int64]:
        seen = obs_as_tensor(self._inputs(observations, masks), torch.device("cpu"))
        # SB3 draws from torch's global generator, so that is lent our state for the call.
        with torch.no_grad(), torch.random.fork_rng(devices=[]):
            torch.set_rng_state(self._generator_state)
            actions = self._policy._predict(seen, self.parameters.deterministic, masks)
            self._generator_state = torch.get_rng_state()
        return actions.numpy()

    def _inputs(self, observations: NDArray[np.uint8], masks: NDArray[np.bool_]) -> Any:
        seen: Any = np.array(observations, np.float32)
        if isinstance(self._policy.observation_space, spaces.Dict):
            seen = {"observation": seen, "action_mask": np.array(masks, np.float32)}
        return self._normalize(seen) if self._normalize else seen

    def _check_normalizer(self) -> None:
        view = self.game.new_state(0).view(0)
        try:
            is_sound = np.isfinite(_own(self._inputs(view.observation[None], view.mask[None])))
            if is_sound.shape != (1, view.observation.size) or not is_sound.all():
                raise ValueError("its result is not finite, or has another shape")
        except (TypeError, ValueError, AssertionError, KeyError) as failure:
            raise FormatError(f"`normalize` does not fit this game: {failure}.") from failure

    def _check_spaces(self) -> None:
        seen = self._policy.observation_space
        if isinstance(seen, spaces.Dict) and seen.keys() <= {"observation", "action_mask"}:
            seen = seen.get("observation", seen)
        has = seen.shape, getattr(self._policy.action_space, "n", None)
        needs = (self.game.observation_layout.size,), self.game.num_actions
        if has != needs:
            raise FormatError(
                f"{self.parameters.path} is for another game or map: it has observations of shape "
                f"{has[0]} and {has[1]} actions, and this game has {needs[0]} and {needs[1]}."
            )


def _own(seen: Any) -> Any:
    """The observation itself, where it comes in a dict beside the mask."""
    return seen["observation"] if isinstance(seen, dict | spaces.Dict) else seen


def _trusted_policy(path: str) -> tuple[Any, Any]:
    # A stored seed would reseed the global generators, and no rollout buffer is needed.
    model = load_model(path, device="cpu", seed=None, n_envs=1, n_steps=2)
    return model.policy, model._last_obs


def _are_scaled(last_seen: Any) -> bool:
    """A saved model keeps its last observations. Ours are whole numbers of 0 or more."""
    last = np.zeros(1) if last_seen is None else _own(last_seen)
    return bool((last % 1).any() or (last < 0).any())


def _normalizer(given: Any, trust: bool) -> Callable[[Any], Any] | None:
    if given is None or given is False or (isinstance(given, str) and given.lower() == "none"):
        return None
    if isinstance(given, str | os.PathLike):
        source, _, name = os.fspath(given).rpartition(":")
        is_function = source and name.isidentifier() and not files.as_path(given).is_file()
        read = _unpickled if trust else read_normalizer
        given = import_object(source, name) if is_function else read(given)
    if isinstance(given, VecNormalize):
        return given.normalize_obs
    if not callable(given):
        raise ArgumentError(f"`normalize` is a VecNormalize or a function, not {given!r:.80}.")
    return given


def _unpickled(path: files.PathLike) -> Any:
    try:
        return pickle.loads(files.as_path(path).read_bytes())
    except Exception as failure:  # A pickle may raise anything.
        raise FormatError(f"{path} is not a saved VecNormalize: {failure}") from failure
