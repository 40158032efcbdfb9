"""What the heuristic works out once for a board: its distances, and what each place earns."""

import functools

import numpy as np

from cheops_env.actions import DIE_FACES
from cheops_env.board import Board
from cheops_env.components import KINDS
from cheops_env.rules.shuffling import number_at, room_of, terrain_at
from cheops_env.state import ROBBER_NUMBER, Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.memory import FAR, SITE_SPACING, HeuristicMemory
from pharaoh_gym.engine import fill
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, copy_bytes, same_bytes

IN_REACH = np.array(
    [(sides >= SITE_SPACING) * 0.5 ** (sides - SITE_SPACING) for sides in range(FAR + 1)]
)
"""By distance: what a site counts for, as seen from a settlement."""
USUAL_PIPS = 12
"""About what all the hexes of one kind pay together."""


@functools.lru_cache(maxsize=16)
def distances(board: Board) -> Array:
    """Measure how many sides apart any two corners are on an empty board.

    Args:
        board: The map. Only its outline matters.

    Returns:
        An array of shape (corners, corners), with no entry above `FAR`.
    """
    distance = np.full((board.num_corners, board.num_corners), FAR, np.int8)
    np.fill_diagonal(distance, 0)
    low, high = board.side_corners.T
    distance[low, high] = distance[high, low] = 1
    for via in range(board.num_corners):
        np.minimum(distance, distance[:, via, None] + distance[via], out=distance)
    return distance


@inline
def study_board(game: Position, tables: Tables, memory: HeuristicMemory) -> None:
    """Count the pips of this game's board, unless it is the one that `memory` last saw."""
    board, studied = room_of(game).tail.ctypes.data, memory.studied.ctypes.data
    if tables.shuffle and not same_bytes(studied, board, 2 * tables.hexes):
        copy_bytes(studied, board, 2 * tables.hexes)
        memory.has_studied = False
    if not memory.has_studied:
        _count_pips(game, tables, memory)


@kernel
def _count_pips(game: Position, tables: Tables, memory: HeuristicMemory) -> None:
    memory.has_studied = True
    fill(memory.looked_beyond, 0)
    fill(memory.source_count, 0)
    fill(memory.rarity, 0)
    for corner in range(tables.corners):
        for kind in range(KINDS):
            memory.corner_pips[corner, kind] = 0
    for place in range(tables.hexes):
        number, kind = number_at(game, tables, place), terrain_at(game, tables, place)
        memory.hex_pips[place] = DIE_FACES - abs(number - ROBBER_NUMBER) if number else 0
        if number:
            memory.rarity[kind] += memory.hex_pips[place]
            for corner in tables.hex_corners[place]:
                if memory.corner_pips[corner, kind] == 0:
                    memory.sources[kind, memory.source_count[kind]] = corner
                    memory.source_count[kind] += 1
                memory.corner_pips[corner, kind] += memory.hex_pips[place]
    for kind in range(KINDS):
        memory.rarity[kind] = 1 / (1 + (memory.rarity[kind] / USUAL_PIPS) ** 2)


@inline
def look_beyond(memory: HeuristicMemory, word: int, corners: int) -> None:
    """Fill in `pips_beyond` for one word of a set of corners. All of a new board is too dear."""
    corners &= ~memory.looked_beyond[word]
    memory.looked_beyond[word] |= corners
    while corners:
        place, corners = bits.pop_lowest(corners)
        _find_best_beyond(memory, word * bits.WORD + place)


@kernel
def _find_best_beyond(memory: HeuristicMemory, corner: int) -> None:
    for kind in range(KINDS):
        best = 0.0
        for site in memory.sources[kind, : memory.source_count[kind]]:
            best = max(
                best, IN_REACH[memory.distance[corner, site]] * memory.corner_pips[site, kind]
            )
        memory.pips_beyond[corner, kind] = best
