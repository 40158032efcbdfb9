"""What the encoder knows of a map beforehand: its outline, and its tiles unless they are dealt."""

import numpy as np
from scipy.sparse import csgraph

from cheops_env.board import NONE, Board
from cheops_env.components import BANK_RATE
from cheops_env.hexes import TRADES
from cheops_env.state import MAX_CORNERS, MAX_HARBOURS, MAX_HEXES, MAX_SIDES
from pharaoh_agents.cheops.observed import TABLE_SIZE, Table
from pharaoh_gym import Game
from pharaoh_gym.layout import Layout
from pharaoh_gym.native.structs import Array, Struct, field

FAR = 31
"""The distance, in pieces, of a corner that is out of sight."""
FADE = np.float32(0.8)
"""What is left of a corner's merits for each piece that it takes to get there."""
FADES = np.append(FADE ** np.arange(FAR), 0).astype(np.float32)


class Geometry(Struct):
    tables: int = field(np.int64)  # The address of the game's own.
    harbours: int = field(np.int64)
    # Where the fields that options add begin in the observation.
    tiles_start: int = field(np.int64)
    roads_start: int = field(np.int64)
    offers_start: int = field(np.int64)
    # By entry of a `Table`: its place in the observation, or 0 and a value if the game lacks it.
    table_sources: Array = field(np.int16, TABLE_SIZE)
    table_blanks: Array = field(np.uint8, TABLE_SIZE)
    # A fixed map's terrain, numbers and harbours, laid out as in a shuffled game's observation.
    tiles: Array = field(np.uint8, 2 * MAX_HEXES + MAX_HARBOURS)
    harbour_corners: Array = field(np.uint8, MAX_HARBOURS, 2)
    hex_is_by_start: Array = field(np.int8, MAX_HEXES)
    side_ways: Array = field(np.uint8, MAX_SIDES, 2)  # Which of its ends' three ways a side is.
    # By corner. Where it lacks a way or a neighbour, it stands there itself.
    ways: Array = field(np.uint8, MAX_CORNERS, 3)
    neighbours: Array = field(np.uint8, MAX_CORNERS, 3)
    is_land: Array = field(np.int8, MAX_CORNERS)
    is_rim: Array = field(np.int8, MAX_CORNERS)
    is_start: Array = field(np.int8, MAX_CORNERS)
    rim_distance: Array = field(np.uint8, MAX_CORNERS)
    distances: Array = field(np.uint8, MAX_CORNERS, MAX_CORNERS)  # On an empty board.


def _table_places(layout: Layout) -> dict[str, Array]:
    sources, blanks = np.zeros(TABLE_SIZE, np.int16), np.zeros(TABLE_SIZE, np.uint8)
    for name, (kind, start) in Table.dtype.fields.items():
        if name in layout:
            places = np.array(layout[name].of(np.arange(layout.size)), ndmin=kind.ndim)
            entries = sources[start:][: kind.itemsize].reshape(kind.shape)
            entries[tuple(map(slice, places.shape))] = places
    blanks.view(Table.dtype)["rates"] = BANK_RATE
    return {"table_sources": sources, "table_blanks": blanks}


def build_geometry(game: Game) -> Array:
    board: Board = game.board
    corners, sides = np.arange(board.num_corners)[:, None], np.arange(board.num_sides)
    far_ends = board.side_corners[board.corner_sides].sum(axis=2) - corners
    joined = np.zeros((board.num_corners, board.num_corners))
    joined[tuple(board.side_corners.T)] = 1
    distances = csgraph.shortest_path(joined, directed=False).clip(max=FAR)
    trades = [TRADES.index(harbour.trade) for harbour in board.map.harbours]

    records = Geometry.zeros()
    records["tables"], records["harbours"] = game.definition.tables.ctypes.data, len(trades)
    layout = game.observation_layout
    for key, first in {"tiles": "terrain", "roads": "road_lengths", "offers": "terms"}.items():
        records[f"{key}_start"] = layout[first].start if first in layout else 0
    # B4: without the scenario's river, a founding may be anywhere.
    can_found = board.corner_is_start if board.has_water else board.corner_is_land
    fields: dict[str, Array] = {
        **_table_places(layout),
        "tiles": np.concatenate([board.hex_terrain, board.hex_number, trades]),
        "harbour_corners": board.side_corners[board.harbour_sides],
        "hex_is_by_start": np.isin(range(board.num_hexes), board.corner_hexes[can_found]),
        "side_ways": (board.corner_sides[board.side_corners] == sides[:, None, None]).argmax(
            axis=2
        ),
        "ways": np.where(board.corner_sides == NONE, corners, far_ends),
        "neighbours": np.where(board.corner_neighbours == NONE, corners, board.corner_neighbours),
        "is_land": board.corner_is_land,
        "is_rim": board.corner_is_rim,
        "is_start": board.corner_is_start,
        "rim_distance": distances[board.corner_is_rim].min(axis=0, initial=FAR),
        "distances": distances,
    }
    for name, values in fields.items():
        records[name][0][tuple(map(slice, values.shape))] = values
    return records
