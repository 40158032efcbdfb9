"""Alpha-beta search within a budget of nodes, for any evaluation of the leaves.

The searching seat maximises and every other seat minimises. For two players that is plain minimax.
For more it is *paranoid* search: a win that it finds holds whatever the others do together.

An evaluation is a kernel `(game, tables, seat, memory) -> int`: how good a game in play is for
`seat`, which need not be the one to move, within plus or minus `MAX_EVALUATION`. A cut-off is 0.
It must leave `game` as it is. Its `memory` may be of any subclass of `SearchMemory`.
"""

import numpy as np

from faraon_env import rules
from faraon_env.actions import LAYOUT
from faraon_env.state import Position
from faraon_env.tables import Tables
from pharaoh_agents.faraon.judgement import is_win, threatens
from pharaoh_gym.agent.policy import Memory
from pharaoh_gym.engine import BY_CHANCE, MAX_SEATS, PLAYING, Choices, fill
from pharaoh_gym.native import chance, interrupts
from pharaoh_gym.native.kernels import call_at, inline, kernel
from pharaoh_gym.native.structs import Array, Struct, copy_struct, field, scratch

MAX_DEPTH = 32
MAX_EVALUATION = 1_000_000
_WIN = 2 * MAX_EVALUATION  # Less the plies that it takes.
_INFINITY = 2 * _WIN
_UNKNOWN = 2 * _INFINITY
_NODES_BETWEEN_CHECKS = 256


class _Node(Struct):
    alpha: int = field(np.int64)
    beta: int = field(np.int64)
    tried: int = field(np.int64)


class SearchMemory(Memory):
    evaluate: int = field(np.int64)  # The address of the evaluation.
    nodes: int = field(np.int64)
    depth: int = field(np.int64)
    # At the root, `favourite` counts for `margin` more than its evaluation.
    favourite: int = field(np.int64)
    margin: int = field(np.int64)

    nodes_left: int = field(np.int64)
    # The line being searched, by ply. Kernels that recurse cannot be cached.
    games: Array = field(Position.dtype, MAX_DEPTH + 1)
    moves: Array = field(Choices.dtype, MAX_DEPTH + 1)
    line: Array = field(_Node.dtype, MAX_DEPTH + 1)
    # How much work each seat's each action has saved by refuting a line.
    merit: Array = field(np.int64, MAX_SEATS, LAYOUT.size)


@kernel
def choose(game: Position, tables: Tables, legal: Choices, memory: SearchMemory) -> int:
    """The policy: search ever deeper until the nodes run out. The first ply is always searched."""
    for index in range(legal.count):
        if is_win(tables, legal.actions[index]):
            return legal.actions[index]
    for seat in range(tables.players):
        fill(memory.merit[seat], 0)
    copy_struct(memory.games[0], game)
    memory.nodes_left = memory.nodes

    # The best move so far is kept first. The shuffle decides between equals.
    moves = scratch(Choices)
    copy_struct(moves, legal)
    for index in range(1, moves.count):
        _swap(moves, index, chance.below(memory.stream, index + 1))

    for depth in range(1, memory.depth + 1):
        best = -_INFINITY
        for index in range(moves.count):
            margin = memory.margin if moves.actions[index] == memory.favourite else 0
            value = _search(tables, memory, moves.actions[index], depth, best - margin)
            if value == _UNKNOWN:
                return moves.actions[0]
            if abs(value) <= MAX_EVALUATION:  # A proved win or loss stays as it is.
                value = min(value + margin, MAX_EVALUATION)
            if value > best:
                best = value
                for place in range(index, 0, -1):
                    _swap(moves, place, place - 1)
        if abs(best) > MAX_EVALUATION:
            break
    return moves.actions[0]


@kernel
def _search(tables: Tables, memory: SearchMemory, action: int, depth: int, floor: int) -> int:
    """The value of an action at the root, if it is over `floor`; `_UNKNOWN` if nodes run out."""
    seat, ply = memory.games[0].to_move, 0
    memory.line[0].alpha, memory.line[0].beta = floor, _INFINITY
    while memory.nodes_left > 0 or depth == 1:
        memory.nodes_left -= 1
        if memory.nodes_left % _NODES_BETWEEN_CHECKS == 0:
            interrupts.check_if_due(memory.timer)
        ply += 1
        copy_struct(memory.games[ply], memory.games[ply - 1])
        rules.play(memory.games[ply], tables, action, BY_CHANCE)

        value = _leaf_value(tables, memory, seat, ply, depth)
        if value == _UNKNOWN:
            _open(tables, memory, ply)
        while value != _UNKNOWN:
            ply -= 1
            if ply == 0:
                return value
            value = _back_up(memory, seat, ply, depth, value)
        action = _next_move(memory, ply)
    return _UNKNOWN


@inline
def _leaf_value(tables: Tables, memory: SearchMemory, seat: int, ply: int, depth: int) -> int:
    """The value at `ply`, or `_UNKNOWN` if the search has to go on from there."""
    game = memory.games[ply]
    if game.status != PLAYING:  # A cut-off: wins are seen a ply early, and never played.
        return 0
    if threatens(game, tables, game.to_move):
        return _WIN - ply if game.to_move == seat else ply - _WIN
    return call_at(memory.evaluate, (game, tables, seat, memory)) if ply == depth else _UNKNOWN


@inline
def _open(tables: Tables, memory: SearchMemory, ply: int) -> None:
    node, parent = memory.line[ply], memory.line[ply - 1]
    node.alpha, node.beta, node.tried = parent.alpha, parent.beta, 0
    memory.moves[ply].count = 0
    rules.list_legal(memory.games[ply], tables, memory.moves[ply])


@inline
def _next_move(memory: SearchMemory, ply: int) -> int:
    """The untried move with the most merit."""
    node, moves, merit = (
        memory.line[ply],
        memory.moves[ply],
        memory.merit[memory.games[ply].to_move],
    )
    chosen, most = node.tried, -1
    for index in range(node.tried, moves.count):
        if merit[moves.actions[index]] > most:
            chosen, most = index, merit[moves.actions[index]]
    _swap(moves, node.tried, chosen)
    node.tried += 1
    return moves.actions[node.tried - 1]


@inline
def _back_up(memory: SearchMemory, seat: int, ply: int, depth: int, value: int) -> int:
    """Take in the value of the move last tried. Return the node's own, once that is known."""
    node, moves, mover = memory.line[ply], memory.moves[ply], memory.games[ply].to_move
    if mover == seat:
        node.alpha = max(node.alpha, value)
    else:
        node.beta = min(node.beta, value)
    if node.alpha >= node.beta:
        memory.merit[mover, moves.actions[node.tried - 1]] += (depth - ply) ** 2
    elif node.tried < moves.count:
        return _UNKNOWN
    return node.alpha if mover == seat else node.beta


@inline
def _swap(moves: Choices, one: int, other: int) -> None:
    moves.actions[one], moves.actions[other] = moves.actions[other], moves.actions[one]
