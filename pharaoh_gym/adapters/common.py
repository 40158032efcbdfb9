"""What all the environments share: their game, their spaces, and the errors for misuse."""

import contextlib
import inspect
import traceback
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import DTypeLike

from pharaoh_gym import checks, registry
from pharaoh_gym.errors import ArgumentError, PharaohError, unknown
from pharaoh_gym.game import Game, load
from pharaoh_gym.layout import Layout

BYTES: np.dtype[Any] = np.dtype(np.uint8)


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


def chosen_dtype(dtype: DTypeLike) -> np.dtype[Any]:
    with contextlib.suppress(TypeError, ValueError):
        if np.dtype(dtype) in (BYTES, np.float32):
            return np.dtype(dtype)
    raise ArgumentError(f'dtype must be "uint8" or "float32", not {dtype!r:.80}.')


def step_limit(steps: int | None) -> int | None:
    """To Gymnasium, -1 also means no limit."""
    if steps is None or checks.as_integer(steps) == -1:
        return None
    return checks.whole_number(steps, "max_episode_steps", 1, 2**62)


def space_of(layout: Layout, dtype: np.dtype[Any] = BYTES) -> gymnasium.spaces.Space[Any]:
    return gymnasium.spaces.Box(0, layout.high.astype(dtype), dtype=dtype.type)


def refuse_normalised_bytes() -> None:
    """Raise an error if the caller is an SB3 learner that would store normalised values as bytes.

    `VecNormalize` keeps the space of what it wraps, and tells that environment nothing. So the
    only place to see it is the learner's first `reset`, further up the stack.
    """
    for frame, _ in traceback.walk_stack(inspect.currentframe()):
        if frame.f_code.co_name == "_setup_learn":
            learner = frame.f_locals.get("self")
            normaliser = getattr(learner, "get_vec_normalize_env", lambda: None)()
            stored = getattr(getattr(learner, "rollout_buffer", None), "observation_space", None)
            stores_bytes = stored is not None and stored.dtype == BYTES
            if stores_bytes and normaliser is not None and normaliser.norm_obs:
                raise ArgumentError(
                    "SB3 would store VecNormalize's observations as bytes, which corrupts them. "
                    'Make the environment with dtype="float32", or pass norm_obs=False.'
                )
