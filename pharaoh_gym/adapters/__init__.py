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

    Returns the maker of the game's PettingZoo environment. Nothing is loaded until one is made.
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
    pettingzoo.register("aec", f"pharaoh/{game}-v{version}", make)
    return make


def _make_aec(game: str, /, **settings: Any) -> "AecEnv":
    from pharaoh_gym.adapters.aec import AecEnv

    return AecEnv(game, **settings)
