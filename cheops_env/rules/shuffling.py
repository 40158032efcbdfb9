"""A board of its own for each game (C37), and how a kernel reads either sort of board.

A fixed board is in the tables. A shuffled one follows its game's `Position` in memory, so
kernels ask `terrain_at`, `number_at` and `perks_at`, and copy a game with `copy_position`.
"""

import numpy as np

from cheops_env.board import NONE
from cheops_env.hexes import TERRAINS
from cheops_env.spacing import Fork
from cheops_env.state import MAX_HEXES, RIM, Position, PositionRoom
from cheops_env.tables import Tables
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import (
    Array,
    Struct,
    address_of,
    copy_bytes,
    copy_struct,
    field,
    prefetch,
    scratch,
    struct_at,
)

_FORK_BYTES = Fork.dtype.itemsize
_DESERT = TERRAINS.index("desert")


class _Piles(Struct):
    stream: Array = field(np.int64, 1)
    kinds: Array = field(np.int8, MAX_HEXES)
    numbers: Array = field(np.int8, MAX_HEXES)


@inline
def room_of(game: Position) -> PositionRoom:
    """A game as the start of its room. Only `tables.tail_size` bytes of `tail` are there."""
    return struct_at(PositionRoom, address_of(game))


@inline
def terrain_at(game: Position, tables: Tables, place: int) -> int:
    """A hex's terrain, as an index of `TERRAINS`."""
    return room_of(game).tail[place] if tables.shuffle else tables.hex_terrain[place]


@inline
def number_at(game: Position, tables: Tables, place: int) -> int:
    """A hex's number, or 0."""
    if tables.shuffle:
        return room_of(game).tail[tables.hexes + place]
    return tables.hex_number[place]


@inline
def perks_at(game: Position, tables: Tables, corner: int) -> int:
    """The harbours and the rim at a corner, as bits."""
    perks = tables.corner_perks[corner] & 0xFF
    if tables.shuffle and perks:
        perks &= 1 << RIM
        for harbour in tables.harbours_at[corner]:
            if harbour != NONE:
                perks |= 1 << room_of(game).tail[2 * tables.hexes + harbour]
    return perks


@inline
def position_in(room: PositionRoom) -> Position:
    """The game in `room`, as the rules take it."""
    return struct_at(Position, address_of(room))


@inline
def fetch_tail(game: Position, tables: Tables) -> None:
    """Have a dealt board in the cache by the time that it is observed. A batch fetches less."""
    if tables.shuffle:
        prefetch(room_of(game).tail.ctypes.data)
        prefetch(room_of(game).tail.ctypes.data + tables.dealt_size)


@inline
def copy_board(out: Array, game: Position, tables: Tables) -> None:
    """Write a shuffled game's terrain, numbers and harbours, end to end."""
    copy_bytes(out.ctypes.data, room_of(game).tail.ctypes.data, tables.dealt_size)


@inline
def copy_position(target: Position, source: Position, tables: Tables) -> None:
    """Copy a game with its tail. Get a `target` from `position_in(scratch(PositionRoom))`."""
    copy_struct(target, source)
    if tables.tail_size:
        tails = room_of(target).tail.ctypes.data, room_of(source).tail.ctypes.data
        copy_bytes(tails[0], tails[1], tables.tail_size)


@kernel
def _shuffle(pile: Array, stream: Array) -> None:
    for last in range(len(pile) - 1, 0, -1):
        drawn = chance.below(stream, last + 1)
        pile[last], pile[drawn] = pile[drawn], pile[last]


@kernel
def deal_board(game: Position, tables: Tables) -> None:
    """C37: the hexes exchange their kinds and their numbers, and the harbours their trades.

    B3: deserts that are dealt too go where the number 0 falls, and the first has the robber.
    """
    board, piles = room_of(game).tail[: tables.dealt_size], scratch(_Piles)
    terrain, numbers, harbours = board, board[tables.hexes :], board[2 * tables.hexes :]
    # A stream of its own leaves the dice and the cards as they are on a fixed board.
    piles.stream[0] = chance.derive(game.dice_stream[0], 0)
    for place in range(tables.hexes):
        terrain[place] = tables.hex_terrain[place]
    for harbour in range(len(harbours)):
        harbours[harbour] = tables.harbour_trades[harbour]
    for step in range(tables.dealt_hexes):
        piles.kinds[step] = tables.kinds_to_deal[step]
        piles.numbers[step] = tables.numbers_red_first[step]
    _shuffle(harbours, piles.stream)
    _shuffle(piles.kinds[: tables.numbered], piles.stream)
    _shuffle(piles.numbers[: tables.reds], piles.stream)
    _shuffle(piles.numbers[tables.reds : tables.dealt_hexes], piles.stream)

    at, reds_left, next_plain = 0, tables.reds, tables.reds
    next_kind, first_desert = 0, tables.hexes
    for step in range(tables.dealt_hexes):
        place, fork = tables.deal_order[step], struct_at(Fork, tables.forks + at * _FORK_BYTES)
        if chance.uniform(piles.stream) < fork.red_chance[reds_left]:
            at, reds_left = fork.if_red, reds_left - 1
            numbers[place] = piles.numbers[reds_left]
        else:
            numbers[place] = piles.numbers[next_plain]
            at, next_plain = fork.if_plain, next_plain + 1
        if numbers[place]:
            terrain[place], next_kind = piles.kinds[next_kind], next_kind + 1
        else:
            terrain[place] = _DESERT
            game.robber = first_desert = min(first_desert, place)
