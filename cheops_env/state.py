"""The position of one game. On a fixed board it fits 1 KiB, which is what limits a map's size."""

from enum import IntEnum

import numpy as np

from cheops_env.components import CARDS, KINDS, SUPPLIED_ITEMS, SUPPLY, Item
from pharaoh_gym.engine import MAX_SEATS, Header
from pharaoh_gym.native.bits import WORD
from pharaoh_gym.native.structs import Array, Struct, field

MAX_HEXES, MAX_CORNERS, MAX_SIDES = 256, 256, 384
MAX_HARBOURS = MAX_CORNERS
"""Harbours lie on coasts, which have no more sides than corners."""
CORNER_WORDS, SIDE_WORDS = MAX_CORNERS // WORD, MAX_SIDES // WORD
NOWHERE = -1
ROBBER_NUMBER, PAYING_NUMBERS = 7, 10

GIVE, WANT = range(2)
"""The rows of `Position.offer`."""

ANY_HARBOUR, RIM = KINDS, KINDS + 1
"""Bits of a *perks* byte. The bits below them are the harbours of each `Kind`."""


class Phase(IntEnum):
    """The decision that the game waits for."""

    FOUND_SETTLEMENT = 0
    FOUND_PIECE = 1
    ROLL = 2
    DISCARD = 3
    ROBBER = 4
    STEAL = 5
    MAIN = 6
    FREE_PIECE = 7
    PLENTY = 8
    PLACE_SHIP = 9
    DRAFT = 10
    ANSWER = 11
    DEAL = 12
    OVER = 13


PHASES = len(Phase)


class Position(Header):
    """One game, as the rules read and change it. Seats are absolute.

    Under `shuffle` the game's board follows these fields. So a kernel copies a game with
    `rules.shuffling.copy_position`, and never with `copy_struct`.
    """

    # The turn. The fields that most moves touch come first, to share cache lines.
    phase: int = field(np.int8)
    active: int = field(np.int8)  # Whose turn it is. Others move only to discard or answer.
    rolled: int = field(np.int8)
    card_played: int = field(np.int8)
    offers_made: int = field(np.int8)
    turns: int = field(np.int64)
    remaining: int = field(np.int8)  # Free pieces to place, or resources to take.
    bought: int = field(np.int8)  # Cards bought this turn.
    new_cards: Array = field(np.int8, CARDS)  # Which those are. `cards` counts them too.
    accepted: int = field(np.int8)  # One bit a seat.
    offer: Array = field(np.int8, 2, KINDS)
    discards: Array = field(np.int8, MAX_SEATS)
    dice: Array = field(np.int8, 2)  # The last roll, to show. No rule reads it.
    robber: int = field(np.int16)
    ship_moved: int = field(np.int8)
    placed_count: int = field(np.int8)
    lifted: int = field(np.int16)

    # Cards.
    hands: Array = field(np.int8, MAX_SEATS, KINDS)
    known: Array = field(np.int8, MAX_SEATS, KINDS)  # What everyone knows each hand to hold.
    bank: Array = field(np.int8, KINDS)
    deck: Array = field(np.int8, CARDS)
    cards: Array = field(np.int8, MAX_SEATS, CARDS)
    # Only in a concealed position: how many cards are missing from `hands` and `cards`.
    hidden_resources: Array = field(np.int8, MAX_SEATS)
    hidden_cards: Array = field(np.int8, MAX_SEATS)

    # Points.
    supply: Array = field(np.int8, MAX_SEATS, SUPPLIED_ITEMS)
    knights: Array = field(np.int8, MAX_SEATS)
    army: int = field(np.int8)
    blessed: int = field(np.int8)
    black_blocks: int = field(np.int8)

    # The perks of the column's buildings that the row's seat is linked to, or owns.
    links: Array = field(np.int8, MAX_SEATS, MAX_SEATS)
    placed_ships: Array = field(np.int16, SUPPLY[Item.SHIP])  # This turn, under `ship_moves`.

    # The board, as bit sets.
    buildings: Array = field(np.int64, MAX_SEATS, CORNER_WORDS)
    cities: Array = field(np.int64, CORNER_WORDS)
    pieces: Array = field(np.int64, MAX_SEATS, SIDE_WORDS)
    ships: Array = field(np.int64, SIDE_WORDS)

    # Kept up to date from the board, because most moves would otherwise work them out.
    reached: Array = field(np.int64, MAX_SEATS, CORNER_WORDS)  # The ends of each seat's pieces.
    crowded: Array = field(np.int64, CORNER_WORDS)  # The corners that C9 closes.
    income: Array = field(np.int8, PAYING_NUMBERS, MAX_SEATS, KINDS)  # By `income_row`.


class PositionRoom(Position):
    """Room for a game on any board. A shuffled game's position ends where its board does."""

    dealt: Array = field(np.int8, 2 * MAX_HEXES + MAX_HARBOURS)  # Terrain, numbers, harbours.


def shuffled_position(num_hexes: int, num_harbours: int) -> type[Position]:
    """Declare the position of a game that deals its own board (C37).

    Args:
        num_hexes: How many hexes the map has.
        num_harbours: How many harbours it has.

    Returns:
        A `Position` that goes on with `terrain`, `numbers` and `harbours`.
    """

    class ShuffledPosition(Position):
        terrain: Array = field(np.int8, num_hexes)
        numbers: Array = field(np.int8, num_hexes)
        harbours: Array = field(np.int8, num_harbours)

    return ShuffledPosition


class Corners(Struct):
    """A set of corners, for a kernel's own use."""

    words: Array = field(np.int64, CORNER_WORDS)


class Sides(Struct):
    """A set of sides, for a kernel's own use."""

    words: Array = field(np.int64, SIDE_WORDS)
