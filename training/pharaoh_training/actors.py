"""The learner's side of a rollout: it picks actions, and keeps what the update will need."""

import copy
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
import torch

from pharaoh_gym.native.structs import Array
from pharaoh_training.loss import Outputs, add_losses


def views_like(tensors: Collection[torch.Tensor], vector: torch.Tensor) -> Iterator[torch.Tensor]:
    """The parts of `vector`, which holds arrays of these shapes end to end."""
    parts = vector.split_with_sizes(list(map(torch.numel, tensors)))
    return map(torch.Tensor.view_as, parts, tensors)


class Gradient(NamedTuple):
    parameters: list[torch.nn.Parameter]
    vector: torch.Tensor
    """Their slopes, end to end."""

    def parts(self) -> Iterator[tuple[torch.nn.Parameter, torch.Tensor]]:
        """Each parameter, with a view of its slopes."""
        return zip(self.parameters, views_like(self.parameters, self.vector), strict=True)


class Decisions(NamedTuple):
    actions: Array
    values: Array
    kept: dict[str, Array]
    """The inputs, the `log_probs`, the `chosen` action, the `advice` and any `win_chances`."""


class Actor(Protocol):
    """It plays a copy of the policy, which changes only when it is told to `follow`."""

    def follow(self, policy: Any) -> None:
        """Take the policy's present weights."""

    def decide(self, observations: Array, masks: Array, advice: Array) -> Decisions:
        """Draw an action for each row. `advice` is the teacher's, and counts only in imitation."""

    def gradient(
        self, policy: Any, kept: dict[str, Array], rows: Array, targets: Array, losses: Array
    ) -> Gradient:
        """Of `policy`'s loss on any group's `rows`. The terms are added to the one of `losses`."""


def gradient_by_torch(
    policy: Any, outputs: Sequence[torch.Tensor], targets: Array, losses: Array
) -> Gradient:
    """`outputs` are the columns of `Outputs`, with or without the chances."""
    table = torch.column_stack([each.float() for each in outputs])
    slopes = torch.zeros(len(table), Outputs.dtype.itemsize // table.itemsize)
    slopes[:, : table.shape[1]] = table.detach()
    add_losses(losses, targets, slopes.numpy().view(Outputs.dtype)[:, 0])
    parameters = [each for each in policy.parameters() if each.requires_grad]
    given = slopes[:, : table.shape[1]].to(table.device)
    found = torch.autograd.grad(table, parameters, given, allow_unused=True)
    used = {key: each for key, each in zip(parameters, found, strict=True) if each is not None}
    return Gradient(list(used), torch.cat([each.flatten() for each in used.values()]))


class TorchActor:
    """For any masked SB3 policy."""

    def __init__(self, policy: Any) -> None:
        self._policy, self.device = copy.deepcopy(policy), policy.device
        self._policy.set_training_mode(False)

    def follow(self, policy: Any) -> None:
        self._policy.load_state_dict(policy.state_dict())

    def decide(self, observations: Array, masks: Array, advice: Array) -> Decisions:
        with torch.no_grad():
            seen = torch.as_tensor(observations, device=self.device)
            outputs = [each.flatten().float() for each in self._policy(seen, action_masks=masks)]
        actions, values, log_probs = torch.stack(outputs).cpu().numpy()
        chosen = actions.astype(np.int64)
        kept = {"observations": observations, "masks": masks, "log_probs": log_probs}
        return Decisions(chosen, values, kept | {"chosen": chosen, "advice": advice})

    def gradient(
        self, policy: Any, kept: dict[str, Array], rows: Array, targets: Array, losses: Array
    ) -> Gradient:
        names = "observations", "advice" if losses["imitates"] else "chosen", "masks"
        seen, played, masks = (torch.from_numpy(kept[name][rows]) for name in names)
        values, log_probs, entropies = policy.evaluate_actions(
            seen.to(self.device), played.to(self.device), masks
        )
        outputs = values, log_probs, -log_probs if entropies is None else entropies
        return gradient_by_torch(policy, outputs, targets, losses)
