"""What the heuristic works out once for a map."""

import functools

import numpy as np

from cheops_env.actions import DIE_FACES
from cheops_env.board import NONE, Board
from cheops_env.components import KINDS
from cheops_env.state import ROBBER_NUMBER
from pharaoh_agents.cheops.heuristic.mind import FAR, SITE_SPACING
from pharaoh_gym.native.structs import Array


@functools.lru_cache(maxsize=16)
def atlas(board: Board) -> dict[str, Array]:
    """The map's fields of a `HeuristicMind`, by name."""
    hex_pips = np.where(board.hex_number, DIE_FACES - abs(board.hex_number - ROBBER_NUMBER), 0)
    pays = hex_pips[:, None] * (board.hex_terrain[:, None] == np.arange(KINDS))
    corner_pips = (pays[board.corner_hexes] * (board.corner_hexes != NONE)[..., None]).sum(axis=1)
    distance = _distances(board)
    in_reach = (distance >= SITE_SPACING) * 0.5 ** (distance - SITE_SPACING)
    return {
        "hex_pips": hex_pips,
        "corner_pips": corner_pips,
        "pips_beyond": (in_reach[..., None] * corner_pips).max(axis=1),
        "distance": distance,
    }


def _distances(board: Board) -> Array:
    distance = np.full((board.num_corners, board.num_corners), FAR, np.int8)
    np.fill_diagonal(distance, 0)
    low, high = board.side_corners.T
    distance[low, high] = distance[high, low] = 1
    for via in range(board.num_corners):
        np.minimum(distance, distance[:, via, None] + distance[via], out=distance)
    return distance
