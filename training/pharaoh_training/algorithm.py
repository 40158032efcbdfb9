"""MaskablePPO that collects from a league, and can begin by copying a teacher."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from torch.nn import functional

from pharaoh_training.league import League
from pharaoh_training.lessons import Lesson


class LeaguePPO(MaskablePPO):
    """Its update is MaskablePPO's own. Its rollouts come from `league`, from every learning seat.

    With `overlaps`, a second thread collects the next rollout during each update. That rollout's
    policy is then one update old, which PPO's ratio allows for.
    """

    league: League
    batch_size: int
    overlaps = False
    is_imitating = False
    _next_lesson: Future[Lesson] | None = None

    def collect_rollouts(
        self, _env: Any, callback: BaseCallback, _buffer: Any, n_steps: int, _masks: bool = True
    ) -> bool:
        self.policy.set_training_mode(False)
        waiting, self._next_lesson = self._next_lesson, None
        lesson = waiting.result() if waiting else None
        self.is_imitating = self.league.imitates_at(self.num_timesteps)
        callback.on_rollout_start()
        if lesson is None:
            self.league.prepare(self.policy, self.num_timesteps)
            lesson = self.league.collect(n_steps)
        self.rollout_buffer = lesson  # type: ignore[assignment]
        for step in lesson.steps:
            self.num_timesteps += self.n_envs
            callback.update_locals(step)
            if not callback.on_step():
                return False
        callback.on_rollout_end()
        if self.overlaps and self.num_timesteps < self._total_timesteps:
            self.league.prepare(self.policy, self.num_timesteps)
            collector = ThreadPoolExecutor(1)
            self._next_lesson = collector.submit(self.league.collect, n_steps)
            collector.shutdown(wait=False)
        return True

    def train(self) -> None:
        if len(self.rollout_buffer.values) < 2:  # One advantage has no spread to be scaled by.
            return
        if self.is_imitating:
            self._imitate()
        else:
            super().train()

    def _imitate(self) -> None:
        """The learner has played, and now copies what the teacher would have played (DAgger)."""
        self.policy.set_training_mode(True)
        self._update_learning_rate(self.policy.optimizer)
        lesson: Any = self.rollout_buffer
        for _ in range(self.n_epochs):
            for sample in lesson.get(self.batch_size, actions="advice"):
                values, log_probs, _ = self.policy.evaluate_actions(
                    sample.observations, sample.actions, sample.action_masks
                )
                value_loss = functional.mse_loss(values.flatten(), sample.returns)
                self.policy.optimizer.zero_grad()
                (self.vf_coef * value_loss - log_probs.mean()).backward()  # type: ignore[no-untyped-call]
                torch.nn.utils.clip_grad_norm_(self.policy.parameters(), self.max_grad_norm)
                self.policy.optimizer.step()
                self.logger.record_mean("train/imitation_loss", -log_probs.mean().item())
                self.logger.record_mean("train/value_loss", value_loss.item())

    def _excluded_save_params(self) -> list[str]:
        return [*super()._excluded_save_params(), "league", "_next_lesson"]
