"""What the encoder knows of a map beforehand: its outline, and its tiles unless they are dealt."""

import numpy as np
from scipy.sparse import csgraph

from cheops_env.board import NONE, Board
from cheops_env.hexes import TRADES
from cheops_env.state import MAX_CORNERS, MAX_HARBOURS, MAX_HEXES, MAX_SIDES
from pharaoh_gym import Game
from pharaoh_gym.native.structs import Array, Struct, field

FAR = 31
"""The distance, in pieces, of a corner that is out of sight."""
FADE = np.float32(0.8)
"""What is left of a corner's merits for each piece that it takes to get there."""
FADES = np.append(FADE ** np.arange(FAR), 0).astype(np.float32)


class Geometry(Struct):
    tables: int = field(np.int64)  # The address of the game's own.
    harbours: int = field(np.int64)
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
    fields: dict[str, Array] = {
        "tiles": np.concatenate([board.hex_terrain, board.hex_number, trades]),
        "harbour_corners": board.side_corners[board.harbour_sides],
        "hex_is_by_start": np.isin(
            range(board.num_hexes), board.corner_hexes[board.corner_is_start]
        ),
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
