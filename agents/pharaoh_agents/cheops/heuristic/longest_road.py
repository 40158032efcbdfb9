"""The goal of the longest road: the fewest pieces that take it, or the next that keeps it."""

import numpy as np

from cheops_env.board import NONE
from cheops_env.components import Item
from cheops_env.rules.building import built_corners, free_corners
from cheops_env.rules.roads import SHORTEST_LONGEST_ROAD
from cheops_env.rules.routes import far_end, taken_sides
from cheops_env.state import CORNER_WORDS, MAX_SIDES, SIDE_WORDS, Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.economy import win_bonus
from pharaoh_agents.cheops.heuristic.goals import add_cost, add_goal
from pharaoh_agents.cheops.heuristic.memory import HeuristicMemory, Plan
from pharaoh_gym.engine import NOBODY
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch

MOST_NEW_PIECES = 4
BACKTRACK = 2
"""How far short of its road's length a walk may branch off, as the road's end may be blocked."""
_WAYS = 3


class _Extension(Struct):
    """A search for the walk that reaches a `wanted` length with the fewest new pieces."""

    wanted: int = field(np.int64)
    budget: int = field(np.int64)
    unused: Array = field(np.int64, SIDE_WORDS)  # The seat's pieces, and the open sides.
    walls: Array = field(np.int64, CORNER_WORDS)  # Opponents' buildings.
    sites: Array = field(np.int64, CORNER_WORDS)

    # By step of the walk in hand.
    corner: Array = field(np.int16, MAX_SIDES)
    side: Array = field(np.int16, MAX_SIDES)
    tried: Array = field(np.int8, MAX_SIDES)
    new_pieces: Array = field(np.int8, MAX_SIDES)
    new_sites: Array = field(np.int8, MAX_SIDES)
    first_new: Array = field(np.int16, MAX_SIDES)

    # The best walk so far. Of equals, it has the most room to grow and passes the most sites.
    pieces: int = field(np.int64)
    room: int = field(np.int64)
    first_side: int = field(np.int64)


@inline
def _own_pieces_at(game: Position, tables: Tables, seat: int, corner: int) -> int:
    count = 0
    for way in range(_WAYS):
        side = tables.corner_sides[corner, way]
        count += side != NONE and bits.has(game.pieces[seat], side)
    return count


@inline
def _note_walk(search: _Extension, steps: int) -> None:
    pieces, room = search.new_pieces[search.wanted], 2 * steps + search.new_sites[steps]
    if pieces < search.pieces or (pieces == search.pieces and room > search.room):
        search.pieces, search.room, search.first_side = pieces, room, search.first_new[steps]


@kernel
def _walk_from(game: Position, tables: Tables, seat: int, search: _Extension, start: int) -> None:
    """Try each walk that begins on the seat's own pieces, and goes on over new ones."""
    search.corner[0] = start
    search.tried[0] = search.new_pieces[0] = search.new_sites[0] = steps = 0
    while steps >= 0:
        corner, way, new_pieces = (
            search.corner[steps],
            search.tried[steps],
            search.new_pieces[steps],
        )
        if way == _WAYS or (steps and bits.has(search.walls, corner)):
            if steps >= search.wanted:
                _note_walk(search, steps)
            if steps:
                bits.add(search.unused, search.side[steps])
            steps -= 1
            continue
        search.tried[steps] += 1
        side = tables.corner_sides[corner, way]
        if side == NONE or not bits.has(search.unused, side):
            continue
        is_new = not bits.has(game.pieces[seat], side)
        if is_new and (steps == 0 or new_pieces == search.budget):
            continue
        is_early = new_pieces == 0 and steps + BACKTRACK < game.road_lengths[seat]
        if is_new and is_early and _own_pieces_at(game, tables, seat, corner) > 1:
            continue
        bits.remove(search.unused, side)
        onward = far_end(tables, side, corner)
        search.first_new[steps + 1] = search.first_new[steps] if new_pieces else side
        search.new_sites[steps + 1] = search.new_sites[steps] + bits.has(search.sites, onward)
        steps += 1
        search.corner[steps], search.side[steps], search.tried[steps] = onward, side, 0
        search.new_pieces[steps] = new_pieces + is_new


@kernel
def _find_extension(game: Position, tables: Tables, seat: int, search: _Extension) -> None:
    """Fill in the best walk. Its `first_side` is `NONE` if none is long enough."""
    roads, ships = game.supply[seat, Item.ROAD], game.supply[seat, Item.SHIP]
    search.budget = min(MOST_NEW_PIECES, roads + ships)
    search.pieces, search.first_side = MOST_NEW_PIECES + 1, NONE
    built = 0
    for word in range(SIDE_WORDS):
        fitting = tables.road_sides[word] * (roads > 0) | tables.ship_sides[word] * (ships > 0)
        search.unused[word] = game.pieces[seat, word] | fitting & ~taken_sides(game, word)
        built += bits.count(game.pieces[seat, word])
    if built + search.budget < search.wanted:
        return
    for word in range(CORNER_WORDS):
        search.walls[word] = built_corners(game, word) & ~game.buildings[seat, word]
        search.sites[word] = free_corners(game, tables, word) & ~game.reached[seat, word]
    for word in range(CORNER_WORDS):
        corners = game.reached[seat, word]
        while corners:
            place, corners = bits.pop_lowest(corners)
            corner = word * bits.WORD + place
            # A longest walk begins at an end, a fork or a building. A ring has only the last.
            is_built = built_corners(game, word) >> place & 1
            if is_built or _own_pieces_at(game, tables, seat, corner) != 2:
                _walk_from(game, tables, seat, search, corner)


@kernel
def add_road_goal(game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan) -> None:
    """Add the pieces that take the longest road, or for its holder, those that lengthen it."""
    own, rival = game.road_lengths[plan.seat], 0
    for steps in range(1, tables.players):
        rival = max(rival, game.road_lengths[tables.seats_from[plan.seat, steps]])
    search, holder = scratch(_Extension), game.longest_road
    search.wanted = max(SHORTEST_LONGEST_ROAD, own + 1, rival + 1)
    _find_extension(game, tables, plan.seat, search)
    if search.first_side == NONE:
        return
    if holder == plan.seat:
        worth, points = memory.keep_road / (1 + own - rival) ** 2, 0
    else:
        danger = 0.0 if holder == NOBODY else 1 / max(tables.target - plan.standing[holder], 1.0)
        worth, points = memory.longest_road + memory.unseat * danger, tables.road_points
    worth = worth / (1 + memory.road_can_wait * plan.youth) + win_bonus(
        tables, memory, plan, points
    )
    has_road = game.supply[plan.seat, Item.ROAD] > 0
    item = Item.ROAD if has_road and bits.has(tables.road_sides, search.first_side) else Item.SHIP
    add_goal(plan, worth, item, search.first_side)
    add_cost(tables, plan, item, search.pieces)
