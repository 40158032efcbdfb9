"""Reward for points, which says far more about a move than the one win at the end."""

from typing import Any

import numpy as np
from stable_baselines3.common.vec_env import VecEnv, VecEnvWrapper

from pharaoh_gym import ArgumentError
from pharaoh_gym.native.structs import Array


class RewardLead(VecEnvWrapper):
    """Pays `weight` for each point gained on the opponents.

    Unlike `VecShapeReward`, it takes nothing back when the game ends. A close loss then beats a
    rout, which speeds up learning but bends the goal, so a run fades the weight to nothing.
    """

    def __init__(self, venv: VecEnv, weight: float) -> None:
        super().__init__(venv)
        self.weight = weight
        game = venv.unwrapped.game  # type: ignore[attr-defined]
        if "scores" not in game.observation_layout:
            raise ArgumentError(f"{game.name} has no running scores to shape by. Set shaping = 0.")
        self._scores, self._seats = (
            game.observation_layout["scores"],
            game.observation_layout["seats"],
        )
        self._before: Array = np.zeros(venv.num_envs)

    def _lead(self, observations: Array) -> Array:
        """Over the opponents' mean. Tables may differ in how many they are."""
        scores, rivals = self._scores.of(observations), self._seats.of(observations)[:, 1:]
        return scores[:, 0] - scores[:, 1:].sum(axis=1) / rivals.sum(axis=1)

    def reset(self) -> Any:
        observations: Any = self.venv.reset()
        self._before = self._lead(observations)
        return observations

    def step_wait(self) -> tuple[Any, Array, Array, list[dict[str, Any]]]:
        observations: Any
        observations, rewards, dones, infos = self.venv.step_wait()
        before, self._before = self._before, self._lead(observations)
        after = self._before.copy()
        for game in np.flatnonzero(dones):
            after[game] = self._lead(infos[game]["terminal_observation"][None])[0]
        return (
            observations,
            (rewards + self.weight * (after - before)).astype(np.float32),
            dones,
            infos,
        )
