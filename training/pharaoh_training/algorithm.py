"""MaskablePPO that collects from a league, and can begin by copying a teacher."""

from typing import Any

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.utils import explained_variance

from pharaoh_training.league import League
from pharaoh_training.samples import Minibatch


class LeaguePPO(MaskablePPO):
    """PPO on weighted samples, whose rollouts come from `league`, from every learning seat."""

    league: League
    batch_size: int
    chance_coef = 0.0
    is_imitating = False

    def collect_rollouts(
        self, _env: Any, callback: BaseCallback, _buffer: Any, _n_steps: int, _masks: bool = True
    ) -> bool:
        self.policy.set_training_mode(False)
        self.is_imitating = self.league.imitates_at(self.num_timesteps)
        callback.on_rollout_start()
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
        if len(self.rollout_buffer.values) < 2:  # One advantage has no spread to be scaled by.
            return
        self.policy.set_training_mode(True)
        self._update_learning_rate(self.policy.optimizer)
        samples: Any = self.rollout_buffer
        for _ in range(self.n_epochs):
            for batch in samples.minibatches(
                self.policy, self.batch_size, imitates=self.is_imitating
            ):
                self.policy.optimizer.zero_grad()
                self._loss(batch).backward()  # type: ignore[no-untyped-call]
                torch.nn.utils.clip_grad_norm_(self.policy.parameters(), self.max_grad_norm)
                self.policy.optimizer.step()
            self._n_updates += 1
        self.logger.record(
            "train/explained_variance", explained_variance(samples.values, samples.returns)
        )

    def _loss(self, batch: Minibatch) -> torch.Tensor:
        """In imitation the learner has played, and copies what the teacher would have (DAgger)."""

        def mean(name: str, values: torch.Tensor) -> torch.Tensor:
            total = batch.weights @ values.float()
            self.logger.record_mean(f"train/{name}", total.item())
            return total

        values, log_probs, entropies, chance_logits = batch.outputs
        loss = self.vf_coef * mean("value_loss", (values - batch.returns) ** 2)
        if chance_logits is not None and batch.chances is not None:
            cross_entropies = -(batch.chances * chance_logits.log_softmax(dim=1)).sum(dim=1)
            loss = loss + self.chance_coef * mean("chance_loss", cross_entropies)
        if self.is_imitating:
            return loss + mean("imitation_loss", -log_probs)
        clip = self.clip_range(self._current_progress_remaining)  # type: ignore[operator]
        log_ratios = log_probs - batch.old_log_probs
        ratios = log_ratios.exp()
        mean("approx_kl", (ratios - 1 - log_ratios).detach())
        mean("clip_fraction", (ratios - 1).abs() > clip)
        gains = torch.min(
            ratios * batch.advantages, ratios.clamp(1 - clip, 1 + clip) * batch.advantages
        )
        loss = loss + self.ent_coef * mean("entropy_loss", -entropies)
        return loss + mean("policy_gradient_loss", -gains)

    def _excluded_save_params(self) -> list[str]:
        return [*super()._excluded_save_params(), "league"]
