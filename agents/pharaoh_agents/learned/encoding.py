"""What the board network reads: a summary of the position, and a row for each legal action.

Each game has an encoder that works these out from an observation alone. Training and play share it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pharaoh_gym import ArgumentError, checks
from pharaoh_gym.engine import MAX_CHOICES, Choices, allow
from pharaoh_gym.native.kernels import call_at, entry, kernel_address
from pharaoh_gym.native.structs import (
    Array,
    Struct,
    address_of,
    copy_bytes,
    field,
    scratch,
)

SUMMARY = 320
FEATURES = 64
TOKENS = 256


class Encoded(Struct):
    summary: Array = field(np.float32, SUMMARY)
    rows: Array = field(np.float32, MAX_CHOICES, FEATURES)


class Encoder(NamedTuple):
    kernel: Any
    """(geometry, observation, legal, out): fill `out`, with its rows in `legal`'s order."""
    geometry: Array
    """One record, with what the kernel needs to know of the board."""
    tokens: NDArray[np.int64]
    """(actions, 2): two numbers below `TOKENS` that say what sort of action each is."""
    observation_size: int

    def encode(
        self, observations: NDArray[np.uint8], games: NDArray[np.int64], actions: NDArray[np.int64]
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Each observation's summary, and a row for each pair of `np.nonzero(masks)`."""
        if observations.dtype != np.uint8 or observations.shape[1:] != (self.observation_size,):
            raise ArgumentError(
                f"Observations are rows of {self.observation_size} bytes, "
                f"not {observations.dtype} of shape {observations.shape}."
            )
        games = checks.indices(games, "games", len(observations))
        actions = checks.indices(actions, "actions", len(self.tokens), len(games))
        summaries = np.empty((len(observations), SUMMARY), np.float32)
        rows = np.zeros((len(actions), FEATURES), np.float32)
        addresses = kernel_address(self.kernel), self.geometry.ctypes.data
        _encode_all(*addresses, np.ascontiguousarray(observations), games, actions, summaries, rows)
        return summaries, rows


@entry
def _encode_all(
    encode: int,
    geometry: int,
    observations: Array,
    games: Array,
    actions: Array,
    summaries: Array,
    rows: Array,
) -> None:
    legal, out, game, done = scratch(Choices), scratch(Encoded), 0, 0
    while game < len(observations):
        legal.count = 0
        for row in range(done, min(done + MAX_CHOICES, len(games))):
            if games[row] != game:
                break
            allow(legal, actions[row])
        call_at(encode, (geometry, observations[game], legal, out))
        copy_bytes(summaries[game].ctypes.data, address_of(out), out.summary.nbytes)
        copy_bytes(rows[done:].ctypes.data, out.rows.ctypes.data, out.rows[: legal.count].nbytes)
        done += legal.count
        game += legal.count < MAX_CHOICES  # With no mask, one game's actions take several rounds.
