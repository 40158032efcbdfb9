"""A recipe's tables: groups of games, each with its own options and opponents."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pharaoh_agents.networks import encoder_for
from pharaoh_agents.networks.weights import LOOKAHEAD, fit_of
from pharaoh_gym import ArgumentError, Game, Symmetry
from pharaoh_gym.agent import load_agent
from pharaoh_gym.batch import OPEN
from pharaoh_gym.data import Rollouts
from pharaoh_gym.native.structs import Array
from pharaoh_training.actors import actor_for
from pharaoh_training.policies import BoardPolicy
from pharaoh_training.recipe import CHALLENGER, POOL, Recipe, Table
from pharaoh_training.run_folder import Progress, check_finite
from pharaoh_training.samples import RolloutSamples
from pharaoh_training.shaping import potential_for
from pharaoh_training.snapshots import Snapshot


def playable_tables(recipe: Recipe, policy: Any) -> list[tuple[Table, Game]]:
    """The tables that `policy` can play, with their games. Only optional ones are left out."""
    game = recipe.load_game()
    is_free = type(policy) is BoardPolicy and encoder_for(game, policy.shape.encoder).fits_any_board
    playable = []
    for number, table in enumerate(recipe.tables, 1):
        own = recipe.load_game(table)
        if is_free or fit_of(own) == fit_of(game):
            playable.append((table, own))
        elif not table.optional:
            raise ArgumentError(f"Table {number} has another map, and this policy plays one map.")
    if not playable:
        raise ArgumentError("Every table has another map, and this policy plays one map.")
    return playable


class League:
    """Collects rollouts from all the tables. `agents` are objects that tables name."""

    def __init__(
        self, recipe: Recipe, policy: Any, progress: Progress, agents: Mapping[str, Any]
    ) -> None:
        self.game, self._recipe, self._progress = recipe.load_game(), recipe, progress
        # A resumed run plays new games.
        self._generator = np.random.default_rng([recipe.seed, progress.steps])
        self.snapshots: dict[str, list[Snapshot]] = {POOL: [], CHALLENGER: []}
        """One for each table that has such an opponent."""
        tables = playable_tables(recipe, policy)
        self.tables = [self._set_up(*each, policy, agents) for each in tables]
        games = [rollouts.game for rollouts in self.tables]
        self._actor = actor_for(policy, games, self._generator)
        teacher = agents.get(recipe.teacher, recipe.teacher)
        is_copied = recipe.imitation_steps and recipe.teacher != LOOKAHEAD
        self._teachers = [load_agent(teacher, game, 0) for game in games if is_copied]
        self._views = [None, *(self.game.symmetries if recipe.augment else ())]
        self._is_imitating = False

    def _set_up(self, table: Table, game: Game, policy: Any, agents: Mapping[str, Any]) -> Rollouts:
        named, recipe = dict(agents), self._recipe
        for name in self.snapshots.keys() & table.opponent_names():
            self.snapshots[name].append(Snapshot(policy, game, deterministic=False))
            named[name] = self.snapshots[name][-1].agent
        opponents: Any = table.opponents
        if isinstance(opponents, dict):
            opponents = {named.get(name, name): weight for name, weight in opponents.items()}
        elif isinstance(opponents, list):
            opponents = [named.get(name, name) for name in opponents]
        else:
            opponents = named.get(opponents, opponents)
        return Rollouts(
            game,
            table.games,
            opponents,
            seed=int(self._generator.integers(2**62, 2**63)),  # Far from any that people type.
            opening_moves=table.opening_moves,
            potential=potential_for(game, recipe.growth_points) if recipe.shaping else None,
            refund=False,
            keep=(),
        )

    def imitates_at(self, steps: int) -> bool:
        return steps < self._recipe.imitation_steps

    def rollout_length(self, steps: int, goal: int) -> int:
        """The decisions in each game of the rollout at `steps`: fewer, where a phase ends."""
        end = min(goal, self._recipe.imitation_steps) if self.imitates_at(steps) else goal
        return min(self._recipe.n_steps, -(-(end - steps) // sum(map(len, self.tables))))

    def prepare(self, policy: Any, steps: int) -> None:
        """Set all that changes between rollouts. No rollout may be under way."""
        recipe, latest = self._recipe, policy.state_dict()
        check_finite(policy)
        self._actor.follow(policy)
        self._is_imitating = self.imitates_at(steps)
        pool = [*self._progress.pool, latest]
        for snapshot in self.snapshots[POOL]:
            snapshot.take(pool[self._generator.integers(len(pool))])
        for snapshot in self.snapshots[CHALLENGER]:
            snapshot.take(self._progress.challenger or latest)
        gone = steps / (recipe.shaping_steps or recipe.steps)
        for rollouts in self.tables:
            rollouts.shaping_weight = recipe.shaping * max(1 - gone, 0)

    def collect(self, n_steps: int) -> RolloutSamples:
        """Make `n_steps` decisions in every game."""
        recipe = self._recipe
        # A table at a time, so that its games and its opponents' weights stay in the cache.
        played = [[self._step(n) for _ in range(n_steps)] for n in range(len(self.tables))]
        steps: list[dict[str, Any]] = []
        for step in zip(*played, strict=True):
            seen: dict[str, Any] = {key: np.concatenate([t[key] for t in step]) for key in step[0]}
            steps.append(seen | {"infos": [{}] * len(seen["dones"])})
        parts = [t.take(recipe.gamma, recipe.gae_lambda, recipe.value_lambda) for t in self.tables]
        return RolloutSamples(parts, self._actor, recipe, steps)

    def _step(self, table: int) -> dict[str, Array]:
        rollouts = self.tables[table]
        observations, masks = rollouts.observations, rollouts.masks
        advice = np.full(len(rollouts), -1)
        if self._is_imitating:
            advice = rollouts.batch.agent_actions(self._teachers[table])
        view: Symmetry | None = self._views[self._generator.integers(len(self._views))]
        if view:
            observations = observations.take(view.observation, axis=1)
            masks, advice = masks.take(view.action, axis=1), np.argsort(view.action)[advice]
        actions, values, kept = self._actor.decide(rollouts.game, observations, masks, advice)
        actions = view.action[actions] if view else actions
        kept["is_self_play"] = (rollouts.seated.seatings == OPEN).all(axis=1)
        rewards, dones = rollouts.step(actions, values, **kept)
        return {"actions": actions, "values": values, "rewards": rewards, "dones": dones}
