"""From an observation of Catan back to a concealed position, in which the observer is seat 0."""

from typing import Any

import numpy as np

from cheops_env.components import CARDS, FREE_PIECES, KINDS, RESOURCES, Item
from cheops_env.hexes import HIGHEST_NUMBER
from cheops_env.rules.building import place_city, place_settlement
from cheops_env.rules.shuffling import room_of
from cheops_env.state import ANY_HARBOUR, NOWHERE, PHASES, ROBBER_NUMBER, Position
from cheops_env.tables import Tables, num_players
from pharaoh_agents.cheops.encoder.geometry import Geometry
from pharaoh_agents.cheops.observed import active_seat, table_start
from pharaoh_gym.engine import MAX_SEATS, NOBODY, fill
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Bytes, address_of, array_at

_SIZE = Position.dtype.itemsize


@inline
def _read_tiles(tables: Tables, tiles: Bytes, out: Position) -> bool:
    tail, is_sound = room_of(out).tail, True
    for index in range(tables.dealt_size):
        tail[index] = tiles[index]
        is_number = tables.hexes <= index < 2 * tables.hexes
        is_sound &= tiles[index] <= (HIGHEST_NUMBER if is_number else ANY_HARBOUR)
        is_sound &= not is_number or (tiles[index] != ROBBER_NUMBER and tiles[index] != 1)
    for place in range(tables.hexes * tables.shuffle):
        is_sound &= tiles[tables.hexes + place] == 0 or tiles[place] < RESOURCES
    return is_sound


@inline
def _read_board(tables: Tables, observation: Bytes, out: Position) -> bool:
    """Buildings come first, as they would cut the roads."""
    marks = observation[table_start(tables) - tables.hexes :]
    for place in range(tables.hexes):
        out.robber = max(out.robber, place * (marks[place] != 0))
    rows = array_at(np.uint32, observation.ctypes.data, tables.corners + tables.sides)
    for row in range(tables.corners + tables.sides):
        if rows[row]:
            seat, side = bits.lowest(rows[row]) // 8, row - tables.corners
            if side < 0:
                place_settlement(out, tables, seat, row)
                if observation[row * MAX_SEATS + seat] > 1:
                    place_city(out, tables, seat, row)
            else:
                out.supply[seat, Item.ROAD] -= 1
                bits.add(out.pieces[seat], side)
                bits.add(out.reached[seat], tables.side_corners[side, 0])
                bits.add(out.reached[seat], tables.side_corners[side, 1])
            if min(out.supply[seat, Item.SETTLEMENT], out.supply[seat, Item.ROAD]) < 0:
                return False
    return True


@inline
def _read_cards(tables: Tables, table: Any, out: Position) -> None:
    """The bounds only keep damaged counts within a signed byte."""
    for kind in range(KINDS):
        out.bank[kind] = min(table.bank[kind], tables.bank[kind])
    for seat in range(num_players(tables)):
        hidden = int(np.int64(min(table.resource_counts[seat], 100)))
        for kind in range(RESOURCES):
            held = min(table.hands[seat, kind], tables.bank[kind])
            out.hands[seat, kind] = out.known[seat, kind] = held
            hidden -= held
        out.hidden_resources[seat] = max(hidden, 0) * (seat > 0)
        out.hidden_cards[seat] = min(table.card_counts[seat], 127) * (seat > 0)
        out.knights[seat] = min(table.knights[seat], 100)
        out.discards[seat] = min(table.discards[seat], 50)
        out.army = seat if table.army[seat] else out.army
    for card in range(CARDS):
        out.cards[0, card] = min(table.cards[card], tables.deck[card])
        out.new_cards[card] = min(table.new_cards[card], tables.deck[card])
        out.deck[card] = min(table.unseen_cards[card], tables.deck[card])


@kernel
def rebuild(
    geometry: Geometry, tables: Tables, observation: Bytes, table: Any, out: Position
) -> bool:
    """Fill `out`, without the turn's offers. Return False for bytes that are no safe position."""
    fill(array_at(np.uint8, address_of(out), _SIZE + tables.tail_size), 0)
    out.lifted, out.army, out.blessed, out.longest_road = NOWHERE, NOBODY, NOBODY, NOBODY
    for seat in range(num_players(tables)):
        for item in range(Item.SHIP):
            out.supply[seat, item] = tables.supply[item]
    tiles = observation[geometry.tiles_start :]
    if not (_read_tiles(tables, tiles, out) and _read_board(tables, observation, out)):
        return False
    _read_cards(tables, table, out)
    for seat in range(num_players(tables) if tables.road_points else 0):
        out.road_lengths[seat] = min(observation[geometry.roads_start + seat], 100)
        if observation[geometry.roads_start + MAX_SEATS + seat]:
            out.longest_road = seat
    for phase in range(PHASES):
        out.phase = phase if table.phase[phase] else out.phase
    out.active = min(active_seat(table), tables.players - 1)
    out.rolled, out.card_played = table.rolled[0] != 0, table.card_played[0] != 0
    out.remaining, out.offers_made = min(table.remaining[0], FREE_PIECES), tables.max_offers
    return True
