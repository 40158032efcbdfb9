"""The position of one game. Its bit sets are what limits a map's size."""

import types
from enum import IntEnum

import numpy as np

from cheops_env.components import CARDS, KINDS, RESOURCES, SUPPLIED_ITEMS, SUPPLY, Item
from pharaoh_gym.engine import MAX_SEATS, NOBODY, Header
from pharaoh_gym.engine.position import MAX_POSITION_BYTES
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


class Answer(IntEnum):
    """What a seat has said to an offer (C39)."""

    NONE = 0
    REJECT = 1
    ACCEPT = 2
    COUNTER = 3


class Position(Header):
    """One game, as the rules read and change it. Seats are absolute.

    A *tail* follows these fields: the game's board under `shuffle`, and then the turn's offers
    under `counter_offers`. So a kernel copies a game with `rules.shuffling.copy_position`, and
    never with `copy_struct`.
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

    # Kept only where the longest road scores.
    road_lengths: Array = field(np.int8, MAX_SEATS)
    longest_road: int = field(np.int8)

    # The board, as bit sets.
    buildings: Array = field(np.int64, MAX_SEATS, CORNER_WORDS)
    cities: Array = field(np.int64, CORNER_WORDS)
    pieces: Array = field(np.int64, MAX_SEATS, SIDE_WORDS)
    ships: Array = field(np.int64, SIDE_WORDS)

    # Kept up to date from the board, because most moves would otherwise work them out.
    reached: Array = field(np.int64, MAX_SEATS, CORNER_WORDS)  # The ends of each seat's pieces.
    crowded: Array = field(np.int64, CORNER_WORDS)  # The corners that C9 closes.
    income: Array = field(np.int8, PAYING_NUMBERS, MAX_SEATS, KINDS)  # By `income_row`.

    # By watcher and holder: what thefts have shown the one of the other's hand, beyond `known`.
    glimpsed: Array = field(np.int8, MAX_SEATS, MAX_SEATS, RESOURCES)


class LoggedOffer(Struct):
    """One offer of this turn, by seat (C39)."""

    gains: Array = field(np.int8, MAX_SEATS, KINDS)  # By its own terms. What it gives is negative.
    answers: Array = field(np.int8, MAX_SEATS)
    partners: Array = field(np.int8, MAX_SEATS)


class PositionRoom(Position):
    """Room for a game with any tail. A game's own position ends where its tail does."""

    tail: Array = field(np.int8, MAX_POSITION_BYTES - Position.dtype.itemsize)


def position_with_tail(tiles: tuple[int, int] | None, offers: int) -> type[Position]:
    """Declare the position of a game with these options.

    Args:
        tiles: Under `shuffle`, how many hexes and harbours the map has (C37).
        offers: Under `counter_offers`, how many offers there is room for (C39).

    Returns:
        A `Position` that goes on with `terrain`, `numbers` and `harbours`, and with `offers`.
    """
    tail: dict[str, object] = {}
    if tiles:
        hexes, harbours = (field(np.int8, size) for size in tiles)
        tail |= {"terrain": hexes, "numbers": hexes, "harbours": harbours}
    if offers:
        tail["offers"] = field(LoggedOffer.dtype, offers)
    return types.new_class("Position", (Position,), exec_body=lambda body: body.update(tail))


def upgrade_positions(stored: Array, size: int) -> Array:
    """Open positions that were pickled before they had `longest_road` and `glimpsed`.

    Args:
        stored: A row of bytes for each.
        size: How many bytes a position of their game has now.

    Returns:
        Rows of that size. They are `stored` itself if it has them already.
    """
    if stored.shape[1] == size:
        return stored
    starts = {name: start for name, (_, start, *_) in (Position.dtype.fields or {}).items()}
    added = Position.dtype["glimpsed"].itemsize
    rows = np.insert(stored, [starts["glimpsed"]] * added, 0, axis=1)
    rows[:, starts["road_lengths"] : starts["buildings"]] = 0
    rows.view(np.int8)[:, starts["longest_road"]] = NOBODY
    return np.ascontiguousarray(rows)


class Terms(Struct):
    """What a seat gives and wants, as in `Position.offer`, for a kernel's own use."""

    cards: Array = field(np.int8, 2, KINDS)


class Corners(Struct):
    """A set of corners, for a kernel's own use."""

    words: Array = field(np.int64, CORNER_WORDS)


class Sides(Struct):
    """A set of sides, for a kernel's own use."""

    words: Array = field(np.int64, SIDE_WORDS)
