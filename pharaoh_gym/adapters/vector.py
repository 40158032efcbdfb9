"""Gymnasium's vector environment: one seat in each game of a batch."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, DTypeLike, NDArray

from pharaoh_gym import checks
from pharaoh_gym.adapters.common import BYTES, chosen_dtype, chosen_game, space_of, step_limit
from pharaoh_gym.adapters.episodes import Episodes, OnIllegal, Seat
from pharaoh_gym.adapters.opponents import Opponents
from pharaoh_gym.adapters.rendering import Renderer, render_metadata
from pharaoh_gym.errors import ArgumentError, unknown
from pharaoh_gym.game import Game
from pharaoh_gym.native.structs import Array


class SeatVectorEnv(VectorEnv[Array, Any, Array]):
    """One seat in many games, for Gymnasium: `gymnasium.make_vec("cheops_env:Cheops-v0", 256)`.

    Args:
        game: A game's name, or a loaded `Game`.
        num_envs: How many games.
        opponents: One agent for all other seats, or a list in the order of play after the learner.
        seat: The learner's seat, or "random" to draw one for each game.
        skip_forced: Whether the learner's move is played for it where only one is legal.
        opening_moves: How many random moves start each game.
        on_illegal: "forfeit" ends the episode with reward -1. "raise" raises `IllegalMoveError`.
        dtype: The observations' type, "uint8" or "float32". The values are the same, unscaled.
        autoreset_mode: "NextStep", "SameStep", or "Disabled", in which a finished episode sits out
            until it is reset.
        repeat_flags: Whether an episode that sits out is flagged as terminated or truncated in
            every step, and not only once. `RecordEpisodeStatistics` would then count it again.
        max_episode_steps: Truncates an episode after this many of the learner's steps.
        threads: How many threads share the games. The games do not depend on it.
        render_mode: "ansi", "rgb_array", "human" or None.
        **options: The game's options, if it is given by name.

    Raises:
        ArgumentError: A setting or an option is unknown or out of range.
    """

    _renderer = Renderer(None)  # Gymnasium 1.2 closes even an environment whose making failed.
    # For a pickle that lacks them.
    _dtype, _repeats_flags = BYTES, True
    _most_steps: int | None = None

    def __init__(
        self,
        game: str | Game,
        num_envs: int = 1,
        *,
        opponents: Opponents = "random",
        seat: Seat = "random",
        skip_forced: bool = True,
        opening_moves: int = 0,
        on_illegal: OnIllegal = "forfeit",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        repeat_flags: bool = False,
        max_episode_steps: int | None = None,
        dtype: DTypeLike = "uint8",
        threads: int = 1,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.game = game = chosen_game(game, options, SeatVectorEnv)
        if not isinstance(repeat_flags, bool | np.bool_):
            raise ArgumentError(f"repeat_flags must be True or False, not {repeat_flags!r:.80}.")
        self._dtype, self._repeats_flags = chosen_dtype(dtype), bool(repeat_flags)
        self._most_steps = step_limit(max_episode_steps)
        self._renderer = Renderer(render_mode)
        self.render_mode = render_mode
        self._mode = _autoreset_mode(autoreset_mode)
        self.metadata = {"autoreset_mode": self._mode, **render_metadata()}
        self._episodes = Episodes(
            game,
            num_envs,
            opponents=opponents,
            seat=seat,
            skip_forced=skip_forced,
            opening_moves=opening_moves,
            on_illegal=on_illegal,
            threads=threads,
        )
        self.num_envs = self._episodes.size
        self._lengths = np.zeros(self.num_envs, np.int64)
        self.single_observation_space = space_of(game.observation_layout, self._dtype)
        self.single_action_space = gymnasium.spaces.Discrete(game.num_actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def action_masks(self) -> NDArray[np.bool_]:
        """(games, actions): the legal actions. A finished episode ignores, so allows, them all."""
        return self._episodes.masks(when_over=True)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Array, dict[str, Any]]:
        """Start new games.

        Args:
            seed: One seed, from which each game derives its own, or a list with one a game.
            options: With "reset_mask", a boolean for each game, only those games start anew.

        Returns:
            The observations, and an info with "action_mask" and "seat".
        """
        if seed is not None and not isinstance(seed, list | tuple):
            super().reset(seed=checks.whole_number(seed, "A seed"))
        where = (options or {}).get("reset_mask")
        self._episodes.reset(seed, where)
        if self._most_steps:
            self._lengths[... if where is None else np.asarray(where)] = 0
        return self._report({})

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Make the learner's move in each game, and play on to its next decision or the end.

        Args:
            actions: An integer for each game.

        Returns:
            The observations, the rewards, terminated, truncated and an info.

        Raises:
            ArgumentError: The actions have a wrong type, shape or range. No game has advanced.
            IllegalMoveError: An action is illegal, under "raise". No game has advanced.
        """
        episodes = self._episodes
        was_over = episodes.is_over
        episodes.step(actions, restart=self._mode is AutoresetMode.NEXT_STEP)
        if self._most_steps:
            self._lengths += ~was_over
            episodes.cut_off(self._lengths >= self._most_steps)
            self._lengths[episodes.is_over] = 0
        rewards, terminated, truncated = episodes.results()
        rewards[was_over] = 0
        ended = (terminated | truncated) & ~was_over
        if not self._repeats_flags:
            terminated, truncated = terminated & ended, truncated & ended
        info: dict[str, Any] = {}
        if ended.any():
            info = _scattered(episodes.endings(np.flatnonzero(ended)), ended)
            if self._mode is AutoresetMode.SAME_STEP:
                info = self._as_final(info, ended)
                episodes.reset(where=ended)
        observations, info = self._report(info)
        return observations, rewards, terminated, truncated, info

    def render(self) -> Any:
        """A frame for each game. The mode "human" shows the first game only."""
        if self.render_mode in (None, "human"):
            return self._renderer.render(self._episodes.state(0))
        states = map(self._episodes.state, range(self.num_envs))
        return tuple(map(self._renderer.render, states))

    def close_extras(self, **_unused: Any) -> None:
        self._renderer.close()

    def _observations(self, games: NDArray[np.int64] | None = None) -> Array:
        return self._episodes.observations(games).astype(self._dtype, copy=False)

    def _as_final(self, info: dict[str, Any], ended: NDArray[np.bool_]) -> dict[str, Any]:
        games = np.flatnonzero(ended)
        observations = np.full(self.num_envs, None, object)
        for game, observation in zip(games, self._observations(games), strict=True):
            observations[game] = observation
        info |= _scattered({"seat": self._episodes.seats[games]}, ended)
        return _flagged({"final_obs": observations, "final_info": info}, ended)

    def _report(self, info: dict[str, Any]) -> tuple[Array, dict[str, Any]]:
        always = {"action_mask": self.action_masks().view(np.int8), "seat": self._episodes.seats}
        if self.render_mode == "human":
            self.render()
        return self._observations(), _flagged(always, np.ones(self.num_envs, bool)) | info


def _autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        names = [each.value for each in AutoresetMode]
        raise ArgumentError(unknown("autoreset_mode", mode, names)) from None


def _flagged(info: dict[str, Any], where: NDArray[np.bool_]) -> dict[str, Any]:
    """Gymnasium pairs each key with `_key`, which says for which games it holds."""
    return info | {f"_{key}": where.copy() for key in info}


def _scattered(rows: dict[str, Array], where: NDArray[np.bool_]) -> dict[str, Any]:
    """Vector `info` from values that have a row only for the games that `where` picks."""
    info = {}
    for key, values in rows.items():
        info[key] = np.zeros((len(where), *values.shape[1:]), values.dtype)
        info[key][where] = values
    return _flagged(info, where)
