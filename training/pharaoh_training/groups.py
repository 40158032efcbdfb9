"""A game group: games with the same options and opponents, which one worker plays."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from pharaoh_agents.networks.weights import LOOKAHEAD
from pharaoh_gym import Game, Symmetry
from pharaoh_gym.agent import is_compiled, load_agent
from pharaoh_gym.batch import OPEN
from pharaoh_gym.data import Experience, Rollouts
from pharaoh_gym.data.rollouts import SELF
from pharaoh_gym.native.structs import Array
from pharaoh_training.actors import Actor, TorchActor
from pharaoh_training.board_actor import BoardActor
from pharaoh_training.policies import BoardPolicy
from pharaoh_training.recipe import CHALLENGER, POOL, Recipe, Table
from pharaoh_training.shaping import potential_for
from pharaoh_training.snapshots import Snapshot

_STRETCH = 3
"""The steps that a worker plays in a row, while the group's games and weights are in its cache."""


class GameGroup:
    """It has its own copies of the networks, and its own `generator`.

    So its games do not depend on which worker plays it, or when. `agents` are objects that the
    recipe names.
    """

    def __init__(
        self,
        recipe: Recipe,
        table: Table,
        policy: Any,
        agents: Mapping[str, Any],
        generator: np.random.Generator,
    ) -> None:
        game: Game = recipe.load_game(table)
        self._recipe, self._generator = recipe, generator
        is_board = type(policy) is BoardPolicy  # A subclass may have other layers.
        self.actor: Actor = BoardActor(policy, game, generator) if is_board else TorchActor(policy)
        self.snapshots = {
            name: Snapshot(policy, game, deterministic=False)
            for name in (POOL, CHALLENGER)
            if name in table.opponent_names()
        }
        named = {**agents, **{name: each.agent for name, each in self.snapshots.items()}}
        self._game, self._table, self._named = game, table, named
        self.rollouts = self.new_rollouts()
        self._steps: list[dict[str, Array]] = []
        self._teacher = None
        if recipe.imitation_steps and recipe.teacher != LOOKAHEAD:
            self._teacher = load_agent(agents.get(recipe.teacher, recipe.teacher), game, 0)
        self._views = [None, *(game.symmetries if recipe.augment else ())]
        self._opponents = [named.get(name, name) for name in table.opponent_names() - {SELF}]

    def new_rollouts(self) -> Rollouts:
        """New games, with the group's options and opponents."""
        recipe, game, table = self._recipe, self._game, self._table
        return Rollouts(
            game,
            table.games,
            _with_objects(table.opponents, self._named),
            seed=int(self._generator.integers(2**62, 2**63)),  # Far from any that people type.
            opening_moves=table.opening_moves,
            potential=potential_for(game, recipe.growth_points) if recipe.shaping else None,
            refund=False,
            keep=(),
        )

    def is_compiled(self) -> bool:
        """Whether no agent runs in Python, where one need not be safe to use from two threads."""
        players = self._opponents + ([self._teacher] if self._teacher else [])
        return isinstance(self.actor, BoardActor) and all(
            is_compiled(load_agent(each, self.rollouts.game, 0)) for each in players
        )

    def play(self, n_steps: int, imitates: bool) -> Iterator[int]:
        """Play until the rollout has `n_steps`. After each stretch, yield the decisions left."""
        while len(self._steps) < n_steps:
            self._steps.append(self._step(imitates))
            if len(self._steps) % _STRETCH == 0:
                yield (n_steps - len(self._steps)) * len(self.rollouts)

    def take(self) -> tuple[Experience, list[dict[str, Array]]]:
        """Hand over the rollout. The list has what a callback sees of each step."""
        recipe, steps, self._steps = self._recipe, self._steps, []
        return self.rollouts.take(recipe.gamma, recipe.gae_lambda, recipe.value_lambda), steps

    def _step(self, imitates: bool) -> dict[str, Array]:
        rollouts = self.rollouts
        observations, masks = rollouts.observations, rollouts.masks
        advice = np.full(len(rollouts), -1)
        if imitates:
            advice = rollouts.batch.agent_actions(self._teacher)
        view: Symmetry | None = self._views[self._generator.integers(len(self._views))]
        if view:
            observations = observations.take(view.observation, axis=1)
            masks, advice = masks.take(view.action, axis=1), np.argsort(view.action)[advice]
        actions, values, kept = self.actor.decide(observations, masks, advice)
        actions = view.action[actions] if view else actions
        if self._recipe.chance_coef:
            kept["is_self_play"] = (rollouts.seated.seatings == OPEN).all(axis=1)
        rewards, dones = rollouts.step(actions, values, **kept)
        return {"actions": actions, "values": values, "rewards": rewards, "dones": dones}


def _with_objects(opponents: Any, named: Mapping[str, Any]) -> Any:
    if isinstance(opponents, dict):
        return {named.get(name, name): weight for name, weight in opponents.items()}
    if isinstance(opponents, list):
        return [named.get(name, name) for name in opponents]
    return named.get(opponents, opponents)
