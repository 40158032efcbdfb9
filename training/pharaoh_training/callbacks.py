"""What a run does at each checkpoint."""

import copy
import time
from collections.abc import Callable, Mapping
from typing import Any

from stable_baselines3.common.callbacks import BaseCallback

from pharaoh_agents.networks import Ppo
from pharaoh_agents.networks.weights import LOOKAHEAD, LOOKAHEAD_TEMPERATURE
from pharaoh_gym.agent import load_agent
from pharaoh_training.evaluation import draw_curve, evaluate
from pharaoh_training.policies import BoardPolicy
from pharaoh_training.recipe import POOL, Recipe
from pharaoh_training.run_folder import Progress, RunFolder, Tensors, check_finite
from pharaoh_training.stand_ins import StandIn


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

    def _save(self) -> None:
        policy, recipe, progress = self.model.policy, self._recipe, self._progress
        check_finite(policy)
        progress.steps = steps = self.model.num_timesteps
        policy.set_training_mode(False)
        agent = StandIn(policy, self._game, deterministic=True).agent
        if recipe.teacher == LOOKAHEAD:
            agent = Ppo(self._game, 0, weights=policy.export(), temperature=LOOKAHEAD_TEMPERATURE)
        results = list(evaluate(agent, self._game, self._opponents, recipe.evaluation_games, steps))
        for result in results:
            self.logger.record(f"win_rate/{result.opponent}", result.win_rate)
            self.logger.record(f"conceded/{result.opponent}", result.conceded)
        self.logger.dump(steps)
        progress.evaluations += results
        if POOL in recipe.opponent_names():
            progress.pool.append(copy.deepcopy(policy.state_dict()))
            del progress.pool[: -recipe.pool_size]
        if recipe.challenger_steps and recipe.imitation_steps <= steps < recipe.steps:
            progress.challenger = self._challenge(policy, steps)
        progress.seconds = time.process_time() - self._started

        if results:
            draw_curve(
                progress.evaluations, self._game.num_players, self._folder.path / "curve.png"
            )
        if type(policy) is BoardPolicy:
            weights = policy.export(
                recipe=recipe.model_dump(),
                steps=steps,
                seconds=round(progress.seconds),
                results=[result.model_dump() for result in results],
            )
            weights.save(self._folder.path / "ppo.safetensors")
        self._folder.save(policy, progress)
