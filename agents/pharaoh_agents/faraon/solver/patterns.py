"""All the ways to own the stones of one set of squares, as the 8 by 8 bits of a word.

The stones fill *slots* 1 to 7 in the order of their squares, and slot 0 means no stone. A
*pattern* is a row, the slot of the seat to move, and a column, that of the seat that waits.
"""

import numpy as np

from faraon_env.board import MAX_STONES
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline

SIDE = MAX_STONES + 1
_LAST = SIDE - 1
_FIRST_ROW = 0xFF
_FIRST_COLUMN = 0x0101010101010101
_BUT_LAST_COLUMN = 0x7F7F7F7F7F7F7F7F


def _possible(count: int) -> int:
    slots = range(count + 1)
    pairs = [(mover, waiter) for mover in slots for waiter in slots if mover != waiter or not mover]
    return bits.pack(mover * SIDE + waiter for mover, waiter in pairs)[0]


POSSIBLE = np.array([_possible(count) for count in range(SIDE)])
"""By the number of stones on squares: the patterns in which no stone has two owners."""


@inline
def slot_of(occupied: int, square: int) -> int:
    """The slot of the stone on `square`. That of `NO_STONE` is 0."""
    return bits.count(occupied & (2 << square) - 1)


@inline
def row(slot: int) -> int:
    return _FIRST_ROW << slot * SIDE


@inline
def transposed(word: int) -> int:
    """The same owners, with the other seat to move."""
    word = _exchange(word, 0x00AA00AA00AA00AA, 7)
    word = _exchange(word, 0x0000CCCC0000CCCC, 14)
    return _exchange(word, 0x00000000F0F0F0F0, 28)


@inline
def _exchange(word: int, lower: int, distance: int) -> int:
    differences = (word ^ word >> distance) & lower
    return word ^ differences ^ differences << distance


# The rest take a move back. The seat that made it is now waiting, so its stones are the columns.


@inline
def lift(word: int, slot: int) -> int:
    """Pick up the stone that moved: its column goes last, and the slots above it close up.

    Its row goes, since no seat moves the other's stone. The last row is left meaningless.
    """
    rows = (1 << slot * SIDE) - 1
    word = word & rows | word >> SIDE & ~rows
    columns = _FIRST_COLUMN * ((1 << slot) - 1)
    closed_up = word & columns | word >> 1 & ~columns & _BUT_LAST_COLUMN
    return closed_up | (word >> slot & _FIRST_COLUMN) << _LAST


@inline
def lift_from_underworld(word: int) -> int:
    """As `lift`, for a stone that left the squares: if it had an owner, they now have none."""
    return word & _BUT_LAST_COLUMN | (word & _FIRST_COLUMN) << _LAST


@inline
def put_down(word: int, slot: int) -> int:
    """Put a lifted stone into `slot`, with an empty row."""
    rows = (1 << slot * SIDE) - 1
    word = word & rows | (word & ~rows) << SIDE
    columns = _FIRST_COLUMN * ((1 << slot) - 1)
    opened = word & columns | (word & ~columns & _BUT_LAST_COLUMN) << 1
    return opened | (word >> _LAST & _FIRST_COLUMN) << slot


@inline
def unclaim(word: int, slot: int) -> int:
    """Take back a claim of the stone in `slot`, which was nobody's, by a seat that had none."""
    return (word & ~row(slot)) >> slot & _FIRST_COLUMN
