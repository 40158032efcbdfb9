"""The parts of a run that act between rollouts."""

import copy
import time
from typing import Any

import numpy as np
from stable_baselines3.common.callbacks import BaseCallback

from pharaoh_gym.agent import load_agent
from pharaoh_training.evaluation import draw_curve, evaluate
from pharaoh_training.league import League
from pharaoh_training.policies import BoardPolicy
from pharaoh_training.recipe import Recipe
from pharaoh_training.run_folder import Progress, RunFolder
from pharaoh_training.shaping import RewardLead


class _BetweenRollouts(BaseCallback):
    model: Any

    def _on_step(self) -> bool:
        return True


class Imitation(_BetweenRollouts):
    """The learner plays, and the teacher says what it would have played (DAgger)."""

    def __init__(self, league: League, recipe: Recipe) -> None:
        super().__init__()
        self._league, self._steps = league, recipe.imitation_steps
        self._teachers = league.teachers(recipe.teacher)
        self._advice: list[Any] = []

    def _on_rollout_start(self) -> None:
        self.model.is_imitating = self.model.num_timesteps < self._steps
        self._advice = []
        self._on_step()

    def _on_step(self) -> bool:
        if self.model.is_imitating and len(self._advice) < self.model.n_steps:
            self._advice.append(self._league.advice(self._teachers))
        return True

    def _on_rollout_end(self) -> None:
        if self.model.is_imitating:
            self.model.rollout_buffer.actions[..., 0] = self._advice


class FadeShaping(_BetweenRollouts):
    """Lowers the shaping's weight in a straight line, to nothing at `shaping_steps`."""

    def __init__(self, shaping: RewardLead, recipe: Recipe) -> None:
        super().__init__()
        self._shaping, self._recipe = shaping, recipe

    def _on_rollout_start(self) -> None:
        gone = self.model.num_timesteps / (self._recipe.shaping_steps or self._recipe.steps)
        self._shaping.weight = self._recipe.shaping * max(1 - gone, 0)


class SelfPlay(_BetweenRollouts):
    """Before each rollout, each table's pool seats get a past checkpoint or the latest weights."""

    def __init__(self, league: League, progress: Progress, seed: int) -> None:
        super().__init__()
        self._league, self._progress = league, progress
        self._generator = np.random.default_rng([seed, progress.steps])

    def _on_rollout_start(self) -> None:
        pool = [*self._progress.pool, self.model.policy.state_dict()]
        for stand_in in self._league.stand_ins:
            stand_in.take(pool[self._generator.integers(len(pool))])


class Checkpoints(_BetweenRollouts):
    """Every `checkpoint_steps`, and at the end: evaluate, add to the pool, and save."""

    def __init__(
        self, league: League, recipe: Recipe, folder: RunFolder, progress: Progress
    ) -> None:
        super().__init__()
        self._league, self._recipe, self._folder, self._progress = league, recipe, folder, progress
        for name in recipe.evaluate_against:  # A misspelt name should not wait for an evaluation.
            load_agent(name, league.game)
        self._started = time.process_time() - progress.seconds

    def _on_rollout_start(self) -> None:
        every = self._recipe.checkpoint_steps
        if self.model.num_timesteps // every > self._progress.steps // every:
            self._save()

    def _on_training_end(self) -> None:
        if self.model.num_timesteps > self._progress.steps:
            self._save()

    def _save(self) -> None:
        policy, recipe, progress = self.model.policy, self._recipe, self._progress
        progress.steps = self.model.num_timesteps
        policy.set_training_mode(False)
        results = list(evaluate(policy, self._league.game, recipe, progress.steps))
        for result in results:
            self.logger.record(f"win_rate/{result.opponent}", result.win_rate)
        self.logger.dump(progress.steps)
        progress.evaluations += results
        if self._league.stand_ins:
            progress.pool = [*progress.pool, copy.deepcopy(policy.state_dict())][
                -recipe.pool_size :
            ]
        progress.seconds = time.process_time() - self._started

        if results:
            draw_curve(progress.evaluations, self._folder.path / "curve.png")
        if type(policy) is BoardPolicy:
            weights = policy.export(
                recipe=recipe.model_dump(),
                steps=progress.steps,
                seconds=round(progress.seconds),
                results=[result.model_dump() for result in results],
            )
            weights.save(self._folder.path / "ppo.safetensors")
        self._folder.save(policy, progress)
