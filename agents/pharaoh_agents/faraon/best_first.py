"""Best-first minimax for two players, with a network that gives the value of every move.

Each round follows the most promising line to its end, has the network value the moves there, and
backs the best value up the line. A value is for the seat that makes the move. The network's lie
between -1 and 1, and a proved win or loss lies beyond.
"""

import math

import numpy as np

from faraon_env import rules
from faraon_env.state import Position
from faraon_env.tables import Tables
from pharaoh_agents.faraon.alpha_beta import MAX_DEPTH, MAX_EVALUATION, SearchMemory
from pharaoh_agents.faraon.judgement import threatens
from pharaoh_agents.networks.network import Logits, Network, evaluate
from pharaoh_agents.networks.ppo import gumbel
from pharaoh_agents.networks.weights import LOGITS_PER_VALUE, LOOKAHEAD_TEMPERATURE
from pharaoh_gym.engine import BY_CHANCE, FINISHED, MAX_CHOICES, PLAYING, Choices, Header
from pharaoh_gym.native import interrupts
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import (
    Array,
    Struct,
    address_of,
    copy_struct,
    field,
    scratch,
    struct_at,
)

MAX_NODES = 2**18
_CURIOSITY = 0.5
"""How much a move's prior counts beside its value, while it has had few visits."""
_PRIOR_TEMPERATURE = 0.1
_DISCOUNT = 0.97
_WIN = 4.0
"""It is still over 1 when it has been discounted along the longest line."""


class _Move(Struct):
    value: float = field(np.float32)
    prior: float = field(np.float32)
    visits: int = field(np.int32)
    first_reply: int = field(np.int32)
    replies: int = field(np.int16)  # 0 until the network has valued them.
    action: int = field(np.int16)
    is_settled: bool = field(np.bool_)


class TreeMemory(SearchMemory):
    size: int = field(np.int64)
    path: Array = field(np.int64, MAX_DEPTH + 1)  # The moves that lead to each of `games`.
    tree: Array = field(_Move.dtype, 1 + MAX_NODES + MAX_CHOICES)


@kernel
def choose(game: Position, tables: Tables, legal: Choices, memory: TreeMemory) -> int:
    """The policy: grow the tree until it has `nodes` moves, or the result is proved."""
    root = memory.tree[0]
    root.replies = root.visits = memory.path[0] = 0
    memory.size, memory.nodes_left = 1, min(memory.nodes, MAX_NODES)
    copy_struct(memory.games[0], game)
    _expand(tables, memory, 0)
    favourite = _drawn_reply(memory, root)
    _back_up(memory, 0)
    while memory.nodes_left > 0 and not root.is_settled:
        interrupts.check_if_due(memory.timer)
        ply = _descend(tables, memory)
        _expand(tables, memory, ply)
        _back_up(memory, ply)

    kept, best = memory.tree[favourite], memory.tree[_best_reply(memory, root)]
    is_close = kept.value + memory.margin / MAX_EVALUATION >= best.value
    return kept.action if is_close and max(-kept.value, best.value) <= 1 else best.action


@inline
def _descend(tables: Tables, memory: TreeMemory) -> int:
    """Follow promising moves to one whose replies have no values yet, and return its ply."""
    ply, move = 0, memory.tree[0]
    while move.replies:
        urge, chosen, highest = _CURIOSITY * math.sqrt(move.visits), 0, -math.inf
        for index in range(move.first_reply, move.first_reply + move.replies):
            reply = memory.tree[index]
            promise = reply.value + urge * reply.prior / (1 + reply.visits)
            if promise > highest and not reply.is_settled:
                chosen, highest = index, promise
        ply, move = ply + 1, memory.tree[chosen]
        memory.path[ply] = chosen
        copy_struct(memory.games[ply], memory.games[ply - 1])
        rules.play(memory.games[ply], tables, move.action, BY_CHANCE)
    return ply


@kernel
def _expand(tables: Tables, memory: TreeMemory, ply: int) -> None:
    game, move = memory.games[ply], memory.tree[memory.path[ply]]
    legal, logits, after = scratch(Choices), scratch(Logits), scratch(Position)
    legal.count = 0
    rules.list_legal(game, tables, legal)
    header = struct_at(Header, address_of(game))
    evaluate(struct_at(Network, memory.data), header, game.to_move, legal, logits)
    move.first_reply, move.replies, total = memory.size, legal.count, 0.0
    for index in range(legal.count):
        reply = memory.tree[memory.size + index]
        reply.action, reply.replies, reply.visits = legal.actions[index], 0, 0
        copy_struct(after, game)
        rules.play(after, tables, reply.action, BY_CHANCE)
        reply.is_settled = True
        if after.status != PLAYING:
            reply.value = _WIN * (after.status == FINISHED)
        elif threatens(after, tables, after.to_move):
            reply.value = -_DISCOUNT * _WIN
        elif _repeats(memory, ply, after):
            reply.value = 0
        else:
            reply.value = math.tanh(logits.values[index] / LOGITS_PER_VALUE)
            reply.is_settled = ply + 1 == memory.depth
        reply.prior = 0 if reply.is_settled else math.exp(reply.value / _PRIOR_TEMPERATURE)
        total += reply.prior
    for index in range(legal.count):
        memory.tree[memory.size + index].prior /= max(total, 1e-30)
    memory.size += legal.count
    memory.nodes_left -= legal.count


@inline
def _repeats(memory: TreeMemory, ply: int, after: Position) -> bool:
    """Whether the line has been here before. To go round again gains neither seat anything."""
    for earlier in range(ply - 1, -1, -2):
        game = memory.games[earlier]
        is_same = game.owned[0] == after.owned[0] and game.owned[1] == after.owned[1]
        if is_same and game.occupied == after.occupied:
            return True
    return False


@inline
def _back_up(memory: TreeMemory, last: int) -> None:
    for ply in range(last, -1, -1):
        move, is_open = memory.tree[memory.path[ply]], False
        for index in range(move.first_reply, move.first_reply + move.replies):
            is_open |= not memory.tree[index].is_settled
        move.value = -_DISCOUNT * memory.tree[_best_reply(memory, move)].value
        move.is_settled = abs(move.value) > 1 or not is_open
        move.visits += 1


@inline
def _best_reply(memory: TreeMemory, move: _Move) -> int:
    best = int(move.first_reply)
    for index in range(move.first_reply + 1, move.first_reply + move.replies):
        if memory.tree[index].value > memory.tree[best].value:
            best = index
    return best


@inline
def _drawn_reply(memory: TreeMemory, move: _Move) -> int:
    """The best reply, with as much noise as `ppo` has."""
    drawn, highest = 0, -math.inf
    for index in range(move.first_reply, move.first_reply + move.replies):
        noise = gumbel(memory.stream) * LOOKAHEAD_TEMPERATURE / LOGITS_PER_VALUE
        if memory.tree[index].value + noise > highest:
            drawn, highest = index, memory.tree[index].value + noise
    return drawn
