"""Reward for points and growth, which say far more about a move than the one win at the end."""

import numpy as np

from pharaoh_agents.networks.encoding import parts_of
from pharaoh_gym import ArgumentError, Game
from pharaoh_gym.native.structs import Array


class Lead:
    """The observer's score over its opponents' mean, plus its growth at `growth_points` each."""

    def __init__(self, game: Game, growth_points: float = 0.0) -> None:
        if "scores" not in game.observation_layout:
            raise ArgumentError(f"{game.name} has no running scores to shape by. Set shaping = 0.")
        self._scores, self._players = game.observation_layout["scores"], game.num_players
        measure = parts_of(game.name).growth
        if growth_points and not measure:
            raise ArgumentError(f"{game.name} has no measure of growth. Set growth_points = 0.")
        self._growth = measure(game) if measure and growth_points else None
        self._growth_points = growth_points

    def __call__(self, observations: Array) -> Array:
        scores = self._scores.of(observations)[:, : self._players].astype(np.float32)
        lead: Array = scores[:, 0] - scores[:, 1:].sum(axis=1) / (self._players - 1)
        return lead + self._growth_points * self._growth(observations) if self._growth else lead
