"""One rollout of all the tables, as the minibatches of an update."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.buffers import MaskableRolloutBufferSamples

from pharaoh_gym.data import Experience
from pharaoh_training.actors import Actor
from pharaoh_training.recipe import Recipe


class Lesson:
    """It stands in for MaskablePPO's buffer. `steps` holds what a callback sees of each step."""

    def __init__(
        self, parts: list[Experience], actor: Actor, recipe: Recipe, steps: list[dict[str, Any]]
    ) -> None:
        self._actor, self.steps = actor, steps
        self.values, self.advantages, self.returns, self.rewards, numbers = (
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("values", "advantages", "returns", "rewards", "numbers")
        )
        self._kept = {
            name: np.concatenate([part.extras[name] for part in parts]) for name in parts[0].extras
        }
        self.log_probs = self._kept["log_probs"]
        repeats = np.where(numbers < recipe.early_decisions, recipe.early_repeats, 1)
        self._samples = np.arange(len(numbers)).repeat(repeats)

    def get(self, batch_size: int, actions: str = "chosen") -> Iterator[Any]:
        """Shuffled minibatches of nearly equal sizes, so that the last is never a single sample."""
        shuffled = self._samples[torch.randperm(len(self._samples)).numpy()]
        count = min(-(-len(shuffled) // batch_size), len(shuffled) // 2)
        for rows in np.array_split(shuffled, count):
            observations, masks = self._actor.inputs(self._kept, rows)
            columns = np.stack(
                [a[rows] for a in (self.values, self.log_probs, self.advantages, self.returns)]
            )
            numbers = torch.from_numpy(columns).to(self._actor.device)
            chosen = torch.from_numpy(self._kept[actions][rows]).to(self._actor.device)
            yield MaskableRolloutBufferSamples(observations, chosen, *numbers, masks)  # type: ignore[call-arg]
