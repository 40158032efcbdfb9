"""What the heuristic works out once for a board: its distances, and what each place earns."""

import functools

import numpy as np

from cheops_env.actions import DIE_FACES
from cheops_env.board import Board
from cheops_env.components import KINDS
from cheops_env.rules.shuffling import number_at, room_of, terrain_at
from cheops_env.state import ROBBER_NUMBER, Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.mind import FAR, SITE_SPACING, HeuristicMind
from pharaoh_gym.engine import fill
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array

_IN_REACH = np.array(
    [(sides >= SITE_SPACING) * 0.5 ** (sides - SITE_SPACING) for sides in range(FAR + 1)]
)
"""By distance: what a site counts for, as seen from a settlement."""


@functools.lru_cache(maxsize=16)
def distances(board: Board) -> Array:
    """(corners, corners): how many sides apart they are on an empty board, up to `FAR`."""
    distance = np.full((board.num_corners, board.num_corners), FAR, np.int8)
    np.fill_diagonal(distance, 0)
    low, high = board.side_corners.T
    distance[low, high] = distance[high, low] = 1
    for via in range(board.num_corners):
        np.minimum(distance, distance[:, via, None] + distance[via], out=distance)
    return distance


@inline
def study_board(game: Position, tables: Tables, mind: HeuristicMind) -> None:
    """Make the mind's pips those of this game's board. One mind serves many games of a batch."""
    changes = 0
    if tables.shuffle:
        board = room_of(game).dealt
        for index in range(2 * tables.hexes):
            changes |= mind.studied[index] ^ board[index]
            mind.studied[index] = board[index]
    if changes or not mind.has_studied:
        _count_pips(game, tables, mind)


@kernel
def _count_pips(game: Position, tables: Tables, mind: HeuristicMind) -> None:
    mind.has_studied = True
    fill(mind.looked_beyond, 0)
    fill(mind.source_count, 0)
    for corner in range(tables.corners):
        for kind in range(KINDS):
            mind.corner_pips[corner, kind] = 0
    for place in range(tables.hexes):
        number, kind = number_at(game, tables, place), terrain_at(game, tables, place)
        mind.hex_pips[place] = DIE_FACES - abs(number - ROBBER_NUMBER) if number else 0
        if number:
            for corner in tables.hex_corners[place]:
                if mind.corner_pips[corner, kind] == 0:
                    mind.sources[kind, mind.source_count[kind]] = corner
                    mind.source_count[kind] += 1
                mind.corner_pips[corner, kind] += mind.hex_pips[place]


@inline
def look_beyond(mind: HeuristicMind, corner: int) -> None:
    """Fill in a corner's `pips_beyond`. It is too dear to do for all corners of every new board."""
    if not bits.has(mind.looked_beyond, corner):
        _find_best_beyond(mind, corner)


@kernel
def _find_best_beyond(mind: HeuristicMind, corner: int) -> None:
    bits.add(mind.looked_beyond, corner)
    for kind in range(KINDS):
        best = 0.0
        for site in mind.sources[kind, : mind.source_count[kind]]:
            best = max(best, _IN_REACH[mind.distance[corner, site]] * mind.corner_pips[site, kind])
        mind.pips_beyond[corner, kind] = best
