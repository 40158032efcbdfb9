"""What the Cheops encoder knows of a map beforehand."""

from enum import IntEnum

import numpy as np
from scipy.sparse import csgraph

from cheops_env.board import NONE, Board
from cheops_env.components import KINDS
from cheops_env.state import ANY_HARBOUR, MAX_CORNERS, MAX_HEXES
from pharaoh_agents.cheops.observed import TABLE_SIZE
from pharaoh_agents.cheops.pips import corner_pips, hex_pips
from pharaoh_gym import Game
from pharaoh_gym.native.structs import Array, Struct, field

FADE = np.float32(0.8)
"""What is left of a corner's merits for each piece that it takes to get there."""


class Merit(IntEnum):
    """The columns that describe a corner. The first six are its pips of each kind."""

    PIPS = KINDS
    PIPS_SQUARED = 7
    SCARCE_PIPS = 8
    NEW_PIPS = 9
    RIM = 10
    ANY_HARBOUR = 11
    HARBOUR_PIPS = 12
    FREE = 13
    RIM_LINK = 14
    HARBOUR_LINK = 15


MERITS = 16


class Geometry(Struct):
    tables: int = field(np.int64)  # The address of the game's own.
    table_scale: Array = field(np.float32, TABLE_SIZE)
    hex_pips: Array = field(np.float32, MAX_HEXES)
    corner_pips: Array = field(np.float32, MAX_CORNERS, KINDS)
    corner_harbours: Array = field(np.float32, MAX_CORNERS, KINDS)
    fixed_merits: Array = field(np.float32, MAX_CORNERS, MERITS)
    far_ends: Array = field(np.int16, MAX_CORNERS, 3)  # Of `corner_sides`; itself for none.
    corner_is_land: Array = field(np.int8, MAX_CORNERS)
    corner_neighbours: Array = field(np.int16, MAX_CORNERS, 3)
    nearness: Array = field(np.float32, MAX_CORNERS, MAX_CORNERS)  # FADE by distance, 0 within 1.


def build_geometry(game: Game) -> Array:
    board: Board = game.board
    pips = corner_pips(board)
    corners = np.arange(board.num_corners)[:, None]
    far_ends = board.side_corners[board.corner_sides].sum(axis=2) - corners
    joined = np.zeros((board.num_corners, board.num_corners))
    joined[tuple(board.side_corners.T)] = 1
    distances = csgraph.shortest_path(joined, directed=False)

    records = Geometry.zeros()
    records["tables"] = game.definition.tables.ctypes.data
    fields: dict[str, Array] = {
        "table_scale": _table_scale(game),
        "hex_pips": hex_pips(board),
        "corner_pips": pips,
        "corner_harbours": board.corner_harbours[:, :KINDS],
        "fixed_merits": _fixed_merits(board, pips),
        "far_ends": np.where(board.corner_sides == NONE, corners, far_ends),
        "corner_is_land": board.corner_is_land,
        "corner_neighbours": board.corner_neighbours,
        "nearness": FADE ** (distances - 1) * (distances > 1),
    }
    for name, values in fields.items():
        records[name][0][tuple(map(slice, values.shape))] = values
    return records


def _fixed_merits(board: Board, pips: Array) -> Array:
    merits = np.zeros((board.num_corners, MERITS))
    merits[:, :KINDS] = pips / 4
    merits[:, Merit.PIPS] = pips.sum(axis=1) / 6
    merits[:, Merit.PIPS_SQUARED] = (pips.sum(axis=1) / 8) ** 2
    merits[:, Merit.RIM] = board.corner_is_rim
    merits[:, Merit.ANY_HARBOUR] = board.corner_harbours[:, ANY_HARBOUR]
    merits[:, Merit.FREE] = 1
    return merits


def _table_scale(game: Game) -> Array:
    """Counts are scaled by what is usual in play, which is far below their bounds."""
    layout = game.observation_layout
    scale = 1 / np.clip(layout.high, 1, 6)
    for name, usual in {
        "hands": 3,
        "offer": 1,
        "cards": 1,
        "bank": 20,
        "supply": 8,
        "target": 24,
    }.items():
        scale[layout[name].slice] = 1 / usual
    return scale[layout["phase"].start :][:TABLE_SIZE]
