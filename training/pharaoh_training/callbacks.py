"""What a run does at each checkpoint."""

import copy
import time
from collections.abc import Callable, Mapping
from typing import Any

from stable_baselines3.common.callbacks import BaseCallback

from pharaoh_agents.networks import Ppo, TrainedWeights
from pharaoh_gym.agent import load_agent
from pharaoh_training.evaluation import draw_curve, evaluate
from pharaoh_training.policies import BoardPolicy
from pharaoh_training.recipe import POOL, Recipe
from pharaoh_training.run_folder import Progress, RunFolder, Tensors, check_finite
from pharaoh_training.snapshots import Snapshot


class Checkpoints(BaseCallback):
    """Every `checkpoint_steps`, and at the end: evaluate, add to the league, and save."""

    model: Any

    def __init__(
        self,
        recipe: Recipe,
        folder: RunFolder,
        progress: Progress,
        agents: Mapping[str, Any],
        challenge: Callable[[Any, int], Tensors],
    ) -> None:
        super().__init__()
        self._recipe, self._folder, self._progress = recipe, folder, progress
        self._game, self._challenge = recipe.load_game(), challenge
        self._opponents = {name: agents.get(name, name) for name in recipe.evaluate_against}
        for opponent in self._opponents.values():  # A misspelt name should not wait for its turn.
            load_agent(opponent, self._game)
        self._started = time.process_time() - progress.seconds

    def _on_step(self) -> bool:
        return True

    def _on_rollout_start(self) -> None:
        every = self._recipe.checkpoint_steps
        if self.model.num_timesteps // every > self._progress.steps // every:
            self._save()

    def _on_training_end(self) -> None:
        if self.model.num_timesteps > self._progress.steps:
            self._save()
        else:  # The last run may have stopped just after its last checkpoint.
            self._write_results()

    def _save(self) -> None:
        policy, recipe, progress = self.model.policy, self._recipe, self._progress
        check_finite(policy)
        progress.steps = steps = self.model.num_timesteps
        policy.set_training_mode(False)
        if POOL in recipe.opponent_names():
            progress.pool.append(copy.deepcopy(policy.state_dict()))
            del progress.pool[: -recipe.pool_size]
        try:
            self._evaluate(policy, steps)
            if recipe.challenger_steps and recipe.imitation_steps <= steps < recipe.steps:
                progress.challenger = self._challenge(policy, steps)
        finally:  # Whatever fails, the steps are kept.
            progress.seconds = time.process_time() - self._started
            self._folder.save(policy, progress)
        self._write_results()

    def _evaluate(self, policy: Any, steps: int) -> None:
        agent: Any
        if type(policy) is BoardPolicy:
            weights = self._weights()
            agent = Ppo(self._game, 0, weights=weights, temperature=weights.usual_temperature)
        else:
            agent = Snapshot(policy, self._game, deterministic=True).agent
        games = self._recipe.evaluation_games
        results = list(evaluate(agent, self._game, self._opponents, games, steps))
        for result in results:
            self.logger.record(f"win_rate/{result.opponent}", result.win_rate)
            self.logger.record(f"conceded/{result.opponent}", result.conceded)
        self.logger.dump(steps)
        self._progress.evaluations += results

    def _weights(self) -> TrainedWeights:
        progress = self._progress
        return self.model.policy.export(
            recipe=self._recipe.model_dump(),
            steps=progress.steps,
            seconds=round(progress.seconds),
            results=[e.model_dump() for e in progress.evaluations if e.steps == progress.steps],
            earlier_stages=progress.earlier_stages,
        )

    def _write_results(self) -> None:
        progress, folder = self._progress, self._folder.path
        if type(self.model.policy) is BoardPolicy:
            self._weights().save(folder / "ppo.safetensors")
        if progress.evaluations:
            draw_curve(progress.evaluations, self._game.num_players, folder / "curve.png")
