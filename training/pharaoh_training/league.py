"""Collecting a rollout from all of a recipe's game groups."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pharaoh_agents.networks import encoder_for
from pharaoh_agents.networks.weights import fit_of
from pharaoh_gym import ArgumentError
from pharaoh_training.groups import GameGroup
from pharaoh_training.policies import BoardPolicy
from pharaoh_training.recipe import POOL, Recipe, Table
from pharaoh_training.run_folder import Progress, check_finite
from pharaoh_training.samples import RolloutSamples
from pharaoh_training.workers import share_out


def _playable(recipe: Recipe, policy: Any) -> list[Table]:
    """The game groups that `policy` can play. Only optional ones are left out."""
    game = recipe.load_game()
    is_free = type(policy) is BoardPolicy and encoder_for(game, policy.shape.encoder).fits_any_board
    playable = []
    for number, table in enumerate(recipe.tables, 1):
        if is_free or fit_of(recipe.load_game(table)) == fit_of(game):
            playable.append(table)
        elif not table.optional:
            raise ArgumentError(
                f"Game group {number} has another map, and this policy plays one map."
            )
    if not playable:
        raise ArgumentError("Every game group has another map, and this policy plays one map.")
    return playable


def _shared_out(tables: list[Table], workers: int) -> list[Table]:
    """Split each game group that is more than one worker's share of the games."""
    total = sum(table.games for table in tables)
    return [
        table.model_copy(update={"games": len(part)})
        for table in tables
        for part in np.array_split(range(table.games), -(-table.games * workers // total))
        if len(part)
    ]


class League:
    """The game groups, and the weights that play in them. `agents` are objects that they name."""

    def __init__(
        self, recipe: Recipe, policy: Any, progress: Progress, agents: Mapping[str, Any]
    ) -> None:
        self._recipe, self._progress = recipe, progress
        # A resumed run plays new games.
        self._generator = np.random.default_rng([recipe.seed, progress.steps])
        tables = _shared_out(_playable(recipe, policy), recipe.workers)
        self.groups = [
            GameGroup(recipe, table, policy, agents, generator)
            for table, generator in zip(tables, self._generator.spawn(len(tables)), strict=True)
        ]
        self.games = sum(table.games for table in tables)
        is_shared = recipe.workers > 1
        self._threaded = [group for group in self.groups if is_shared and group.is_compiled()]
        self._is_imitating = False

    def imitates_at(self, steps: int) -> bool:
        return steps < self._recipe.imitation_steps

    def rollout_length(self, steps: int, goal: int) -> int:
        """The decisions in each game of the rollout at `steps`: fewer, where a phase ends."""
        end = min(goal, self._recipe.imitation_steps) if self.imitates_at(steps) else goal
        return min(self._recipe.n_steps, -(-(end - steps) // self.games))

    def prepare(self, policy: Any, steps: int) -> None:
        """Set all that changes between rollouts."""
        recipe, latest = self._recipe, policy.state_dict()
        check_finite(policy)
        self._is_imitating = self.imitates_at(steps)
        pool, challenger = [*self._progress.pool, latest], self._progress.challenger or latest
        gone = steps / (recipe.shaping_steps or recipe.steps)
        for group in self.groups:
            group.actor.follow(policy)
            group.rollouts.shaping_weight = recipe.shaping * max(1 - gone, 0)
            for name, snapshot in group.snapshots.items():
                snapshot.take(
                    pool[self._generator.integers(len(pool))] if name == POOL else challenger
                )

    def collect(self, n_steps: int) -> RolloutSamples:
        """Play a rollout of `n_steps` decisions in every game."""

        def play_the_others() -> None:
            for group in self.groups:
                if group not in self._threaded:
                    for _ in group.play(n_steps, self._is_imitating):
                        pass

        jobs = [group.play(n_steps, self._is_imitating) for group in self._threaded]
        share_out(jobs, self._recipe.workers, play_the_others)
        parts, logs = zip(*(group.take() for group in self.groups), strict=True)
        steps: list[dict[str, Any]] = [
            {key: np.concatenate([each[key] for each in step]) for key in step[0]}
            | {"infos": [{}] * self.games}
            for step in zip(*logs, strict=True)
        ]
        return RolloutSamples(parts, self.groups[0].actor, self._recipe, steps)
