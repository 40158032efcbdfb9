"""Settlements, cities, roads and ships (C9 to C11)."""

from cheops_env.actions import Verb
from cheops_env.components import Item
from cheops_env.rules.hands import can_afford
from cheops_env.rules.listing import allow_places
from cheops_env.rules.production import add_share
from cheops_env.rules.roads import cut_roads, lengthen
from cheops_env.rules.routes import link_route, taken_sides
from cheops_env.rules.shuffling import perks_at
from cheops_env.state import CORNER_WORDS, SIDE_WORDS, Position, Sides
from cheops_env.tables import Tables
from pharaoh_gym.engine import MAX_SEATS, Choices, fill
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, scratch


@inline
def built_corners(game: Position, word: int) -> int:
    """One word of the set of corners that hold anyone's building."""
    built = 0
    for seat in range(MAX_SEATS):
        built |= game.buildings[seat, word]
    return built


@inline
def free_corners(game: Position, tables: Tables, word: int) -> int:
    """C3, C9: one word of the corners on land with no building on them or one side away."""
    return tables.land_corners[word] & ~game.crowded[word]


@inline
def can_buy(game: Position, tables: Tables, seat: int, item: int) -> bool:
    """C5: an item takes its cost, and one of its sort from the seat's supply."""
    return can_afford(game, tables, seat, item) & (game.supply[seat, item] > 0)


@kernel
def find_open_sides(game: Position, tables: Tables, seat: int, reached: Array, out: Sides) -> None:
    """C10: the free sides at the seat's buildings, and at `reached` corners with no building."""
    fill(out.words, 0)
    for word in range(CORNER_WORDS):
        corners = game.buildings[seat, word] | (reached[word] & ~built_corners(game, word))
        while corners:
            place, corners = bits.pop_lowest(corners)
            bits.add_all(out.words, tables.sides_at[word * bits.WORD + place])
    for word in range(SIDE_WORDS):
        out.words[word] &= ~taken_sides(game, word)


@kernel
def list_pieces_on(tables: Tables, sides: Array, roads: bool, ships: bool, legal: Choices) -> None:
    """C2: of `sides`, those that fit a road, and those that fit a ship."""
    if roads:
        for word in range(SIDE_WORDS):
            allow_places(legal, tables, Verb.ROAD, word, sides[word] & tables.road_sides[word])
    if ships:
        for word in range(SIDE_WORDS):
            allow_places(legal, tables, Verb.SHIP, word, sides[word] & tables.ship_sides[word])


@kernel
def list_pieces(game: Position, tables: Tables, roads: bool, ships: bool, legal: Choices) -> None:
    """C10: where the active seat may place `roads`, `ships` or both, whatever they cost."""
    sides = scratch(Sides)
    find_open_sides(game, tables, game.active, game.reached[game.active], sides)
    list_pieces_on(tables, sides.words, roads, ships, legal)


@inline
def list_building(game: Position, tables: Tables, legal: Choices) -> None:
    """C10, C11: all that the active seat can pay for and place."""
    seat = game.active
    if can_buy(game, tables, seat, Item.SETTLEMENT):
        for word in range(CORNER_WORDS):
            corners = game.reached[seat, word] & free_corners(game, tables, word)
            allow_places(legal, tables, Verb.SETTLE, word, corners)
    if can_buy(game, tables, seat, Item.CITY):
        for word in range(CORNER_WORDS):
            settlements = game.buildings[seat, word] & ~game.cities[word]
            allow_places(legal, tables, Verb.CITY, word, settlements)
    roads, ships = can_buy(game, tables, seat, Item.ROAD), can_buy(game, tables, seat, Item.SHIP)
    if roads | ships:
        list_pieces(game, tables, roads, ships, legal)


@kernel
def place_settlement(game: Position, tables: Tables, seat: int, corner: int) -> None:
    """Put a settlement on a corner, with all that it earns, links and cuts."""
    game.supply[seat, Item.SETTLEMENT] -= 1
    bits.add(game.buildings[seat], corner)
    bits.add_all(game.crowded, tables.closed_by[corner])
    add_share(game, tables, seat, corner)
    if tables.shares_routes:
        link_route(game, tables, corner)
    else:
        game.links[seat, seat] |= perks_at(game, tables, corner)
    if tables.road_points:
        cut_roads(game, tables, seat, corner)


@kernel
def place_city(game: Position, tables: Tables, seat: int, corner: int) -> None:
    """C11: the settlement returns to the supply."""
    game.supply[seat, Item.CITY] -= 1
    game.supply[seat, Item.SETTLEMENT] += 1
    bits.add(game.cities, corner)
    add_share(game, tables, seat, corner)


@kernel
def place_piece(game: Position, tables: Tables, seat: int, item: int, side: int) -> None:
    """Put a road or a ship on a side."""
    # A piece that only lengthens a route into open country links nobody to anything new.
    first, second = tables.side_corners[side, 0], tables.side_corners[side, 1]
    joins_two = tables.shares_routes and _is_in_use(game, first) and _is_in_use(game, second)
    game.supply[seat, item] -= 1
    bits.add(game.pieces[seat], side)
    bits.add(game.reached[seat], first)
    bits.add(game.reached[seat], second)
    if item == Item.SHIP:
        bits.add(game.ships, side)
    if joins_two:
        link_route(game, tables, first)
    if tables.road_points:
        lengthen(game, tables, seat, side)


@inline
def _is_in_use(game: Position, corner: int) -> bool:
    in_use = False
    for seat in range(MAX_SEATS):
        in_use |= bits.has(game.buildings[seat], corner) | bits.has(game.reached[seat], corner)
    return in_use
