"""What the board network reads: a summary of the position, and a row for each legal action.

A game's encoder works these out from an observation alone. Training and play share it.
"""

import functools
from collections.abc import Callable, Sequence
from importlib.metadata import entry_points
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pharaoh_gym import ArgumentError, FormatError, Game, checks
from pharaoh_gym.engine import MAX_CHOICES, Choices, allow
from pharaoh_gym.native.kernels import call_at, entry, inline, kernel_address
from pharaoh_gym.native.structs import (
    Array,
    Struct,
    address_of,
    copy_bytes,
    field,
    scratch,
)

MAX_SUMMARY, MAX_ROW = 768, 192
SUMMARY, FEATURES = 320, 64
"""The sizes of a summary and of a row, unless an encoder states its own."""
TOKENS = 256
_SPARE = 64


class Encoded(Struct):
    """Room for any encoder's output. Each uses the start of the summary, and of each row."""

    summary: Array = field(np.float32, MAX_SUMMARY)
    rows: Array = field(np.float32, MAX_CHOICES, MAX_ROW)
    memo: int = field(np.int64)
    """What `run_encoder` was given."""


class Encoder(NamedTuple):
    """Turns one game's observations into the board network's inputs."""

    kernel: Any
    """(geometry, observation, legal, out): fill `out`, with its rows in `legal`'s order."""
    geometry: Array
    """One record, with what the kernel needs to know of the board."""
    tokens: NDArray[np.int64]
    """(actions, 2 or 0): numbers below `TOKENS` that say what sort of action each is."""
    observation_size: int
    summary_size: int = SUMMARY
    row_size: int = FEATURES
    fits_any_board: bool = False
    """Whether its output means the same on every board, so that weights are tied to none."""
    extends: tuple[Any, ...] = ()
    """The kernels of other encoders whose summary and rows are the start of this one's."""
    memo_size: int = 0
    """The bytes in which it can keep work from one call for the next. Its output stays the same."""

    def encode(
        self,
        observations: NDArray[np.uint8],
        games: NDArray[np.int64],
        actions: NDArray[np.int64],
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Encode many decisions.

        Args:
            observations: One row for each decision.
            games: With `actions`, the legal actions as `np.nonzero(masks)` lists them.
            actions: See `games`.

        Returns:
            A summary for each observation, and a row for each legal action.

        Raises:
            ArgumentError: If an array has the wrong shape or type, or an index is out of range.
        """
        observations = self.checked(observations)
        games = checks.indices(games, "games", len(observations))
        actions = checks.indices(actions, "actions", len(self.tokens), len(games))
        if (games[1:] < games[:-1]).any():
            raise ArgumentError("games must be in rising order, as np.nonzero(masks) gives them.")
        # The forward pass reads a little way past the last of each.
        summaries = np.empty((len(observations) + _SPARE, self.summary_size), np.float32)[:-_SPARE]
        rows = np.empty((len(actions) + _SPARE, self.row_size), np.float32)[:-_SPARE]
        addresses = kernel_address(self.kernel), self.geometry.ctypes.data
        _encode_all(*addresses, observations, games, actions, summaries, rows)
        return summaries, rows

    def checked(self, observations: Any) -> NDArray[np.uint8]:
        """Check observations, and put them as `encode` takes them.

        Args:
            observations: Rows of bytes. Floats will do, if they hold the same values.

        Returns:
            The rows as contiguous bytes.
        """
        given = np.asarray(observations)
        if given.shape[1:] != (self.observation_size,) or given.dtype.kind not in "uif":
            raise ArgumentError(
                f"Observations are rows of {self.observation_size} bytes, "
                f"not {given.dtype} of shape {given.shape}."
            )
        with np.errstate(invalid="ignore"):
            exact = np.require(given, np.uint8, ["C", "W"])
        if given.dtype != np.uint8 and not np.array_equal(exact, given):
            raise ArgumentError(
                "The board network reads observations as the game writes them, and these are "
                "scaled or normalised. Leave that out: its encoder scales them itself."
            )
        return exact


class NetworkParts(NamedTuple):
    """What a game registers under its name, in the entry points `pharaoh_gym.networks`."""

    encoders: Sequence[Callable[[Game], Encoder]]
    """By version, from 1. Weights name theirs, so one that is released never changes."""
    label_board: Callable[[Game], dict[str, str]] | None = None
    """What tells this game's board from others, for weights that are tied to one."""
    growth: Callable[[Game], Callable[[Array], Array]] | None = None
    """Makes the function of observations that a recipe's `growth_points` rewards."""
    default_encoder: int | None = None
    """The version that a new network reads, if that is not the newest."""


@functools.cache
def parts_of(game: str) -> NetworkParts:
    """The parts that the game of this name has registered. It may have none."""
    points = entry_points(group="pharaoh_gym.networks", name=game)
    return next((point.load() for point in points), NetworkParts(encoders=()))


def encoder_for(game: Game, version: int = 1) -> Encoder:
    """Build one of a game's encoders.

    Args:
        game: The game, with its options.
        version: Which encoder, from 1.

    Returns:
        The encoder.

    Raises:
        ArgumentError: If the game has none, or this one cannot read its options.
        FormatError: If it has no such version.
    """
    encoders = parts_of(game.name).encoders
    if not encoders:
        raise ArgumentError(
            f"The board network has no encoder for {game.name}. Use the MLP policy."
        )
    if version not in range(1, len(encoders) + 1):
        raise FormatError(f"{game.name} has no encoder {version!r} here. Upgrade pharaoh-gym.")
    encoder = encoders[version - 1](game)
    if encoder.summary_size > MAX_SUMMARY or encoder.row_size > MAX_ROW:
        raise ArgumentError(f"A summary holds up to {MAX_SUMMARY} numbers, and a row {MAX_ROW}.")
    return encoder


@inline
def run_encoder(
    encode: int, geometry: int, memo: int, observation: Array, legal: Choices, out: Encoded
) -> None:
    """`memo` is 0, or the address of `Encoder.memo_size` bytes that began blank."""
    out.memo = memo
    call_at(encode, (geometry, observation, legal, out))


@inline
def next_choices(games: Array, actions: Array, game: int, done: int, legal: Choices) -> None:
    """List as many of `game`'s actions as fit, from the `done`th pair of `np.nonzero(masks)`."""
    legal.count = 0
    for row in range(done, min(done + MAX_CHOICES, len(games))):
        if games[row] != game:
            break
        allow(legal, actions[row])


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
        next_choices(games, actions, game, done, legal)
        run_encoder(encode, geometry, 0, observations[game], legal, out)
        copy_bytes(summaries[game].ctypes.data, address_of(out), summaries[game].nbytes)
        for index in range(legal.count):
            copy_bytes(rows[done + index].ctypes.data, out.rows[index].ctypes.data, rows[0].nbytes)
        done += legal.count
        game += legal.count < MAX_CHOICES  # With no mask, one game's actions take several rounds.
