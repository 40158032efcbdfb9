"""MaskablePPO that collects from a league, and can begin by copying a teacher."""

import functools
from collections.abc import Sequence
from typing import Any

from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.utils import explained_variance

from pharaoh_training.actors import Gradient
from pharaoh_training.league import League
from pharaoh_training.loss import Loss, terms_of
from pharaoh_training.optimizers import MuonAndAdam
from pharaoh_training.samples import Minibatch
from pharaoh_training.workers import Team

_Gradient = tuple[Gradient, dict[str, float]]
"""With the terms of the loss, by name."""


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
        if len(self.rollout_buffer.values) < 2:  # One advantage has no spread to be scaled by.
            return
        self.policy.set_training_mode(True)
        self._update_learning_rate(self.policy.optimizer)
        samples: Any = self.rollout_buffer
        team = Team(self.workers)
        for _ in range(self.n_epochs):
            for batch in samples.minibatches(self.batch_size, imitates=self.is_imitating):
                jobs = [functools.partial(self._gradient, p) for p in batch.split(self.workers)]
                self._step(team.run(jobs), team)
            self._n_updates += 1
        explained = explained_variance(samples.values, samples.returns)
        self.logger.record("train/explained_variance", explained)

    def _step(self, parts: Sequence[_Gradient], team: Team) -> None:
        gradients, terms = zip(*parts, strict=True)
        optimizer = self.policy.optimizer
        optimizer.zero_grad()
        first, *others = gradients
        for other in others:
            first.vector.add_(other.vector)
        for parameter, slopes in first.parts():
            if parameter.requires_grad:
                parameter.grad = slopes
            else:
                slopes.zero_()
        first.vector.mul_((self.max_grad_norm / (first.vector.norm() + 1e-6)).clamp_(max=1))
        if isinstance(optimizer, MuonAndAdam):
            optimizer.step(team=team)
        else:
            optimizer.step()
        for name in terms[0]:
            self.logger.record_mean(f"train/{name}", sum(each[name] for each in terms))

    def _gradient(self, batch: Minibatch) -> _Gradient:
        samples: Any = self.rollout_buffer
        losses, remaining = Loss.zeros(), self._current_progress_remaining
        losses["imitates"] = self.is_imitating
        losses["clip_range"] = self.clip_range(remaining)  # type: ignore[operator]
        for name in ("vf_coef", "chance_coef", "ent_coef"):
            losses[name] = getattr(self, name)
        return samples.gradient(self.policy, batch, losses), terms_of(losses)

    def _excluded_save_params(self) -> list[str]:
        return [*super()._excluded_save_params(), "league"]
