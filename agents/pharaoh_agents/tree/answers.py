"""Checking what the user's `evaluate` returns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pharaoh_gym import ArgumentError, Game, checks

Floats = NDArray[np.float32]


def read_answer(answer: Any, game: Game, leaves: int) -> tuple[Floats, Floats]:
    """The logits and the values as a kernel takes them, each with a row for each leaf."""
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise ArgumentError(f"evaluate must return (logits, values), not {answer!r:.80}.")
    logits = _floats(answer[0], "logits", (leaves, game.num_actions))
    values = _floats(answer[1], "values", (leaves,), (leaves, 1), (leaves, game.num_players))
    return logits, values.reshape(leaves, -1)


def unusable(leaf: int, logits: Floats, values: Floats, actions: NDArray[Any]) -> ArgumentError:
    """The error for a leaf that has a bad number in its values, or at one of its legal actions."""
    for action in actions:
        if not logits[action] < np.inf:
            return ArgumentError(
                f"evaluate gave the logit {logits[action]} to the legal action {action} of leaf "
                f"{leaf}. A logit must be finite, or -inf."
            )
    value = values[np.isfinite(values).argmin()]
    return ArgumentError(f"evaluate gave the value {value} to leaf {leaf}. A value must be finite.")


def _floats(given: Any, name: str, *shapes: tuple[int, ...]) -> Floats:
    array = checks.as_array(given, f"The {name} from evaluate")
    if array.dtype.kind not in "iuf":
        raise ArgumentError(f"The {name} from evaluate must be numbers, not {array.dtype}.")
    if array.shape not in shapes:
        raise ArgumentError(
            f"evaluate was given {shapes[0][0]} leaves, so its {name} must have the shape "
            f"{' or '.join(map(str, shapes))}, not {array.shape}."
        )
    return np.ascontiguousarray(array, np.float32)
