"""What a map pays, in pips. A *pip* is one chance in 36 of a card a roll."""

import numpy as np

from cheops_env.actions import DIE_FACES
from cheops_env.board import NONE, Board
from cheops_env.components import KINDS
from cheops_env.state import ROBBER_NUMBER
from pharaoh_gym.native.structs import Array

PIPS = np.maximum(DIE_FACES - abs(np.arange(256) - ROBBER_NUMBER), 0)
"""By a hex's number, for any byte."""


def hex_pips(board: Board) -> Array:
    """Count the chances in 36 that each hex's number is rolled.

    Args:
        board: The map. Under `shuffle`, give `state.board`.

    Returns:
        An array of shape (hexes,), with 0 for a hex that has no number.
    """
    return PIPS[board.hex_number]


def corner_pips(board: Board) -> Array:
    """Count what a settlement would earn on each corner.

    Args:
        board: The map. Under `shuffle`, give `state.board`.

    Returns:
        Pips, in an array of shape (corners, kinds).
    """
    by_kind = hex_pips(board)[:, None] * (board.hex_terrain[:, None] == np.arange(KINDS))
    pips: Array = by_kind[board.corner_hexes] * (board.corner_hexes != NONE)[..., None]
    return pips.sum(axis=1)
