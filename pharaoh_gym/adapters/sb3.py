"""Stable-Baselines3's `VecEnv`, on a batch and with masks for MaskablePPO."""

import inspect
import time
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import DTypeLike, NDArray

from pharaoh_gym import checks
from pharaoh_gym.adapters.common import (
    BYTES,
    chosen_dtype,
    chosen_game,
    refuse_normalised_bytes,
    space_of,
    step_limit,
)
from pharaoh_gym.adapters.episodes import Episodes, OnIllegal, Seat
from pharaoh_gym.adapters.opponents import Opponents
from pharaoh_gym.adapters.rendering import Renderer, render_metadata
from pharaoh_gym.adapters.shaping import Potential, Shaping, wrong_wrapper
from pharaoh_gym.agent import CompiledAgent
from pharaoh_gym.errors import ArgumentError, require_extra
from pharaoh_gym.game import Game
from pharaoh_gym.native.structs import Array

require_extra("train", "stable_baselines3")

from stable_baselines3.common.monitor import Monitor  # noqa: E402
from stable_baselines3.common.vec_env import VecEnv, VecEnvWrapper  # noqa: E402
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices  # noqa: E402

__all__ = ["SeatVecEnv", "VecShapeReward", "make_vec_env"]


def make_vec_env(
    game: str | Game, n_envs: int = 1, *, seed: int | None = None, **settings: Any
) -> "SeatVecEnv":
    """Make Stable-Baselines3's vector environment: one seat in each of many games.

    Args:
        game: A game's name, or a loaded `Game`.
        n_envs: How many games.
        seed: Fixes the games from the first `reset` on. A model's own `seed` replaces it.
        **settings: Those of `SeatVecEnv`, such as `opponents` and `dtype`, and the game's options.

    Returns:
        The environment, ready for MaskablePPO.

    Raises:
        ArgumentError: A setting or an option is unknown or out of range.
    """
    env = SeatVecEnv(game, n_envs, **settings)
    env.seed(seed)
    return env


class SeatVecEnv(VecEnv):
    """One seat in many games, as a `VecEnv`. It reports episodes as `Monitor` does.

    Every array that it returns is fresh: SB3 keeps them across steps.

    Args:
        game: A game's name, or a loaded `Game`.
        n_envs: How many games.
        opponents: One agent for all other seats, or a list in the order of play after the learner.
        seat: The learner's seat, or "random" to draw one for each game.
        skip_forced: Whether the learner's move is played for it where only one is legal.
        opening_moves: How many random moves start each game.
        on_illegal: "forfeit" ends the episode with reward -1. "raise" raises `IllegalMoveError`.
        dtype: The observations' type, "uint8" or "float32". The values are the same, unscaled.
            `VecNormalize` needs "float32".
        max_episode_steps: Truncates an episode after this many of the learner's steps.
        threads: How many threads share the games. The games do not depend on it.
        render_mode: "ansi", "rgb_array", "human" or None.
        **options: The game's options, if it is given by name.

    Raises:
        ArgumentError: A setting or an option is unknown or out of range.
    """

    # For a pickle that lacks them.
    _dtype = BYTES
    _most_steps: int | None = None

    def __init__(
        self,
        game: str | Game,
        n_envs: int = 1,
        *,
        opponents: Opponents = "random",
        seat: Seat = "random",
        skip_forced: bool = True,
        opening_moves: int = 0,
        on_illegal: OnIllegal = "forfeit",
        max_episode_steps: int | None = None,
        dtype: DTypeLike = "uint8",
        threads: int = 1,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.game = game = chosen_game(game, options, SeatVecEnv)
        self._dtype, self._most_steps = chosen_dtype(dtype), step_limit(max_episode_steps)
        self._renderer = Renderer(render_mode)
        self.render_mode = render_mode
        self._episodes = Episodes(
            game,
            n_envs,
            opponents=opponents,
            seat=seat,
            skip_forced=skip_forced,
            opening_moves=opening_moves,
            on_illegal=on_illegal,
            threads=threads,
        )
        self.num_envs = self._episodes.size
        actions: Any = gymnasium.spaces.Discrete(game.num_actions)
        super().__init__(self.num_envs, space_of(game.observation_layout, self._dtype), actions)
        self.metadata = render_metadata()
        self._actions: Any = None
        self._lengths = np.zeros(self.num_envs, np.int64)
        self._made_at = time.time()

    def action_masks(self) -> NDArray[np.bool_]:
        """(games, actions): the legal actions."""
        return self._episodes.masks(when_over=True)

    def agent_actions(self, agent: str | CompiledAgent) -> NDArray[np.int64]:
        """Ask what an agent would play in the learner's place, for imitation.

        Args:
            agent: A compiled agent, or its name.

        Returns:
            An action for each game.
        """
        return self._episodes.advice(agent)

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Keep a seed for the next `reset`.

        Args:
            seed: Fixes all the games. Unlike in SB3's own, None uses no global generator.

        Returns:
            SB3's list of seeds, of which only the first is used.
        """
        return super().seed(checks.seed_bits(seed))

    def reset(self) -> Array:
        refuse_normalised_bytes()
        self._episodes.reset(self._seeds[0])
        self._reset_seeds()
        self._reset_options()
        self._lengths[:] = 0
        return self._observations()

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        episodes = self._episodes
        episodes.step(self._actions)
        self._lengths += 1
        if self._most_steps:
            episodes.cut_off(self._lengths >= self._most_steps)
        rewards, terminated, truncated = episodes.results()
        dones = terminated | truncated
        infos: list[dict[str, Any]] = [{"seat": seat} for seat in episodes.seats.tolist()]
        if dones.any():
            self._describe_endings(np.flatnonzero(dones), rewards, truncated, infos)
            self._lengths[dones] = 0
            episodes.reset(where=dones)
        return self._observations(), rewards.astype(np.float32), dones, infos

    def get_images(self) -> list[Any]:
        states = map(self._episodes.state, range(self.num_envs))
        return list(map(Renderer("rgb_array").render, states))

    def render(self, mode: str | None = None) -> Any:
        """Draw the games.

        Args:
            mode: The environment's `render_mode`, or None for that.

        Returns:
            All games tiled in one picture. As text or in a window, the first game only.
        """
        if self.render_mode == "rgb_array" or mode not in (None, self.render_mode):
            return super().render(mode)
        return self._renderer.render(self._episodes.state(0))

    def close(self) -> None:
        self._renderer.close()

    # SB3 expects an object behind each game. Here, this one object answers for them all.

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * len(self._games(indices))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise ArgumentError(f"The games have no {attr_name!r} to set. Make a new environment.")

    def env_method(
        self, method_name: str, *_arguments: Any, indices: VecEnvIndices = None, **_keywords: Any
    ) -> list[Any]:
        if method_name != "action_masks":
            raise ArgumentError(f"The games' only method is 'action_masks', not {method_name!r}.")
        masks = self.action_masks()
        return list(masks if indices is None else masks[self._games(indices)])

    def env_is_wrapped(self, wrapper_class: type[Any], indices: VecEnvIndices = None) -> list[bool]:
        return [wrapper_class is Monitor] * len(self._games(indices))

    def _games(self, indices: VecEnvIndices) -> NDArray[np.int64]:
        return checks.indices(list(self._get_indices(indices)), "indices", self.num_envs)

    def _observations(self) -> Array:
        if self.render_mode == "human":
            self.render()
        return self._episodes.observations().astype(self._dtype, copy=False)

    def _describe_endings(
        self, games: Array, rewards: Array, truncated: Array, infos: list[dict[str, Any]]
    ) -> None:
        endings, finals = self._episodes.endings(games), self._episodes.observations(games)
        seconds = round(time.time() - self._made_at, 6)
        for row, game in enumerate(games.tolist()):
            infos[game] |= {key: rows[row].tolist() for key, rows in endings.items()}
            infos[game] |= {
                "terminal_observation": finals[row].astype(self._dtype),
                "TimeLimit.truncated": truncated.item(game),
                "episode": {"r": rewards.item(game), "l": self._lengths.item(game), "t": seconds},
            }


class VecShapeReward(Shaping, VecEnvWrapper):
    """Shapes the rewards of a `VecEnv`. The returns in `info["episode"]` stay unshaped.

    Args:
        venv: The environment, inside any wrapper that changes observations.
        potential: A function from a batch of observations to one number each.
            None means `ScoreLead`.
        weight: The potential's scale. It may be changed at any time.
        gamma: The learner's discount.

    Raises:
        ArgumentError: The environment is of another kind, a number is out of range, or the game has
            no running score and no potential is given.
    """

    def __init__(
        self,
        venv: VecEnv,
        potential: Potential | None = None,
        *,
        weight: float = 0.1,
        gamma: float = 0.99,
    ) -> None:
        if not isinstance(venv, VecEnv):
            raise wrong_wrapper(self, venv)
        super().__init__(venv)
        self.metadata = venv.metadata
        self._set_up(venv, potential, weight, gamma)

    def reset(self) -> Any:
        observations: Any = self.venv.reset()
        self._before = self._weighted(observations)
        return observations

    def step_wait(self) -> tuple[Any, Array, Array, list[dict[str, Any]]]:
        observations: Any
        observations, rewards, dones, infos = self.venv.step_wait()
        terminated, finals = dones.copy(), {}
        for game in np.flatnonzero(dones).tolist():
            if infos[game].get("TimeLimit.truncated"):
                terminated[game], finals[game] = False, infos[game]["terminal_observation"]
        shaped = rewards + self._bonus(observations, terminated, finals)
        return observations, shaped.astype(np.float32), dones, infos

    # SB3's wrappers keep a table of their class's members, which cannot be pickled.

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "class_attributes"}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(stored, class_attributes=dict(inspect.getmembers(type(self))))
