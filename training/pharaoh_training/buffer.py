"""A lighter buffer for stock MaskablePPO, which a saved model gets if it learns on."""

from collections.abc import Generator, Sequence
from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples
from stable_baselines3.common.buffers import RolloutBuffer

from pharaoh_gym import Symmetry


class Buffer(MaskableRolloutBuffer):
    """Keeps masks as booleans. Each sample is shown as it is, or under one of `symmetries`."""

    def __init__(self, *args: Any, symmetries: Sequence[Symmetry] = (), **settings: Any) -> None:
        self._symmetries = symmetries
        super().__init__(*args, **settings)

    def reset(self) -> None:
        self.mask_dims = int(self.action_space.n)  # type: ignore[attr-defined]
        self.action_masks = np.ones((self.buffer_size, self.n_envs, self.mask_dims), np.bool_)
        RolloutBuffer.reset(self)

    def get(  # type: ignore[override]
        self, batch_size: int | None = None
    ) -> Generator[MaskableRolloutBufferSamples, None, None]:
        total = self.buffer_size * self.n_envs
        stored = (self.observations, self.actions, self.values, self.log_probs, self.advantages)
        columns = [each.reshape(total, -1) for each in (*stored, self.returns, self.action_masks)]
        for chosen in torch.randperm(total).split(batch_size or total):  # type: ignore[no-untyped-call]
            observations, actions, *numbers, masks = (each[chosen.numpy()] for each in columns)
            self._augment(observations, actions, masks)
            sample = (observations, actions, *(column[:, 0] for column in numbers), masks)
            yield MaskableRolloutBufferSamples(*(self.to_torch(a, copy=False) for a in sample))

    def _augment(self, observations: Any, actions: Any, masks: Any) -> None:
        # The samples are shuffled, so equal runs of them are random shares.
        share = len(actions) // (len(self._symmetries) + 1)
        for index, symmetry in enumerate(self._symmetries):
            rows = slice(index * share, (index + 1) * share)
            observations[rows] = observations[rows].take(symmetry.observation, axis=1)
            masks[rows] = masks[rows].take(symmetry.action, axis=1)
            actions[rows] = np.argsort(symmetry.action)[actions[rows].astype(np.intp)]
