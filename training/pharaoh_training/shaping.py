"""Reward for points and growth, which say far more about a move than the one win at the end."""

from typing import Any

import numpy as np
from stable_baselines3.common.vec_env import VecEnv, VecEnvWrapper

from cheops_env.components import RESOURCES, SUPPLY, Item
from pharaoh_agents.cheops.pips import corner_pips
from pharaoh_gym import ArgumentError, Game
from pharaoh_gym.native.structs import Array

_PIECES = [Item.ROAD, Item.SHIP]
_WORTH_OF_A_PIECE = 0.1


class Growth:
    """How far the learner's side of a Cheops board has grown, from its observations."""

    def __init__(self, game: Game) -> None:
        layout = game.observation_layout
        self._corners, self._supply = layout["corners"], layout["supply"]
        self._pips = corner_pips(game.board)[:, :RESOURCES].astype(np.float32)

    def __call__(self, observations: Array) -> Array:
        income = self._corners.of(observations)[:, :, 0] @ self._pips
        placed = np.take(SUPPLY, _PIECES) - self._supply.of(observations)[:, 0, _PIECES]
        # The root favours a new resource, and the pieces pay for the long way to it.
        growth: Array = np.sqrt(income).sum(axis=1) + _WORTH_OF_A_PIECE * placed.sum(axis=1)
        return growth


class RewardLead(VecEnvWrapper):
    """Pays `weight` for each point gained on the opponents. `Growth` counts as `growth` points.

    Unlike `VecShapeReward`, it takes nothing back when the game ends. A close loss then beats a
    rout, which speeds up learning but bends the goal, so a run fades the weight to nothing.
    """

    def __init__(self, venv: VecEnv, weight: float, growth: float = 0.0) -> None:
        super().__init__(venv)
        self.weight = weight
        game = venv.unwrapped.game  # type: ignore[attr-defined]
        if "scores" not in game.observation_layout:
            raise ArgumentError(f"{game.name} has no running scores to shape by. Set shaping = 0.")
        self._scores, self._seats = (
            game.observation_layout["scores"],
            game.observation_layout["seats"],
        )
        self._growth, self._growth_points = Growth(game) if growth else None, growth
        self._before: Array = np.zeros(venv.num_envs)

    def _lead(self, observations: Array) -> Array:
        """Over the opponents' mean. Tables may differ in how many they are."""
        scores, rivals = self._scores.of(observations), self._seats.of(observations)[:, 1:]
        lead: Array = scores[:, 0] - scores[:, 1:].sum(axis=1) / rivals.sum(axis=1)
        if self._growth:
            lead += self._growth_points * self._growth(observations)
        return lead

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
