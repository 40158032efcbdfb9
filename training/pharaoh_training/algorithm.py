"""MaskablePPO that collects from a league, and can begin by copying a teacher."""

import contextlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.utils import explained_variance

from pharaoh_training.league import League
from pharaoh_training.policies import Outputs
from pharaoh_training.samples import Minibatch, Targets

_Gradient = tuple[dict[torch.nn.Parameter, torch.Tensor], dict[str, float]]
"""By parameter, and then the terms of the loss by name."""


class LeaguePPO(MaskablePPO):
    """PPO on weighted samples, whose rollouts come from `league`, from every learning seat."""

    league: League
    batch_size: int
    chance_coef = 0.0
    workers = 1
    """The threads that share each minibatch. Torch's own would stall on a busy machine."""
    is_imitating = False

    def collect_rollouts(
        self, _env: Any, callback: BaseCallback, _buffer: Any, _n_steps: int, _masks: bool = True
    ) -> bool:
        self.policy.set_training_mode(False)
        self.is_imitating = self.league.imitates_at(self.num_timesteps)
        callback.on_rollout_start()
        self.rollout_buffer = None  # type: ignore[assignment]  # The next one reuses its memory.
        self.league.prepare(self.policy, self.num_timesteps)
        samples = self.league.collect(self._rollout_length())
        self.rollout_buffer = samples  # type: ignore[assignment]
        for step in samples.steps:
            self.num_timesteps += self.n_envs
            callback.update_locals(step)
            if not callback.on_step():
                return False
        callback.on_rollout_end()
        return True

    def _rollout_length(self) -> int:
        return self.league.rollout_length(self.num_timesteps, self._total_timesteps)

    def train(self) -> None:
        is_last = self.num_timesteps >= self._total_timesteps
        if not is_last and (steps := self.league.head_start(self._rollout_length())):
            self.league.prepare(self.policy, self.num_timesteps)
            self.league.play(steps, meanwhile=lambda: self._update(self.workers // 2))
        else:
            self._update(self.workers)

    def _update(self, workers: int) -> None:
        if len(self.rollout_buffer.values) < 2:  # One advantage has no spread to be scaled by.
            return
        self.policy.set_training_mode(True)
        self._update_learning_rate(self.policy.optimizer)
        samples: Any = self.rollout_buffer
        setting = torch.set_num_threads, (torch.get_num_threads(),)  # Each thread has its own.
        with ThreadPoolExecutor(workers, "update", *setting) as threads:
            for _ in range(self.n_epochs):
                for batch in samples.minibatches(self.batch_size, imitates=self.is_imitating):
                    first, *others = batch.split(workers)
                    pending = threads.map(self._gradient, others)
                    self._step([self._gradient(first), *pending])
                self._n_updates += 1
        explained = explained_variance(samples.values, samples.returns)
        self.logger.record("train/explained_variance", explained)

    def _step(self, parts: Sequence[_Gradient]) -> None:
        gradients, terms = zip(*parts, strict=True)
        self.policy.optimizer.zero_grad()
        for parameter, first in gradients[0].items():
            parameter.grad = sum((each[parameter] for each in gradients[1:]), first).contiguous()
        torch.nn.utils.clip_grad_norm_(self.policy.parameters(), self.max_grad_norm)
        with getattr(self.policy, "precision", contextlib.nullcontext)():  # Muon's products gain.
            self.policy.optimizer.step()
        for name in terms[0]:
            self.logger.record_mean(f"train/{name}", sum(each[name] for each in terms))

    def _gradient(self, batch: Minibatch) -> _Gradient:
        samples: Any = self.rollout_buffer
        outputs, targets = samples.evaluate(self.policy, batch, imitates=self.is_imitating)
        terms = {
            name: targets.weights @ each for name, each in self._terms(outputs, targets).items()
        }
        factors = {"value_loss": self.vf_coef, "chance_loss": self.chance_coef}
        factors |= {"imitation_loss": 1, "policy_gradient_loss": 1, "entropy_loss": self.ent_coef}
        loss: Any = sum(factors[name] * term for name, term in terms.items() if name in factors)
        parameters = [each for each in self.policy.parameters() if each.requires_grad]
        found = zip(
            parameters, torch.autograd.grad(loss, parameters, allow_unused=True), strict=True
        )
        gradient = {parameter: each for parameter, each in found if each is not None}
        return gradient, {name: term.item() for name, term in terms.items()}

    def _terms(self, outputs: Outputs, targets: Targets) -> dict[str, torch.Tensor]:
        """The losses of each decision, and what else is logged."""
        terms = {"value_loss": (outputs.values - targets.returns) ** 2}
        if outputs.chance_logits is not None and targets.chances is not None:
            log_chances = outputs.chance_logits.log_softmax(dim=1)
            terms["chance_loss"] = -(targets.chances * log_chances).sum(dim=1)
        if self.is_imitating:  # The learner has played, and copies the teacher's choice (DAgger).
            return terms | {"imitation_loss": -outputs.log_probs}
        clip = self.clip_range(self._current_progress_remaining)  # type: ignore[operator]
        log_ratios = outputs.log_probs - targets.old_log_probs
        ratios, advantages = log_ratios.exp(), targets.advantages
        gains = torch.min(ratios * advantages, ratios.clamp(1 - clip, 1 + clip) * advantages)
        return terms | {
            "policy_gradient_loss": -gains,
            "entropy_loss": -outputs.entropies,
            "approx_kl": ratios - 1 - log_ratios,
            "clip_fraction": ((ratios - 1).abs() > clip).float(),
        }

    def _excluded_save_params(self) -> list[str]:
        return [*super()._excluded_save_params(), "league"]
