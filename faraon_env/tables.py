"""The board and the options, as the kernels read them.

A *route* is a start, a count and an end. It is open while one of its paths is free. The paths of
one start and count are numbered by the bits of a few words, so one OR for each stone on the board
finds all the blocked paths, and one AND then tests a group's routes.
"""

import functools
from collections import Counter

import numpy as np

from faraon_env import actions
from faraon_env.board import MAX_STONES, SPACES, THRONES, UNDERWORLD, build_board, routes_from
from faraon_env.options import Options
from pharaoh_gym.engine import RUN
from pharaoh_gym.native.bits import WORD
from pharaoh_gym.native.structs import Array, Struct, field

_MAX_ROUTES = 4096
_MAX_GROUPS = 704
GROUPS_AT_ONCE = 4
"""As many as fill a vector. Only a count of 6 or 7 has more for one start."""
_Group = dict[int, set[frozenset[int]]]


class Tables(Struct):
    players: int = field(np.int64)
    stones: int = field(np.int64)
    max_plies: int = field(np.int64)

    # By action. A claim starts and ends on its square.
    start: Array = field(np.int8, actions.LAYOUT.size)
    end: Array = field(np.int8, actions.LAYOUT.size)
    # By square.
    return_action: Array = field(np.int16, SPACES)
    claim_action: Array = field(np.int16, SPACES)

    # A *group* is the routes whose paths share a word. Each range below is (first, stop).
    groups: Array = field(np.int16, SPACES, MAX_STONES + 1, 2)  # By start and count.
    routes: Array = field(np.int16, _MAX_GROUPS, 2)  # By group.
    paths_through: Array = field(np.int64, SPACES, _MAX_GROUPS)  # Those that enter each square.
    usable_routes: Array = field(np.int16, _MAX_GROUPS, 2)  # As bits: if neutral, and if owned.
    route_paths: Array = field(np.int64, _MAX_ROUTES)
    route_action: Array = field(np.int16, _MAX_ROUTES)


def build_tables(options: Options) -> Array:
    tables = _board_tables().copy()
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

    groups = routes = 0
    for count in range(1, MAX_STONES + 1):
        for start in range(SPACES):
            grouped = _group_routes(start, count)
            table["groups"][start, count] = groups, groups + len(grouped)
            for group in grouped:
                table["routes"][groups] = routes, routes + len(group)
                blocked_by: Counter[int] = Counter()
                bit = 1
                for end, paths in group.items():
                    table["route_paths"][routes] = bit * (2 ** len(paths) - 1)
                    table["route_action"][routes] = moves[start, end]
                    routes += 1
                    for path in paths:
                        for square in path:
                            blocked_by[square] += bit
                        bit *= 2
                table["paths_through"][list(blocked_by), groups] = list(blocked_by.values())
                for_neutral = sum(1 << at for at, end in enumerate(group) if end not in THRONES)
                table["usable_routes"][groups] = for_neutral, 2 ** len(group) - 1
                groups += 1
    return tables


def _group_routes(start: int, count: int) -> list[_Group]:
    """The routes by their ends, in groups whose paths fit the positive bits of a word."""
    groups: list[_Group] = []
    room = 0
    for end, paths in routes_from(start, count).items():
        squares = {frozenset(path) - {UNDERWORLD} for path in paths}
        if len(squares) > room or len(groups[-1]) == RUN:
            groups.append({})
            room = WORD - 1
        groups[-1][end] = squares
        room -= len(squares)
    return groups
