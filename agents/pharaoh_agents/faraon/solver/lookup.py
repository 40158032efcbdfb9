"""Kernels that read a table.

A *distance* is the plies to the end when the winner hurries and the loser delays. The winner moves
last, so it is odd for a win of the seat to move and even for a loss. A draw has `DRAWN`.
"""

import numpy as np

from faraon_env import rules
from faraon_env.state import Position
from faraon_env.tables import Tables
from pharaoh_agents.faraon.judgement import MIRROR, is_win, mirrored
from pharaoh_agents.faraon.solver.patterns import slot_of
from pharaoh_gym.agent.policy import Memory
from pharaoh_gym.engine import BY_CHANCE, FINISHED, PLAYING, Choices
from pharaoh_gym.native.kernels import entry, inline, kernel
from pharaoh_gym.native.structs import Array, Struct, copy_struct, field, scratch, struct_at

DRAWN = 0


class TableMemory(Memory):
    sets: int = field(np.int64)  # An address, as is the next.
    distances: int = field(np.int64)
    rows: int = field(np.int64)


class _Set(Struct):
    occupied: int = field(np.int64)


class _Entry(Struct):
    distance: int = field(np.uint8)


_SET_BYTES = _Set.dtype.itemsize


@inline
def value_of(distance: int) -> int:
    return 0 if distance == DRAWN else 1 if distance % 2 else -1


@kernel
def _distance(game: Position, tables: Tables, seat: int, memory: TableMemory) -> int:
    """The distance of `game` with `seat` to move."""
    occupied, image = game.occupied, mirrored(game.occupied)
    mover, waiter = game.owned[seat], game.owned[1 - seat]
    if image < occupied:
        occupied, mover, waiter = image, MIRROR[mover], MIRROR[waiter]

    row, stop = 0, memory.rows
    while stop - row > 1:
        middle = (row + stop) // 2
        if struct_at(_Set, memory.sets + middle * _SET_BYTES).occupied <= occupied:
            row = middle
        else:
            stop = middle
    side = tables.stones + 1
    index = (row * side + slot_of(occupied, mover)) * side + slot_of(occupied, waiter)
    return int(struct_at(_Entry, memory.distances + index).distance)


@kernel
def distance_by(game: Position, tables: Tables, action: int, memory: TableMemory) -> int:
    """The distance of `game` if the seat to move begins with the legal `action`."""
    if is_win(tables, action):
        return 1
    after = scratch(Position)
    copy_struct(after, game)
    rules.play(after, tables, action, BY_CHANCE)
    rest = _distance(after, tables, 1 - game.to_move, memory)
    return DRAWN if rest == DRAWN else rest + 1


@entry
def write_outcomes(
    game_tables: Array, memories: Array, games: Array, values: Array, distances: Array
) -> None:
    for index in range(len(games)):
        game = games[index]
        if game.status == PLAYING:
            distances[index] = _distance(game, game_tables[0], game.to_move, memories[0])
            values[index] = value_of(distances[index])
        else:
            values[index], distances[index] = game.status == FINISHED, 0


@entry
def write_action_outcomes(
    game_tables: Array, memories: Array, games: Array, values: Array, distances: Array
) -> None:
    """Write the entries of the legal actions."""
    legal = scratch(Choices)
    for index in range(len(games)):
        legal.count = 0
        if games[index].status == PLAYING:
            rules.list_legal(games[index], game_tables[0], legal)
        for action in legal.actions[: legal.count]:
            distance = distance_by(games[index], game_tables[0], action, memories[0])
            values[index, action] = value_of(distance)
            distances[index, action] = distance
