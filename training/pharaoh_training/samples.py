"""One rollout of all the game groups, as the minibatches of an update."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from pharaoh_gym.data import Experience
from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.native.structs import Array
from pharaoh_training.actors import Actor, Gradient
from pharaoh_training.loss import Target
from pharaoh_training.recipe import Recipe

_POLICY_PART, _VALUE_PART, _EVEN_PART = 0.6, 0.3, 0.1
"""How much of a sample's priority follows its policy gradient, its value error, and neither."""


class Minibatch(NamedTuple):
    """Some of a rollout's decisions."""

    rows: Array
    weights: Array
    """They undo the bias of the draw, and sum to 1 over a whole minibatch."""

    def split(self, count: int) -> list["Minibatch"]:
        """Up to `count` parts, whose losses add up to the whole one's."""
        parts = min(count, len(self.rows))
        return list(map(Minibatch, *(np.array_split(each, parts) for each in self)))


def inclusion_chances(priorities: Array, share: float) -> Array:
    """Chances in proportion to `priorities`, but at most 1, whose mean is `share`."""
    falling = np.sort(priorities)[::-1].astype(np.float64)
    # With the first k certain, the others share what is left.
    scales = (share * len(falling) - np.arange(len(falling))) / falling[::-1].cumsum()[::-1]
    return np.minimum(priorities * scales[np.argmax(scales * falling <= 1)], 1)


def _for_all_seats(chances: Array) -> Array:
    return np.pad(chances.astype(np.float32), ((0, 0), (0, MAX_SEATS - chances.shape[1])))


class RolloutSamples:
    """It takes the place of SB3's buffer. `steps` holds what a callback sees of each step."""

    def __init__(
        self, parts: Sequence[Experience], actor: Actor, recipe: Recipe, steps: list[dict[str, Any]]
    ) -> None:
        self._actor, self.steps, self._share = actor, steps, recipe.update_share
        self.values, self.advantages, self.returns, self.rewards, numbers = (
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("values", "advantages", "returns", "rewards", "numbers")
        )
        self._kept = {
            name: np.concatenate([part.extras[name] for part in parts])
            for name in parts[0].extras
            if name != "win_chances"  # Its width is each group's number of players.
        }
        self.log_probs = self._kept["log_probs"]
        self._repeats = np.where(numbers < recipe.early_decisions, recipe.early_repeats, 1)
        self._chances = None
        if recipe.chance_coef:
            # Against weaker players, every seat would learn that it is the favourite.
            targets = np.concatenate([_for_all_seats(part.win_targets) for part in parts])
            self._chances = targets * self._kept["is_self_play"][:, None]

    @functools.cached_property
    def _standardised(self) -> Array:
        return (self.advantages - self.advantages.mean()) / (self.advantages.std() + 1e-8)

    def minibatches(self, batch_size: int, *, imitates: bool) -> Iterator[Minibatch]:
        """One epoch, shuffled. Each minibatch stands for about `batch_size` decisions."""
        included = np.ones(len(self.values))
        if self._share < 1 and not imitates:
            included = inclusion_chances(self._priorities(), self._share)
        order = torch.randperm(len(included)).numpy()
        # Evenly spaced marks on the running total draw each sample with its chance.
        marks = np.floor(included[order].cumsum() + torch.rand(()).item())
        drawn = order[np.diff(marks, prepend=0) > 0]
        count = min(-(-self._repeats.sum() // batch_size), len(drawn))
        for rows in np.array_split(drawn, count) if count else ():
            weights = self._repeats[rows] / included[rows]
            yield Minibatch(rows, weights / weights.sum())

    def targets(self, batch: Minibatch) -> Array:
        """A `Target` for each decision."""
        targets, rows = Target.zeros(len(batch.rows)), batch.rows
        targets["weight"], targets["old_log_prob"] = batch.weights, self.log_probs[rows]
        targets["advantage"], targets["value"] = self._standardised[rows], self.returns[rows]
        if self._chances is not None:
            targets["chances"] = self._chances[rows]
        return targets

    def gradient(self, policy: Any, batch: Minibatch, losses: Array) -> Gradient:
        """Of `policy`'s loss on a minibatch. `losses` holds one `Loss`, which gets its terms."""
        return self._actor.gradient(policy, self._kept, batch.rows, self.targets(batch), losses)

    def _priorities(self) -> Array:
        """About the size of each sample's gradient: a draw by that adds the least noise."""
        policy = np.abs(self._standardised) * -np.expm1(self.log_probs)
        value = np.abs(self.returns - self.values)
        return self._repeats * (
            _POLICY_PART * policy / (policy.mean() + 1e-12)
            + _VALUE_PART * value / (value.mean() + 1e-12)
            + _EVEN_PART
        )
