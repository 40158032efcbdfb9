"""What all the environments share: their game, their spaces, and the error for a missing reset."""

import inspect
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np

from pharaoh_gym import registry
from pharaoh_gym.errors import ArgumentError, PharaohError, unknown
from pharaoh_gym.game import Game, load
from pharaoh_gym.layout import Layout


class ResetNeededError(PharaohError, gymnasium.error.ResetNeeded):
    """An environment was used while it had no game in play."""


def not_started() -> ResetNeededError:
    return ResetNeededError("No game has started. Call reset() first.")


def chosen_game(game: str | Game, options: Mapping[str, Any], environment: type[Any]) -> Game:
    """The game that an environment was asked for. `options` are the keywords left over."""
    is_loaded = isinstance(game, Game)
    name = game.name if isinstance(game, Game) else game
    parameters = inspect.signature(environment.__init__).parameters.values()
    known = {each.name for each in parameters if each.kind is each.KEYWORD_ONLY}
    known |= registry.find_game(name).options_schema.model_fields.keys()
    for key in options:
        if key not in known:
            raise ArgumentError(unknown(f"{name} option", key, known))
        if is_loaded:
            raise ArgumentError(f"A Game has its options already. Give {key!r} to `load` instead.")
    return game if isinstance(game, Game) else load(name, **options)


def space_of(layout: Layout) -> gymnasium.spaces.Space[Any]:
    return gymnasium.spaces.Box(0, layout.high, dtype=np.uint8)
