"""Gymnasium's vector environment: one seat in each game of a batch."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from pharaoh_gym import checks
from pharaoh_gym.adapters.common import chosen_game, space_of
from pharaoh_gym.adapters.episodes import Episodes, OnIllegal, Seat
from pharaoh_gym.adapters.opponents import Opponents
from pharaoh_gym.adapters.rendering import Renderer, render_metadata
from pharaoh_gym.errors import ArgumentError, unknown
from pharaoh_gym.game import Game
from pharaoh_gym.native.structs import Array


class SeatVectorEnv(VectorEnv[NDArray[np.uint8], Any, Array]):
    """`num_envs` of `SeatEnv`, stepped in compiled code on `threads` threads.

    With `AutoresetMode.DISABLED`, a finished episode sits out until it is reset.
    """

    _renderer = Renderer(None)  # Gymnasium 1.2 closes even an environment whose making failed.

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
        threads: int = 1,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.game = game = chosen_game(game, options, SeatVectorEnv)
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
        self.single_observation_space = space_of(game.observation_layout)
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
    ) -> tuple[NDArray[np.uint8], dict[str, Any]]:
        """Start new games: all, or those where the booleans `options["reset_mask"]` are true."""
        if seed is not None and not isinstance(seed, list | tuple):
            super().reset(seed=checks.whole_number(seed, "A seed"))
        self._episodes.reset(seed, (options or {}).get("reset_mask"))
        return self._report({})

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        episodes = self._episodes
        was_over = episodes.is_over
        episodes.step(actions, restart=self._mode is AutoresetMode.NEXT_STEP)
        rewards, terminated, truncated = episodes.results()
        rewards[was_over] = 0
        ended = (terminated | truncated) & ~was_over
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

    def _as_final(self, info: dict[str, Any], ended: NDArray[np.bool_]) -> dict[str, Any]:
        games = np.flatnonzero(ended)
        observations = np.full(self.num_envs, None, object)
        for game, observation in zip(games, self._episodes.observations(games), strict=True):
            observations[game] = observation
        info |= _scattered({"seat": self._episodes.seats[games]}, ended)
        return _flagged({"final_obs": observations, "final_info": info}, ended)

    def _report(self, info: dict[str, Any]) -> tuple[NDArray[np.uint8], dict[str, Any]]:
        always = {"action_mask": self.action_masks().view(np.int8), "seat": self._episodes.seats}
        if self.render_mode == "human":
            self.render()
        return self._episodes.observations(), _flagged(always, np.ones(self.num_envs, bool)) | info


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
