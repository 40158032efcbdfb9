"""The board and the options, as the kernels read them.

A *route* is a start, a count and an end. It is open while one of its paths is free. Its paths are
the bits of one or more 16-bit *lanes*, and a *group* is the routes whose lanes share a vector. So
one OR for each stone on the board finds all of a group's blocked paths.
"""

import functools
from itertools import pairwise

import numpy as np

from faraon_env import actions
from faraon_env.board import MAX_STONES, SPACES, THRONES, UNDERWORLD, build_board, routes_from
from faraon_env.options import Options
from pharaoh_gym.engine import RUN
from pharaoh_gym.native import bits
from pharaoh_gym.native.structs import Array, Struct, field

ALL_PATHS = -1
_MAX_GROUPS = 448
_PATHS_A_LANE = 16
QUARTER = RUN // 4
"""Of a group's lanes."""
_Lane = tuple[int, list[frozenset[int]]]
"""A route's end, and the squares of some of its paths."""


class Tables(Struct):
    # By group and square. The underworld blocks nothing, so its row has the bits that are no path.
    paths_through: Array = field(np.int16, _MAX_GROUPS, SPACES, RUN)
    lane_action: Array = field(np.int16, _MAX_GROUPS, RUN)
    earlier_lanes: Array = field(np.int32, _MAX_GROUPS)  # As bits: all but each route's last.
    usable_lanes: Array = field(np.int32, _MAX_GROUPS, 2)  # As bits: if neutral, and if owned.
    # By group, quarter and set of that quarter's lanes: their ends, as bits.
    lane_ends: Array = field(np.int64, _MAX_GROUPS, 4, 2**QUARTER)
    groups: Array = field(np.int16, SPACES, MAX_STONES + 1, 2)  # By start and count: first, stop.

    players: int = field(np.int64)
    stones: int = field(np.int64)
    max_plies: int = field(np.int64)

    # By action. A claim starts and ends on its square.
    start: Array = field(np.int8, actions.LAYOUT.size)
    end: Array = field(np.int8, actions.LAYOUT.size)
    # By square.
    return_action: Array = field(np.int16, SPACES)
    claim_action: Array = field(np.int16, SPACES)


def build_tables(options: Options) -> Array:
    tables = Tables.zeros()
    tables[:] = _board_tables()
    for name, value in options:
        tables[name] = value
    return tables


@functools.cache
def _board_tables() -> Array:
    board, tables = build_board(), Tables.zeros()
    table = tables[0]
    moves = {(start, end): action for action, (start, end) in enumerate(board.moves.tolist())}
    table["start"][: actions.PASS] = [*board.moves[:, 0], *board.claims]
    table["end"][: actions.PASS] = [*board.moves[:, 1], *board.claims]
    table["claim_action"][board.claims] = range(actions.FIRST_CLAIM, actions.PASS)
    table["return_action"] = [moves.get((space, UNDERWORLD), 0) for space in range(SPACES)]

    group = 0
    for count in range(1, MAX_STONES + 1):
        for start in range(SPACES):
            grouped = _group_lanes(start, count)
            table["groups"][start, count] = group, group + len(grouped)
            for lanes in grouped:
                ends = [end for end, _ in lanes]
                table["paths_through"][group] = _paths_through(lanes)
                table["lane_action"][group, : len(ends)] = [moves[start, end] for end in ends]
                table["lane_ends"][group] = _lane_ends(ends)
                earlier = (lane for lane, (end, later) in enumerate(pairwise(ends)) if end == later)
                table["earlier_lanes"][group] = bits.pack(earlier)[0]
                for_neutral = bits.pack(lane for lane, end in enumerate(ends) if end not in THRONES)
                table["usable_lanes"][group] = for_neutral[0], 2 ** len(ends) - 1
                group += 1
    return tables


def _group_lanes(start: int, count: int) -> list[list[_Lane]]:
    """The routes' lanes, by their ends. No route lies in two groups."""
    groups: list[list[_Lane]] = []
    for end, paths in routes_from(start, count).items():
        squares = list({frozenset(path) - {UNDERWORLD} for path in paths})
        cuts = range(0, len(squares), _PATHS_A_LANE)
        if not groups or len(groups[-1]) + len(cuts) > RUN:
            groups.append([])
        groups[-1] += [(end, squares[cut : cut + _PATHS_A_LANE]) for cut in cuts]
    return groups


def _lane_ends(ends: list[int]) -> Array:
    by_lane = np.array([1 << end for end in ends] + [0] * (RUN - len(ends)))
    is_member = np.arange(2**QUARTER)[:, None] >> np.arange(QUARTER) & 1
    return np.bitwise_or.reduce(by_lane.reshape(4, 1, QUARTER) * is_member, axis=2)


def _paths_through(lanes: list[_Lane]) -> Array:
    through = [[0] * RUN for _ in range(SPACES)]
    for lane, (_, paths) in enumerate(lanes):
        through[UNDERWORLD][lane] = ALL_PATHS << len(paths)
        for bit, path in enumerate(paths):
            for square in path:
                through[square][lane] |= 1 << bit
    return np.array(through).astype(np.int16)
