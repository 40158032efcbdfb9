"""The training environment: tables of games, each with its own options and opponents."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices

from pharaoh_agents.networks.weights import fit_of
from pharaoh_gym import ArgumentError
from pharaoh_gym.adapters.common import space_of
from pharaoh_gym.agent import load_agent
from pharaoh_gym.native.structs import Array
from pharaoh_gym.sb3 import SeatVecEnv
from pharaoh_training.recipe import POOL, Recipe
from pharaoh_training.stand_ins import StandIn


class League(VecEnv):
    """One `VecEnv` over a recipe's tables. Call `seat_opponents` before the first reset."""

    render_mode = None

    def __init__(self, recipe: Recipe) -> None:
        self.game = recipe.load_game()
        self._recipe = recipe
        self._tables: list[SeatVecEnv] = []
        self.stand_ins: list[StandIn] = []
        """One for each table that plays against the pool."""
        self._cuts = np.cumsum([table.games for table in recipe.tables])
        self.num_envs = int(self._cuts[-1])
        actions: Any = gymnasium.spaces.Discrete(self.game.num_actions)
        super().__init__(self.num_envs, space_of(self.game.observation_layout), actions)

    def seat_opponents(self, policy: Any) -> None:
        """Set up the tables. The pool's seats start as copies of `policy`."""
        for number, table in enumerate(self._recipe.tables, 1):
            game, names = self._recipe.load_game(table), table.opponents
            if fit_of(game) != fit_of(self.game):
                raise ArgumentError(f"Table {number} has another map. One policy plays one map.")
            opponents: list[Any] = (
                [names] * (game.num_players - 1) if isinstance(names, str) else names
            )
            if POOL in opponents:
                self.stand_ins.append(StandIn(policy, game, deterministic=False))
                opponents = [
                    self.stand_ins[-1].agent if name == POOL else name for name in opponents
                ]
            self._tables.append(
                SeatVecEnv(
                    game,
                    table.games,
                    opponents=opponents,
                    opening_moves=table.opening_moves,
                    on_illegal="raise",
                )
            )

    def teachers(self, name: str) -> list[Any]:
        """The compiled agent of this name, for each table."""
        return [load_agent(name, table.game, 0) for table in self._tables]

    def advice(self, teachers: list[Any]) -> NDArray[np.int64]:
        """What `teachers` would play in the learner's place."""
        pairs = zip(self._tables, teachers, strict=True)
        return np.concatenate([table.agent_actions(teacher) for table, teacher in pairs])

    def action_masks(self) -> NDArray[np.bool_]:
        return np.concatenate([table.action_masks() for table in self._tables])

    def reset(self) -> NDArray[np.uint8]:
        seeds = np.random.SeedSequence(self._seeds[0]).generate_state(len(self._tables), np.uint64)
        self._reset_seeds()
        for table, seed in zip(self._tables, seeds.tolist(), strict=True):
            table.seed(seed)
        return np.concatenate([table.reset() for table in self._tables])

    def step_async(self, actions: Array) -> None:
        for table, share in zip(self._tables, np.split(actions, self._cuts[:-1]), strict=True):
            table.step_async(share)

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        *arrays, infos = zip(*(table.step_wait() for table in self._tables), strict=True)
        observations, rewards, dones = map(np.concatenate, arrays)
        return observations, rewards, dones, [info for share in infos for info in share]

    def close(self) -> None:
        for table in self._tables:
            table.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        self._tables[0].set_attr(attr_name, value)

    def env_method(
        self, method_name: str, *_arguments: Any, indices: VecEnvIndices = None, **_keywords: Any
    ) -> list[Any]:
        results = getattr(self, method_name)()
        return list(results if indices is None else results[list(self._get_indices(indices))])

    def env_is_wrapped(self, wrapper_class: type[Any], indices: VecEnvIndices = None) -> list[bool]:
        return [
            self._tables[0].env_is_wrapped(wrapper_class)[0] for _ in self._get_indices(indices)
        ]
