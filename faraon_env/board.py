"""The board's geometry (F1 to F4), and every path across it."""

import functools
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

UNDERWORLD = 0
SPACES = 51
"""The underworld, and squares 1 to 50."""
MAX_STONES = 7
COLUMNS, ROWS = 16, 4
UNDERWORLD_COLUMNS = 7
EXITS = (1, 2)
ENTRANCES = (16, 17)
COURT = range(39, 51)
THRONES = (44, 45)
THRONE_DOORS = {48: 44, 49: 45}

# F1: squares are numbered down each column, and the underworld takes the middle of the first seven.
_CELLS = dict(
    enumerate(
        (
            (column, row)
            for column in range(COLUMNS)
            for row in range(ROWS)
            if column >= UNDERWORLD_COLUMNS or row in (0, ROWS - 1)
        ),
        1,
    )
)
_SQUARES = {cell: square for square, cell in _CELLS.items()}


@functools.cache
def steps_from(space: int) -> tuple[int, ...]:
    """F2 to F4: the spaces one step on from `space`."""
    if space == UNDERWORLD:
        return EXITS
    if space in THRONES:
        return ()
    column, row = _CELLS[space]
    around = [(column - 1, row), (column, row - 1), (column, row + 1), (column + 1, row)]
    beside = [_SQUARES[cell] for cell in around if cell in _SQUARES]
    steps = [end for end in beside if end not in THRONES or THRONE_DOORS.get(space) == end]
    return (UNDERWORLD, *steps) if space in ENTRANCES else tuple(steps)


@functools.cache
def paths_from(start: int, count: int) -> list[tuple[int, ...]]:
    """F8, F9: every way to take `count` steps on an empty board, as the spaces entered."""
    if count == 1:
        return [(end,) for end in steps_from(start)]
    return [
        (*path, end)
        for path in paths_from(start, count - 1)
        if path[-1] != UNDERWORLD
        for end in steps_from(path[-1])
        if end != start and end not in path
    ]


def routes_from(start: int, count: int) -> dict[int, list[tuple[int, ...]]]:
    """The paths of `count` steps from `start`, by where they end, in order."""
    routes = defaultdict(list)
    for path in paths_from(start, count):
        routes[path[-1]].append(path)
    return dict(sorted(routes.items()))


@dataclass(frozen=True, eq=False)
class Board:
    """The geometry as read-only arrays, with a row for each space unless it says otherwise."""

    cells: NDArray[np.int64]
    """(spaces, 2): column and row. The underworld has its top left cell."""
    steps: NDArray[np.bool_]
    """(spaces, spaces): whether one step leads from the row's space to the column's."""
    is_court: NDArray[np.bool_]
    is_throne: NDArray[np.bool_]
    mirror: NDArray[np.int64]
    """The space that each becomes when the board is flipped top to bottom."""
    moves: NDArray[np.int64]
    """(moves, 2): the start and the end of each `move` action."""
    claims: NDArray[np.int64]
    """(claims,): the square of each `claim` action."""


@functools.cache
def build_board() -> Board:
    spaces = np.arange(SPACES)
    moves = {
        (start, path[-1])
        for start in range(SPACES)
        for count in range(1, MAX_STONES + 1)
        for path in paths_from(start, count)
    }
    moves |= {(square, UNDERWORLD) for square in _CELLS if square not in THRONES}  # F13
    board = Board(
        cells=np.array([(0, 1), *_CELLS.values()]),
        steps=np.array([np.isin(spaces, steps_from(space)) for space in range(SPACES)]),
        is_court=np.isin(spaces, COURT),
        is_throne=np.isin(spaces, THRONES),
        mirror=np.array([UNDERWORLD, *(_SQUARES[x, ROWS - 1 - y] for x, y in _CELLS.values())]),
        moves=np.array(sorted(moves)),
        claims=np.array([square for square in COURT if square not in THRONES]),
    )
    for array in vars(board).values():
        array.flags.writeable = False
    return board
