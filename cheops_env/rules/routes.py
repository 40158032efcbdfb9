"""Trade routes (C23), and the harbours and rim corners that they link each seat to."""

import numpy as np

from cheops_env.board import NONE
from cheops_env.rules.shuffling import perks_at
from cheops_env.state import CORNER_WORDS, MAX_CORNERS, RIM, SIDE_WORDS, Corners, Position, Sides
from cheops_env.tables import Tables, num_players
from pharaoh_gym.engine import MAX_SEATS, NOBODY, fill
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch


class _Search(Struct):
    found: Array = field(np.int16, MAX_CORNERS + 1)
    is_found: Array = field(np.int8, MAX_CORNERS)


@inline
def perks(game: Position, seat: int, owner: int) -> int:
    """The harbours and the rim, as bits, at those of `owner`'s buildings that `seat` can use."""
    return game.links[seat, owner] & 0xFF


@inline
def reaches_rim(game: Position, seat: int, owner: int) -> bool:
    """C29: whether `seat` owns, or is linked to, a building of `owner` on the rim."""
    return perks(game, seat, owner) >> RIM != 0


@inline
def owner_of(game: Position, corner: int) -> int:
    """The seat with a building on a corner, or `NOBODY`."""
    owner = NOBODY
    for seat in range(MAX_SEATS):
        owner = seat if bits.has(game.buildings[seat], corner) else owner
    return owner


@inline
def taken_sides(game: Position, word: int) -> int:
    """One word of the set of sides that hold anyone's piece."""
    taken = 0
    for seat in range(MAX_SEATS):
        taken |= game.pieces[seat, word]
    return taken


@inline
def far_end(tables: Tables, side: int, corner: int) -> int:
    """The end of `side` that is not `corner`."""
    return tables.side_corners[side, 0] + tables.side_corners[side, 1] - corner


@kernel
def trace_route(game: Position, tables: Tables, start: int, route: Corners) -> None:
    """C23: the corners joined to `start` by anyone's pieces. No building interrupts the chain."""
    taken, search = scratch(Sides).words, scratch(_Search)
    for word in range(SIDE_WORDS):
        taken[word] = taken_sides(game, word)
    fill(route.words, 0)
    fill(search.is_found, 0)
    search.found[0], search.is_found[start], at, count = start, True, 0, 1
    while at < count:
        corner, at = search.found[at], at + 1
        bits.add(route.words, corner)
        for side in tables.corner_sides[corner]:
            if side != NONE:
                # Written ahead and kept only if new, which spares the processor a hard guess.
                onward = search.found[count] = far_end(tables, side, corner)
                is_new = bits.has(taken, side) & (search.is_found[onward] == 0)
                search.is_found[onward] |= is_new
                count += is_new


@kernel
def link_route(game: Position, tables: Tables, corner: int) -> None:
    """C23: link every seat with a building on the route through `corner` to all its buildings."""
    route = scratch(Corners)
    trace_route(game, tables, corner, route)
    for owner in range(num_players(tables)):
        offered = 0
        for word in range(CORNER_WORDS):
            buildings = game.buildings[owner, word] & route.words[word]
            while buildings:
                place, buildings = bits.pop_lowest(buildings)
                offered |= perks_at(game, tables, word * bits.WORD + place)
        for seat in range(num_players(tables)):
            if bits.overlap(game.buildings[seat], route.words):
                game.links[seat, owner] |= offered


@kernel
def relink(game: Position, tables: Tables) -> None:
    """Work out all links anew. Only a lifted ship can break one."""
    for seat in range(MAX_SEATS):
        fill(game.links[seat], 0)
    for corner in range(tables.corners):
        if owner_of(game, corner) != NOBODY:
            link_route(game, tables, corner)
