"""Checking what the user's `evaluate` returns, before a kernel reads it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pharaoh_gym import ArgumentError, Game, checks


def read_answer(
    answer: Any, game: Game, leaves: int, wanted: NDArray[np.int64]
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The logits at the flat places `wanted`, and a value for each leaf and seat."""
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise ArgumentError(f"evaluate must return (logits, values), not {answer!r:.80}.")
    with np.errstate(over="ignore"):  # What is too large becomes infinite, and is refused.
        return _read_logits(answer[0], game, leaves, wanted), _read_values(answer[1], game, leaves)


def _numbers(given: Any, name: str, *shapes: tuple[int, ...]) -> NDArray[Any]:
    array = checks.as_array(given, f"The {name} from evaluate")
    if array.dtype.kind not in "iuf":
        raise ArgumentError(f"The {name} from evaluate must be numbers, not {array.dtype}.")
    if array.shape not in shapes:
        raise ArgumentError(
            f"evaluate was given {shapes[0][0]} leaves, so its {name} must have the shape "
            f"{' or '.join(map(str, shapes))}, not {array.shape}."
        )
    return array


def _read_logits(
    given: Any, game: Game, leaves: int, wanted: NDArray[np.int64]
) -> NDArray[np.float32]:
    logits = _numbers(given, "logits", (leaves, game.num_actions)).take(wanted).astype(np.float32)
    if not logits.max() < np.inf:
        place = np.argmin(logits < np.inf)
        leaf, action = divmod(wanted[place], game.num_actions)
        raise ArgumentError(
            f"evaluate gave the logit {logits[place]} to the legal action {action} of leaf {leaf}. "
            "A logit must be finite, or -inf."
        )
    return logits


def _read_values(given: Any, game: Game, leaves: int) -> NDArray[np.float32]:
    players = game.num_players
    values = _numbers(given, "values", (leaves,), (leaves, 1), (leaves, players))
    values = values.reshape(leaves, -1).astype(np.float32, order="C")
    if not np.isfinite(values).all():
        leaf, seat = np.argwhere(~np.isfinite(values))[0]
        raise ArgumentError(
            f"evaluate gave the value {values[leaf, seat]} to leaf {leaf}. A value must be finite."
        )
    if values.shape[1] < players:  # Rewards sum to zero, so the others share the opposite.
        values = values * np.array([1, *[-1 / (players - 1)] * (players - 1)], np.float32)
    return values
