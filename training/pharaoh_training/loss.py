"""The loss of PPO and of imitation, with its slope in each of a policy's outputs."""

import math

import numpy as np

from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.native.kernels import entry, inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field


class Target(Struct):
    """What one decision's outputs are held against."""

    weight: float = field(np.float32)
    old_log_prob: float = field(np.float32)
    advantage: float = field(np.float32)  # Standardised over the rollout.
    value: float = field(np.float32)
    chances: Array = field(np.float32, MAX_SEATS)  # Zeros, where there is nothing to learn.


class Outputs(Struct):
    """What a policy says now of a decision that was made earlier, or the loss's slopes in that."""

    value: float = field(np.float32)
    log_prob: float = field(np.float32)
    entropy: float = field(np.float32)
    chance_logits: Array = field(np.float32, MAX_SEATS)


class Loss(Struct):
    """The settings, and then the weighted sums over the decisions so far, by SB3's names."""

    imitates: int = field(np.int64)
    clip_range: float = field(np.float64)
    vf_coef: float = field(np.float64)
    chance_coef: float = field(np.float64)
    ent_coef: float = field(np.float64)

    value_loss: float = field(np.float64)
    chance_loss: float = field(np.float64)
    imitation_loss: float = field(np.float64)
    policy_gradient_loss: float = field(np.float64)
    entropy_loss: float = field(np.float64)
    approx_kl: float = field(np.float64)
    clip_fraction: float = field(np.float64)


def terms_of(losses: Array) -> dict[str, float]:
    """The sums that apply, from an array of one `Loss`."""
    (loss,) = losses
    names = ["value_loss"] + ["chance_loss"] * bool(loss["chance_coef"])
    of_ppo = ["policy_gradient_loss", "entropy_loss", "approx_kl", "clip_fraction"]
    names += ["imitation_loss"] if loss["imitates"] else of_ppo
    return {name: float(loss[name]) for name in names}


@inline
def log_softmax(logits: Array) -> None:
    """In place."""
    highest, total = logits[0], np.float32(0)
    for logit in logits:
        highest = max(highest, logit)
    for logit in logits:
        total += math.exp(logit - highest)
    for index in range(len(logits)):
        logits[index] = logits[index] - highest - math.log(total)


@inline
def _add_chance_loss(loss: Loss, target: Target, logits: Array) -> None:
    log_softmax(logits)
    total = 0.0
    for seat in range(MAX_SEATS):
        total += target.chances[seat]
        loss.chance_loss -= target.weight * target.chances[seat] * logits[seat]
    for seat in range(MAX_SEATS):
        excess = total * math.exp(logits[seat]) - target.chances[seat]
        logits[seat] = target.weight * loss.chance_coef * excess


@inline
def _add_policy_loss(loss: Loss, target: Target, outputs: Outputs) -> None:
    weight, log_ratio = target.weight, np.float64(outputs.log_prob) - target.old_log_prob
    ratio = math.exp(log_ratio)
    clipped = min(max(ratio, 1 - loss.clip_range), 1 + loss.clip_range)
    gain, clipped_gain = ratio * target.advantage, clipped * target.advantage
    loss.policy_gradient_loss -= weight * min(gain, clipped_gain)
    loss.entropy_loss -= weight * outputs.entropy
    loss.approx_kl += weight * (ratio - 1 - log_ratio)
    loss.clip_fraction += weight * (clipped != ratio)
    outputs.log_prob = 0.0 if clipped_gain < gain else -weight * gain
    outputs.entropy = -weight * loss.ent_coef


@kernel
def add_loss(loss: Loss, target: Target, outputs: Outputs) -> None:
    """Add one decision's terms to `loss`, and replace `outputs` with the slopes."""
    error = outputs.value - target.value
    loss.value_loss += target.weight * error**2
    outputs.value = target.weight * loss.vf_coef * 2 * error
    _add_chance_loss(loss, target, outputs.chance_logits)
    if loss.imitates:  # The learner has played, and copies the teacher's choice (DAgger).
        loss.imitation_loss -= target.weight * outputs.log_prob
        outputs.log_prob, outputs.entropy = -target.weight, 0.0
    else:
        _add_policy_loss(loss, target, outputs)


@entry
def add_losses(losses: Array, targets: Array, outputs: Array) -> None:
    """As `add_loss`, for an array of one `Loss` and many decisions."""
    for index in range(len(targets)):
        add_loss(losses[0], targets[index], outputs[index])
