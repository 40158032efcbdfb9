"""The position of one game."""

import numpy as np

from pharaoh_gym.engine import MAX_SEATS, Header
from pharaoh_gym.native.structs import Array, field

NO_STONE = 0
"""As a seat's square in `Position.owned`. An owned stone is never in the underworld (F12)."""


class Position(Header):
    owned: Array = field(np.int8, MAX_SEATS)  # The square of each seat's stone, or NO_STONE.
    occupied: int = field(np.int64)  # One bit a square. Every other stone is in the underworld.
    plies: int = field(np.int64)
