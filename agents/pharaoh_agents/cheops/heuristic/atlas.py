"""What the heuristic works out once for a map."""

import functools

import numpy as np

from cheops_env.board import Board
from pharaoh_agents.cheops.heuristic.mind import FAR, SITE_SPACING
from pharaoh_agents.cheops.pips import corner_pips, hex_pips
from pharaoh_gym.native.structs import Array


@functools.lru_cache(maxsize=16)
def atlas(board: Board) -> dict[str, Array]:
    """The map's fields of a `HeuristicMind`, by name."""
    pips = corner_pips(board)
    distance = _distances(board)
    in_reach = (distance >= SITE_SPACING) * 0.5 ** (distance - SITE_SPACING)
    return {
        "hex_pips": hex_pips(board),
        "corner_pips": pips,
        "pips_beyond": (in_reach[..., None] * pips).max(axis=1),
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
