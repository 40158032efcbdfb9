"""The standard interfaces, each written once for all games. `register` connects a game to them."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import gymnasium
import pettingzoo

if TYPE_CHECKING:
    from pharaoh_gym.adapters.aec import AecEnv

__all__ = ["register"]


def register(game: str, version: int) -> Callable[..., "AecEnv"]:
    """Register `Game-v0` with Gymnasium and `pharaoh/game-v0` with PettingZoo.

    Nothing is loaded until an environment is made.

    Args:
        game: The game's name, as in its entry point.
        version: The number in `-v0`.

    Returns:
        The function that makes the game's PettingZoo environment, for its package's `env`.
    """
    gymnasium.register(
        f"{game.title()}-v{version}",
        entry_point="pharaoh_gym.adapters.single:SeatEnv",
        vector_entry_point="pharaoh_gym.adapters.vector:SeatVectorEnv",
        kwargs={"game": game},
        # The environments make these checks themselves, for less than a wrapper costs.
        order_enforce=False,
        disable_env_checker=True,
    )
    make = functools.partial(_make_aec, game)
    make.__doc__ = _make_aec.__doc__
    pettingzoo.register("aec", f"pharaoh/{game}-v{version}", make)
    return make


def _make_aec(game: str, /, **settings: Any) -> "AecEnv":
    """Make this game's PettingZoo environment, in which you play every seat.

    Args:
        **settings: `dtype` ("uint8" or "float32"), `render_mode` ("ansi", "rgb_array" or "human"),
            and the game's options, such as `players=3`.

    Returns:
        An `AecEnv`. Call its `reset` first.

    Raises:
        ArgumentError: A setting or an option is unknown or out of range.
    """
    from pharaoh_gym.adapters.aec import AecEnv

    return AecEnv(game, **settings)
