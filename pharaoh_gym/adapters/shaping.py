"""Opt-in reward shaping by a potential, which leaves the best policy as it was.

Each step's reward gains `gamma * weight * potential(after) - weight * potential(before)`. A game
that has ended has no potential. One that was cut off keeps it, as its value is still estimated.
"""

import functools
import math
import numbers
from collections.abc import Callable
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.utils import RecordConstructorArgs
from gymnasium.vector import AutoresetMode, VectorEnv, VectorWrapper
from numpy.typing import ArrayLike, NDArray

from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.game import Game
from pharaoh_gym.native.structs import Array

__all__ = ["Potential", "ScoreLead", "ShapeReward", "VectorShapeReward"]

Potential: TypeAlias = Callable[[Array], ArrayLike]
"""A function from (games, observation) to one number a game."""


class ScoreLead:
    """The usual potential: the learner's points, less the mean of its opponents' open points.

    Args:
        game: A game whose observation has a field "scores".

    Raises:
        ArgumentError: It has none.
    """

    def __init__(self, game: Game) -> None:
        if "scores" not in game.observation_layout:
            raise ArgumentError(
                f"{game.name} has no running scores to shape by. Give a potential: a function "
                "from observations to one number each."
            )
        self._scores, self._players = game.observation_layout["scores"], game.num_players

    def __call__(self, observations: Array) -> NDArray[np.float64]:
        scores = self._scores.of(observations).astype(np.float64)
        if observations.dtype != np.uint8 and (scores % 1).any():
            raise ArgumentError(
                "These observations are scaled, so their scores cannot be read. Put the shaping "
                "wrapper inside the one that scales them."
            )
        return scores[:, 0] - scores[:, 1 : self._players].mean(axis=1)


class Shaping:
    """The arithmetic that the wrappers share."""

    def _set_up(self, env: Any, potential: Potential | None, weight: float, gamma: float) -> None:
        if potential is not None and not callable(potential):
            raise ArgumentError(
                f"A potential is a function of observations, not {potential!r:.80}."
            )
        if not 0 <= _finite(gamma, "gamma") <= 1:
            raise ArgumentError(f"gamma must be from 0 to 1, not {gamma!r}.")
        self._potential = ScoreLead(_game_of(env)) if potential is None else potential
        self._gamma = float(gamma)
        self.weight = weight
        # Kept with the weight of its own time, so the terms still cancel when the weight changes.
        self._before: Array = np.zeros(1)

    @property
    def weight(self) -> float:
        """The potential's scale. It may be changed at any time, as to fade the shaping out."""
        return self._weight

    @weight.setter
    def weight(self, weight: float) -> None:
        self._weight = _finite(weight, "weight")

    def _weighted(self, observations: Array) -> Array:
        values = np.asarray(self._potential(observations), np.float64)
        if values.shape != (len(observations),):
            raise ArgumentError(
                f"A potential must return shape ({len(observations)},), one number a game, not "
                f"shape {values.shape}."
            )
        if not np.isfinite(values).all():
            raise ArgumentError("A potential must return finite numbers, not NaN or infinity.")
        return self._weight * values

    def _bonus(self, observations: Array, terminated: Any, finals: dict[int, Array]) -> Array:
        """`finals` has the last observation of each game that a new one replaced in this step."""
        now = self._weighted(observations)
        after = now.copy()
        if finals:
            after[list(finals)] = self._weighted(np.stack(list(finals.values())))
        bonus = self._gamma * np.where(terminated, 0.0, after) - self._before
        self._before = now
        return bonus


class ShapeReward(Shaping, gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Shapes the rewards of one Gymnasium environment.

    Args:
        env: The environment, inside any wrapper that changes observations.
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
        env: gymnasium.Env[Any, Any],
        potential: Potential | None = None,
        *,
        weight: float = 0.1,
        gamma: float = 0.99,
    ) -> None:
        if not isinstance(env, gymnasium.Env):
            raise wrong_wrapper(self, env)
        super().__init__(env)
        self._set_up(env, potential, weight, gamma)
        self._record_arguments(potential)

    def _record_arguments(self, potential: Potential | None) -> None:
        """For `spec`, from which `gymnasium.make` builds the wrapper again."""
        arguments = {"potential": potential, "weight": self.weight, "gamma": self._gamma}
        RecordConstructorArgs.__init__(self, _disable_deepcopy=True, **arguments)

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(stored)
        self._record_arguments(self._potential)  # For a pickle that lacks them.

    @functools.cached_property
    def action_masks(self) -> Callable[[], NDArray[np.bool_]]:
        """The wrapped environment's method, which gives the legal actions."""
        return self.env.get_wrapper_attr("action_masks")

    @functools.cached_property
    def game(self) -> Game:
        """The wrapped environment's game."""
        return self.env.get_wrapper_attr("game")

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        self._before = self._weighted(observation[None])
        return observation, info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        bonus = self._bonus(observation[None], terminated, {}).item()
        return observation, float(reward) + bonus, terminated, truncated, info


class VectorShapeReward(Shaping, VectorWrapper):
    """Shapes the rewards of a Gymnasium vector environment, in any autoreset mode.

    Args:
        env: The environment, inside any wrapper that changes observations.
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
        env: VectorEnv[Any, Any, Any],
        potential: Potential | None = None,
        *,
        weight: float = 0.1,
        gamma: float = 0.99,
    ) -> None:
        if not isinstance(env, VectorEnv):
            raise wrong_wrapper(self, env)
        super().__init__(env)
        self._set_up(env, potential, weight, gamma)
        self._is_over = np.zeros(env.num_envs, np.bool_)

    @functools.cached_property
    def action_masks(self) -> Callable[[], NDArray[np.bool_]]:
        """The wrapped environment's method, which gives the legal actions."""
        return self.unwrapped.action_masks  # type: ignore[attr-defined]

    @functools.cached_property
    def game(self) -> Game:
        """The wrapped environment's game."""
        return self.unwrapped.game  # type: ignore[attr-defined]

    def reset(self, *, seed: Any = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        fresh = np.asarray((options or {}).get("reset_mask", True))
        observations, info = self.env.reset(seed=seed, options=options)
        self._before = np.where(fresh, self._weighted(observations), self._before)
        self._is_over &= ~fresh
        return observations, info

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        observations, rewards, terminated, truncated, info = self.env.step(actions)
        replaced = np.flatnonzero(info.get("_final_obs", ())).tolist()
        finals = {game: info["final_obs"][game] for game in replaced}
        bonus = self._bonus(observations, terminated, finals)
        bonus[self._is_over] = 0  # These games only restarted, or sat out.
        if self.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP:
            self._is_over = terminated | truncated
        elif self.metadata["autoreset_mode"] is AutoresetMode.DISABLED:
            self._is_over |= terminated | truncated
        return observations, rewards + bonus, terminated, truncated, info


def wrong_wrapper(wrapper: object, env: object) -> ArgumentError:
    return ArgumentError(
        f"{type(wrapper).__name__} cannot wrap {type(env).__name__}. ShapeReward is for one "
        "Gymnasium environment, VectorShapeReward for a vector of them, and "
        "pharaoh_gym.sb3.VecShapeReward for a VecEnv."
    )


def _game_of(env: Any) -> Game:
    game = getattr(env.unwrapped, "game", None)
    if not isinstance(game, Game):
        kind = type(env.unwrapped).__name__
        raise ArgumentError(f"{kind} does not tell its game. Give a potential, as ScoreLead(game).")
    return game


def _finite(value: object, name: str) -> float:
    if not isinstance(value, numbers.Real) or isinstance(value, bool) or not math.isfinite(value):
        raise ArgumentError(f"{name} must be a finite number, not {value!r}.")
    return float(value)
