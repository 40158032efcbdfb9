"""Points, the curse, and the end of the game (C31 to C33, B7)."""

import numpy as np

from cheops_env.components import BLACK_BLOCKS, CITY_POINTS, PYRAMID_BLOCKS, Card, Item
from cheops_env.rules.offer_log import clear_log
from cheops_env.state import Phase, Position
from cheops_env.tables import Tables, num_players
from pharaoh_gym.engine import FINISHED, MAX_SEATS, NOBODY, fill
from pharaoh_gym.native import simd
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array

_SEATS = np.arange(MAX_SEATS, dtype=np.int8)


@inline
def on_board(game: Position, tables: Tables, seat: int, item: int) -> int:
    """How many of an item a player has built, blocks included."""
    return tables.supply[item] - game.supply[seat, item]


@inline
def fewest_blocks(game: Position, tables: Tables) -> int:
    """How many blocks the seat with the fewest has laid."""
    fewest = PYRAMID_BLOCKS
    for seat in range(num_players(tables)):
        fewest = min(fewest, on_board(game, tables, seat, Item.BLOCK))
    return fewest


@inline
def pyramid_height(game: Position, tables: Tables) -> int:
    """C28: the blocks laid, black ones included."""
    total = game.black_blocks
    for seat in range(num_players(tables)):
        total += on_board(game, tables, seat, Item.BLOCK)
    return total


@inline
def _on_board_by_seat(game: Position, tables: Tables, item: int) -> simd.Vector:
    return simd.column(game.supply, item) * -1 + tables.supply[item]


@inline
def held_by(holder: int, seats: Array) -> simd.Vector:
    """For each of `seats`: 1 if it is `holder`, who may be `NOBODY`, and 0 if not."""
    return simd.flags(simd.equal(simd.load(seats, MAX_SEATS), holder), MAX_SEATS)


@inline
def curses(game: Position, tables: Tables, fewest: int) -> simd.Vector:
    """C31: once a player has built, those with the `fewest` blocks are cursed, unless blessed."""
    has_fewest = simd.flags(
        simd.equal(_on_board_by_seat(game, tables, Item.BLOCK), fewest), MAX_SEATS
    )
    return has_fewest & (held_by(game.blessed, _SEATS) - 1) & int(game.blessed != NOBODY)


@inline
def base_scores(game: Position, tables: Tables) -> simd.Vector:
    """B7: by seat, the points that everyone can see and that owe nothing to the pyramid."""
    return (
        _on_board_by_seat(game, tables, Item.SETTLEMENT)
        + _on_board_by_seat(game, tables, Item.CITY) * CITY_POINTS
        + held_by(game.army, _SEATS) * tables.army_points
        + held_by(game.longest_road, _SEATS) * tables.road_points
    )


@inline
def open_scores(game: Position, tables: Tables, fewest: int) -> simd.Vector:
    """C32, C36: the points that everyone can see, by seat. An empty seat's mean nothing."""
    blessings = held_by(game.blessed, _SEATS) * tables.blessing_points
    return (
        base_scores(game, tables) + blessings + curses(game, tables, fewest) * tables.curse_points
    )


@inline
def is_cursed(game: Position, tables: Tables, seat: int, fewest: int) -> bool:
    """One seat's entry of `curses`."""
    return simd.get(curses(game, tables, fewest), seat) != 0


@inline
def open_score(game: Position, tables: Tables, seat: int, fewest: int) -> int:
    """One seat's entry of `open_scores`."""
    return int(np.int64(simd.get(open_scores(game, tables, fewest), seat)))


@kernel
def score(game: Position, tables: Tables, seat: int) -> int:
    """C32: all points, `point` cards included."""
    return (
        open_score(game, tables, seat, fewest_blocks(game, tables)) + game.cards[seat, Card.POINT]
    )


@inline
def may_have_won(game: Position, tables: Tables) -> bool:
    """A quick first test: whether the active seat would have the target with the blessing."""
    points = simd.get(base_scores(game, tables), game.active) + tables.blessing_points
    return bool(points + game.cards[game.active, Card.POINT] >= tables.target)


@inline
def forget_turn(game: Position, tables: Tables) -> None:
    """Clear all that is allowed once a turn, or counted within one."""
    clear_log(game, tables)
    game.rolled = game.card_played = game.offers_made = game.bought = 0
    game.ship_moved = game.placed_count = game.remaining = 0
    fill(game.new_cards, 0)
    fill(game.placed_ships, 0)


@inline
def stop(game: Position, tables: Tables, status: int) -> None:
    """End the game, as `FINISHED` or `CUT_OFF`."""
    game.phase, game.status = Phase.OVER, status
    forget_turn(game, tables)


@kernel
def end_if_decided(game: Position, tables: Tables) -> None:
    """C33: the target, a full pyramid or the pharaoh's last block ends it. The best scores win.

    B7: where a score can rise on another's turn, the target counts only for the active seat.
    """
    best, winners = tables.curse_points, 0
    for seat in range(num_players(tables)):
        points = score(game, tables, seat)
        if points > best:
            best, winners = points, 0
        if points == best:
            winners |= 1 << seat
    is_won = best >= tables.target
    if is_won and tables.wins_on_own_turn:
        is_won = score(game, tables, game.active) >= tables.target
        winners = 1 << game.active if is_won else winners
    is_built = pyramid_height(game, tables) == PYRAMID_BLOCKS or game.black_blocks == BLACK_BLOCKS
    if is_won or is_built:
        game.winners = winners
        stop(game, tables, FINISHED)
