"""The longest road (B5, B6). Ships count as roads. Only what a move can change is measured."""

import numpy as np

from cheops_env.board import NONE
from cheops_env.rules.routes import far_end
from cheops_env.state import CORNER_WORDS, MAX_SIDES, SIDE_WORDS, Corners, Position
from cheops_env.tables import Tables, num_players
from pharaoh_gym.engine import MAX_SEATS, NOBODY
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch

SHORTEST_LONGEST_ROAD = 5
_WAYS = 3


class _Walk(Struct):
    unused: Array = field(np.int64, SIDE_WORDS)
    # By step: the corner that it reached, the side that it took, and how many ways on were tried.
    corner: Array = field(np.int16, MAX_SIDES)
    side: Array = field(np.int16, MAX_SIDES)
    tried: Array = field(np.int8, MAX_SIDES)


@kernel
def longest_walk_over(tables: Tables, pieces: Array, barred: Array, side: int) -> int:
    """B5: the longest walk along `pieces` and over `side` that passes no `barred` corner.

    It tries each way out from one end of the side. From each corner that it comes to, it also
    turns to the other end, and tries each way out from there with the pieces that are left.
    """
    walk = scratch(_Walk)
    for word in range(SIDE_WORDS):
        walk.unused[word] = pieces[word]
    bits.remove(walk.unused, side)
    walk.corner[0], walk.tried[0] = tables.side_corners[side, 0], 0
    steps, turned_at, longest = 0, 0, 1
    while steps >= 0:
        corner, way = walk.corner[steps], walk.tried[steps]
        walk.tried[steps] += 1
        if way < _WAYS:
            onward = tables.corner_sides[corner, way]
            if onward != NONE and bits.has(walk.unused, onward) and not bits.has(barred, corner):
                bits.remove(walk.unused, onward)
                steps += 1
                walk.corner[steps], walk.side[steps] = far_end(tables, onward, corner), onward
                walk.tried[steps] = 0
        elif way == _WAYS and not turned_at:
            steps = turned_at = steps + 1  # This step stands for the side itself.
            walk.corner[steps], walk.tried[steps] = tables.side_corners[side, 1], 0
        else:
            longest = max(longest, steps)
            if steps == turned_at:
                turned_at = 0
            else:
                bits.add(walk.unused, walk.side[steps])
            steps -= 1
    return longest


@inline
def _length_over(game: Position, tables: Tables, seat: int, side: int) -> int:
    barred = scratch(Corners).words
    for word in range(CORNER_WORDS):
        barred[word] = 0
        for other in range(MAX_SEATS):
            barred[word] |= game.buildings[other, word] if other != seat else 0
    return longest_walk_over(tables, game.pieces[seat], barred, side)


@kernel
def length_with(game: Position, tables: Tables, seat: int, side: int) -> int:
    """B5: the seat's road length with a piece on `side`. Only a walk over it can be longer."""
    return max(game.road_lengths[seat], _length_over(game, tables, seat, side))


@kernel
def measure_anew(game: Position, tables: Tables, seat: int) -> None:
    """B5: measure a seat's road from nothing, as it may have become shorter."""
    game.road_lengths[seat] = 0
    for word in range(SIDE_WORDS):
        pieces = game.pieces[seat, word]
        while pieces:
            place, pieces = bits.pop_lowest(pieces)
            game.road_lengths[seat] = length_with(game, tables, seat, word * bits.WORD + place)
    award_longest_road(game, tables)


@inline
def lengthen(game: Position, tables: Tables, seat: int, side: int) -> None:
    """B5: count a seat's new piece."""
    game.road_lengths[seat] = length_with(game, tables, seat, side)
    award_longest_road(game, tables)


@kernel
def cut_roads(game: Position, tables: Tables, builder: int, corner: int) -> None:
    """B6: a new settlement can cut the road of an opponent who has two pieces at its corner."""
    for seat in range(num_players(tables)):
        pieces = 0
        for word in range(SIDE_WORDS):
            pieces += bits.count(game.pieces[seat, word] & tables.sides_at[corner, word])
        if seat != builder and pieces > 1:
            measure_anew(game, tables, seat)


@kernel
def award_longest_road(game: Position, tables: Tables) -> None:
    """B6: its holder keeps it in a tie. Otherwise it needs the greatest length alone."""
    greatest, leaders = SHORTEST_LONGEST_ROAD, 0
    for seat in range(num_players(tables)):
        if game.road_lengths[seat] > greatest:
            greatest, leaders = game.road_lengths[seat], 0
        if game.road_lengths[seat] == greatest:
            leaders |= 1 << seat
    if game.longest_road == NOBODY or leaders >> game.longest_road & 1 == 0:
        game.longest_road = bits.lowest(leaders) if bits.count(leaders) == 1 else NOBODY
