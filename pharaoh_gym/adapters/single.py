"""Gymnasium's environment: one seat of one game, against opponents."""

import operator
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from numpy.typing import DTypeLike, NDArray

from pharaoh_gym import checks
from pharaoh_gym.adapters.common import (
    BYTES,
    ResetNeededError,
    chosen_dtype,
    chosen_game,
    refuse_normalised_bytes,
    space_of,
)
from pharaoh_gym.adapters.episodes import Episodes, OnIllegal, Seat
from pharaoh_gym.adapters.opponents import Opponents
from pharaoh_gym.adapters.rendering import Renderer, render_metadata
from pharaoh_gym.batch.loop import OPEN_TO_MOVE, REFUSED
from pharaoh_gym.errors import IllegalMoveError
from pharaoh_gym.game import Game
from pharaoh_gym.state import State

Step: TypeAlias = tuple[NDArray[Any], float, bool, bool, dict[str, Any]]


class SeatEnv(gymnasium.Env[NDArray[Any], Any]):
    """One seat of one game, for Gymnasium: `gymnasium.make("cheops_env:Cheops-v0", ...)`.

    A step is the learner's move, and all that follows until its next decision.

    Args:
        game: A game's name, or a loaded `Game`.
        opponents: One agent for all other seats, or a list in the order of play after the learner.
        seat: The learner's seat, or "random" to draw one for each game.
        skip_forced: Whether the learner's move is played for it where only one is legal.
        opening_moves: How many random moves start each game.
        on_illegal: "forfeit" ends the episode with reward -1. "raise" raises `IllegalMoveError`.
        dtype: The observations' type, "float32" or "uint8". The values are the same, unscaled.
        render_mode: "ansi", "rgb_array", "human" or None.
        **options: The game's options, if it is given by name.

    Raises:
        ArgumentError: A setting or an option is unknown or out of range.
    """

    metadata = render_metadata()
    _dtype = BYTES  # For a pickle that lacks it.

    def __init__(
        self,
        game: str | Game,
        *,
        opponents: Opponents = "random",
        seat: Seat = "random",
        skip_forced: bool = True,
        opening_moves: int = 0,
        on_illegal: OnIllegal = "forfeit",
        dtype: DTypeLike = "float32",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.game = game = chosen_game(game, options, SeatEnv)
        self._dtype = chosen_dtype(dtype)
        self._renderer = Renderer(render_mode)
        self.render_mode = render_mode
        self.observation_space = space_of(game.observation_layout, self._dtype)
        self.action_space = gymnasium.spaces.Discrete(game.num_actions)
        self._episodes = Episodes(
            game,
            1,
            opponents=opponents,
            seat=seat,
            skip_forced=skip_forced,
            opening_moves=opening_moves,
            on_illegal=on_illegal,
            logged=True,
        )
        self._observation_size, self._num_actions = game.observation_layout.size, game.num_actions
        self._seat = 0

    @property
    def game_state(self) -> State:
        """A copy of the game in play, with its history and its hidden cards."""
        return self._episodes.state(0)

    def action_masks(self) -> NDArray[np.bool_]:
        """For each action, whether it is legal. MaskablePPO looks for this name."""
        mask = np.empty(self._num_actions, np.bool_)
        if self._episodes.seated.loop.write_first_mask(mask):
            return mask
        return self._episodes.masks(when_over=False)[0]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        """Start a new game, and play on to the learner's first decision.

        Args:
            seed: Fixes this game and those after it, with the opponents that were given by name.
            options: Ignored.

        Returns:
            The observation, and an info with the same keys as after a step.
        """
        refuse_normalised_bytes()
        if seed is not None:
            seed = checks.whole_number(seed, "A seed")
        super().reset(seed=seed)
        self._episodes.reset(seed)
        self._seat = self._episodes.seats.item()
        observation, *_, info = self._report()
        return observation, info

    def step(self, action: Any) -> Step:
        """Make the learner's move, and play on to its next decision or the end.

        Args:
            action: Any kind of integer.

        Returns:
            The observation, the reward, terminated, truncated and an info. The info has
            "action_mask" and "seat". Its "scores", "is_success" and "illegal_action" are zeros
            and False until the episode ends.

        Raises:
            IllegalMoveError: The action is no action's number, or is illegal under "raise".
            ResetNeededError: No episode is running.
        """
        if type(action) is np.int64:
            action = operator.index(action)
        if type(action) is not int or not 0 <= action < self._num_actions:
            action = self._action_number(action)
        observation = np.empty(self._observation_size, self._dtype)
        mask = np.empty(self._num_actions, np.int8)
        stage = self._episodes.seated.loop.step_first(action, observation, mask)
        if stage == OPEN_TO_MOVE and self.render_mode != "human":
            return observation, 0.0, False, False, self._info(mask)
        if stage == REFUSED:
            self._refuse(action)
        else:
            self._episodes.seated.settle()
        return self._report()

    def render(self) -> Any:
        return self._renderer.render(self.game_state)

    def close(self) -> None:
        self._renderer.close()

    def _action_number(self, action: Any) -> int:
        number = checks.as_integer(action)
        if number is not None and 0 <= number < self._num_actions:
            return number
        raise IllegalMoveError(
            f"An action is one integer from 0 to {self._num_actions - 1}, not {action!r:.80}."
        )

    def _refuse(self, action: int) -> None:
        """Raise the reason why `action` was not played, or forfeit the game."""
        if not self.action_masks().any():
            raise ResetNeededError("The episode is over. Call reset() before the next step.")
        self._episodes.report_illegal(self.game_state._illegal(action))
        self._episodes.step([action])

    def _info(self, mask: NDArray[np.int8]) -> dict[str, Any]:
        """Recorders such as Minari need the same keys, types and shapes in every step."""
        return {
            "action_mask": mask,
            "seat": self._seat,
            "scores": np.zeros(self.game.num_players, np.int64),
            "is_success": False,
            "illegal_action": False,
        }

    def _report(self) -> Step:
        episodes = self._episodes
        results: tuple[NDArray[Any], ...] = episodes.results()
        reward, terminated, truncated = (column.item(0) for column in results)
        info = self._info(self.action_masks().view(np.int8))
        if terminated or truncated:
            endings = episodes.endings(np.zeros(1, np.int64))
            info |= {key: endings[key].item() for key in ("is_success", "illegal_action")}
            info["scores"][:] = endings["scores"][0]
        if self.render_mode == "human":
            self.render()
        observation = episodes.observations()[0].astype(self._dtype, copy=False)
        return observation, reward, terminated, truncated, info
