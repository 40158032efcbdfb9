"""Who may sit where in a new game."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pharaoh_gym import checks
from pharaoh_gym.batch.loop import OPEN
from pharaoh_gym.errors import ArgumentError


class Seatings(NamedTuple):
    """Seatings that games draw from, or that are given to them one by one."""

    rows: NDArray[np.int64]
    odds: NDArray[np.float64] = np.empty(0)
    """The running totals of the rows' shares. With none, each game has its own row."""
    rotates: bool = False
    """Whether a game turns the row that it draws by a random number of seats."""


def checked_rows(seatings: ArrayLike, players: int, agents: int) -> NDArray[np.int64]:
    """`seatings` as rows in which each seat is `OPEN`, or has an agent's index."""
    rows = checks.as_array(seatings, "seatings")
    if rows.ndim != 2 or rows.shape[1] != players or not len(rows):
        raise ArgumentError(f"seatings must be rows of {players}, not of shape {rows.shape}.")
    entries = checks.integers(rows.flatten(), "seatings")
    if not OPEN <= entries.min() <= entries.max() < agents:
        raise ArgumentError(f"A seat is OPEN ({OPEN}), or has the index of one of {agents} agents.")
    return entries.reshape(rows.shape)


def checked_odds(weights: ArrayLike | None, count: int) -> NDArray[np.float64]:
    """The `odds` of `count` seatings with these weights. By default they are even."""
    shares = np.ones(count) if weights is None else checks.shares(weights, count)
    return np.cumsum(shares) / shares.sum()
