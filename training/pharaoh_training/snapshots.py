"""Agents that play a policy's weights, as a training opponent or in an evaluation."""

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from pharaoh_agents.networks import Ppo
from pharaoh_gym import Game, View
from pharaoh_training.policies import BoardPolicy


class PolicyAgent:
    """Any masked SB3 policy, acting in batches."""

    def __init__(self, policy: Any, *, deterministic: bool) -> None:
        self._policy, self._deterministic = policy, deterministic

    def act(self, view: View) -> int:
        return int(self.act_batch(view.observation[None], view.mask[None])[0])

    def act_batch(self, observations: NDArray[np.uint8], masks: NDArray[np.bool_]) -> Any:
        seen = torch.as_tensor(observations, device=self._policy.device)
        with torch.no_grad():
            return self._policy._predict(seen, self._deterministic, masks).cpu().numpy()


class Snapshot:
    """A copy of a policy as an `agent`, whose weights can be swapped while it plays."""

    def __init__(self, policy: Any, game: Game, *, deterministic: bool) -> None:
        # SB3's policies keep their last distribution, whose tensors cannot be copied.
        last = getattr(policy.action_dist, "distribution", None)
        self._policy = copy.deepcopy(policy, {id(last): None})
        self._policy.set_training_mode(False)
        self.agent: Ppo | PolicyAgent
        if type(policy) is BoardPolicy:
            self.agent = Ppo(game, 0, weights=policy.export(), temperature=float(not deterministic))
        else:
            self.agent = PolicyAgent(self._policy, deterministic=deterministic)

    def take(self, weights: Mapping[str, torch.Tensor]) -> None:
        self._policy.load_state_dict(weights)
        if isinstance(self.agent, Ppo):
            self.agent.weights.record[:] = self._policy.export().record
