"""A saved MaskablePPO as an agent. Importing this module needs the `train` extra."""

import zipfile
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO

from pharaoh_gym import FormatError, Game, View, checks
from pharaoh_gym.agent import NamedAgent


class Sb3Model(NamedAgent):
    """The policy in an SB3 zip file. Such a file holds pickles, so loading it runs its code."""

    class Parameters(checks.Schema):
        path: str
        deterministic: bool = True
        """Play the likeliest action, and not one drawn from the policy."""

    def __init__(self, game: Game, seed: int | None = None, **parameters: Any) -> None:
        super().__init__(game, seed, **parameters)
        self._policy = _read_policy(self.parameters.path)
        self._policy.set_training_mode(False)
        self._check_spaces()

    def reset(self, seed: int | None = None) -> None:
        self._generator_state = torch.Generator().manual_seed(checks.seed_bits(seed)).get_state()

    def act(self, view: View) -> int:
        self.check_turn(view)
        return int(self.act_batch(view.observation[None], view.mask[None])[0])

    def act_batch(
        self, observations: NDArray[np.uint8], masks: NDArray[np.bool_]
    ) -> NDArray[np.int64]:
        seen: Any = torch.tensor(observations)
        if isinstance(self._policy.observation_space, spaces.Dict):
            seen = {"observation": seen, "action_mask": torch.tensor(masks)}
        # SB3 draws from torch's global generator, so that is lent our state for the call.
        with torch.no_grad(), torch.random.fork_rng(devices=[]):
            torch.set_rng_state(self._generator_state)
            actions = self._policy._predict(seen, self.parameters.deterministic, masks)
            self._generator_state = torch.get_rng_state()
        return actions.numpy()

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


def _read_policy(path: str) -> Any:
    if not zipfile.is_zipfile(path):
        raise FormatError(f"{path} is cut short, or is not a zip file.")
    try:
        with torch.random.fork_rng(devices=[]):
            # A stored seed would reseed the global generators, and no rollout buffer is needed.
            return MaskablePPO.load(path, device="cpu", seed=None, n_envs=1, n_steps=2).policy
    except Exception as failure:
        raise FormatError(
            f"{path} cannot be loaded as a MaskablePPO: {type(failure).__name__}: {failure}"
        ) from failure
