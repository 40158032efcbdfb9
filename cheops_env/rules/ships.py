"""Moving a ship, under the option `ship_moves` (C12)."""

from cheops_env.actions import Verb
from cheops_env.board import NONE
from cheops_env.components import Item
from cheops_env.rules.building import find_open_sides, list_pieces_on
from cheops_env.rules.listing import allow_move
from cheops_env.rules.roads import measure_anew
from cheops_env.rules.routes import relink
from cheops_env.state import SIDE_WORDS, Corners, Phase, Position, Sides
from cheops_env.tables import Tables
from pharaoh_gym.engine import Choices, fill
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import scratch


@inline
def note_placed_ship(game: Position, tables: Tables, side: int) -> None:
    """C12: a ship cannot be lifted in the turn in which it was placed."""
    if tables.ship_moves:
        game.placed_ships[game.placed_count] = side
        game.placed_count += 1


@kernel
def _has_other_piece(game: Position, tables: Tables, ship: int, corner: int) -> bool:
    for side in tables.corner_sides[corner]:
        if side != NONE and side != ship and bits.has(game.pieces[game.active], side):
            return True
    return False


@kernel
def _can_lift(game: Position, tables: Tables, ship: int) -> bool:
    """C12: the ship was not placed this turn, has an open end, and has somewhere else to go."""
    for index in range(game.placed_count):
        if game.placed_ships[index] == ship:
            return False
    seat, has_open_end = game.active, False
    reached, sides = scratch(Corners).words, scratch(Sides)
    fill(reached, 0)
    bits.add_all(reached, game.reached[seat])
    for corner in tables.side_corners[ship]:
        if not _has_other_piece(game, tables, ship, corner):
            bits.remove(reached, corner)
            has_open_end |= not bits.has(game.buildings[seat], corner)
    if not has_open_end:
        return False
    find_open_sides(game, tables, seat, reached, sides)
    return bits.overlap(sides.words, tables.ship_sides)


@kernel
def list_lifts(game: Position, tables: Tables, legal: Choices) -> None:
    """C12: the active seat's ships that may move."""
    for word in range(SIDE_WORDS):
        ships = game.pieces[game.active, word] & game.ships[word]
        while ships:
            place, ships = bits.pop_lowest(ships)
            ship = word * bits.WORD + place
            allow_move(legal, tables, Verb.LIFT, ship, _can_lift(game, tables, ship))


@kernel
def lift(game: Position, tables: Tables, ship: int) -> None:
    """C12: take up the ship on the side `ship`. It must be placed next."""
    seat = game.active
    bits.remove(game.pieces[seat], ship)
    bits.remove(game.ships, ship)
    game.supply[seat, Item.SHIP] += 1
    for corner in tables.side_corners[ship]:
        if not _has_other_piece(game, tables, ship, corner):
            bits.remove(game.reached[seat], corner)
    relink(game, tables)
    if tables.road_points:
        measure_anew(game, tables, seat)
    game.phase, game.lifted, game.ship_moved = Phase.PLACE_SHIP, ship, True


@kernel
def list_new_berths(game: Position, tables: Tables, legal: Choices) -> None:
    """C12: the lifted ship goes on another side that C10 allows."""
    sides = scratch(Sides)
    find_open_sides(game, tables, game.active, game.reached[game.active], sides)
    bits.remove(sides.words, game.lifted)
    list_pieces_on(tables, sides.words, False, True, legal)
