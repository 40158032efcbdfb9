"""What every game's position begins with, and what follows from that alone.

A position is one NumPy record. The core sees it as a `Header`, and knows nothing of the rest.
"""

import numpy as np

from pharaoh_gym.native import bits, chance
from pharaoh_gym.native.kernels import inline
from pharaoh_gym.native.structs import Array, Bytes, Struct, field, struct_at

MAX_SEATS = 4
NOBODY = -1
MAX_POSITION_BYTES = 2048

PLAYING, FINISHED, CUT_OFF = range(3)
"""The values of `Header.status`."""

BY_CHANCE = -1
"""As a move's outcome: none is named, so the game draws one."""


class Header(Struct):
    """The fields that every game's position begins with."""

    dice_stream: Array = field(np.int64, 1)
    card_stream: Array = field(np.int64, 1)
    to_move: int = field(np.int8)
    status: int = field(np.int8)
    winners: int = field(np.int8)  # One bit a seat.


class AnyPosition(Header):
    """Room on the stack for any game's position."""

    rest: Array = field(np.uint8, MAX_POSITION_BYTES)


@inline
def fill(row: Array, value: int) -> None:
    for index in range(len(row)):
        row[index] = value


@inline
def seat_after(seat: int, steps: int, players: int) -> int:
    """The seat that is `steps` turns after `seat`, for fewer steps than `players`."""
    later = seat + steps
    return later - players if later >= players else later


@inline
def steps_between(seat: int, other: int, players: int) -> int:
    """How many turns `other` is after `seat`."""
    steps = other - seat
    return steps + players if steps < 0 else steps


@inline
def reward(game: Header, players: int, seat: int) -> float:
    """The winners share +1 and the others share -1. A tie of all, or no winner, pays nothing."""
    winners = bits.count(game.winners)
    if winners == 0 or winners == players:
        return 0.0
    return 1 / winners if game.winners >> seat & 1 else -1 / (players - winners)


@inline
def header(raw: Bytes) -> Header:
    return struct_at(Header, raw.ctypes.data)


@inline
def reseed(game: Header, seed: int) -> None:
    game.dice_stream[0] = chance.derive(seed, 0)
    game.card_stream[0] = chance.derive(seed, 1)
