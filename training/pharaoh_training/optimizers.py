"""Muon for the hidden layers, and Adam for the rest, as the one optimiser that SB3 expects.

Torch has a Muon, but it works in bfloat16, which is 50 times slower on a processor without it.
"""

import functools
from collections.abc import Iterable
from typing import Any

import torch

from pharaoh_training.workers import Team

_OUTPUT_LAYERS = ("action_net", "value_net")
"""SB3's names for them."""
_LEAST_MATRIX = 16
"""A layer with fewer outputs is an output layer under any name."""
_LEAST_FOR_HALF = 2**14
"""With fewer weights, it takes longer to start a product in bfloat16 than to work it out."""
_MOMENTUM, _WEIGHT_DECAY = 0.9, 0.02
_ADAMS_STEP = 0.2
"""The root mean square of a usual Adam step. Muon's get the same, so one learning rate serves."""
_NEWTON_SCHULZ = 3.4445, -4.7750, 2.0315
"""Keller Jordan's coefficients, which bring every singular value near 1 in five rounds."""


def _orthogonalised(matrix: torch.Tensor, is_half: bool) -> torch.Tensor:
    is_tall = matrix.shape[0] > matrix.shape[1]
    wide = (matrix.T if is_tall else matrix) / (matrix.norm() + 1e-12)
    if is_half and matrix.numel() >= _LEAST_FOR_HALF:
        wide = wide.bfloat16()
    linear, cubic, quintic = _NEWTON_SCHULZ
    for _ in range(5):
        gram = wide @ wide.T
        wide = wide.addmm(gram.addmm(gram, gram, beta=cubic, alpha=quintic), wide, beta=linear)
    return wide.T if is_tall else wide


class MuonAndAdam(torch.optim.Adam):
    """Muon steps equally far in every direction of a matrix's gradient, which learns faster."""

    uses_bfloat16 = False

    def __init__(self, parameters: Iterable[torch.Tensor], lr: float) -> None:
        super().__init__(parameters, lr, eps=1e-5, fused=True)

    def find_hidden_layers(self, policy: torch.nn.Module) -> None:
        """Give Muon the policy's hidden layers. Outputs, embeddings and biases stay with Adam."""
        hidden = {
            layer.weight
            for name, layer in policy.named_modules()
            if isinstance(layer, torch.nn.Linear)
            and name.partition(".")[0] not in _OUTPUT_LAYERS
            and min(layer.weight.shape) >= _LEAST_MATRIX
        }
        for each in policy.parameters():
            if each in hidden:
                self.state[each].setdefault("momentum", torch.zeros_like(each))
                self.state[each].setdefault("step", torch.zeros(()))  # Adam's loading wants one.
            elif "momentum" in self.state.get(each, ()):  # Older checkpoints gave Muon more.
                del self.state[each]

    def step(self, closure: Any = None, team: Team | None = None) -> Any:
        """`team` shares the matrices. The largest comes first, as it is about half of the work."""
        jobs = []
        for each in sorted(self.state, key=torch.numel, reverse=True):
            if each.grad is not None and "momentum" in self.state[each]:
                jobs.append(functools.partial(self._step_matrix, each, each.grad))
                each.grad = None  # So Adam passes it over.
        return (team or Team(1)).run([*jobs, functools.partial(super().step, closure)])[-1]

    @torch.no_grad()
    def _step_matrix(self, matrix: torch.Tensor, gradient: torch.Tensor) -> None:
        (group,) = self.param_groups
        momentum = self.state[matrix]["momentum"].lerp_(gradient, 1 - _MOMENTUM)
        direction = _orthogonalised(gradient.lerp(momentum, _MOMENTUM), self.uses_bfloat16)
        size = group["lr"] * _ADAMS_STEP * max(matrix.shape) ** 0.5
        matrix.mul_(1 - group["lr"] * _WEIGHT_DECAY).sub_(direction, alpha=size)
