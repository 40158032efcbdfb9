"""The board network's forward pass, for one position at a time.

    state  = relu(relu(summary @ trunk_1) @ trunk_2), and so on through the trunk
    value  = state @ value
    chances = softmax(state @ chances), over the seats, if the weights have that head
    hidden = relu(row @ action_1 + the action's tokens + state @ context)
    logit  = relu(hidden @ action_2) @ logit

Every action is scored by the same weights, from the places that it touches. The order of the sums
is part of how the released agents play, so it stays as it is.
"""

import math

import numpy as np

from pharaoh_agents.networks.encoding import Encoded, Encoder, run_encoder
from pharaoh_gym import ArgumentError, Game
from pharaoh_gym.engine import MAX_CHOICES, MAX_SEATS, Choices, Header
from pharaoh_gym.native import bits, floats
from pharaoh_gym.native.floats import Floats
from pharaoh_gym.native.kernels import call_at, inline, kernel, kernel_address
from pharaoh_gym.native.structs import Array, Struct, field, scratch, struct_at

TRUNK, STATE = 256, 128
HIDDEN = 64
"""The widths of the trunk and of the actions' layers, unless a recipe sets others."""
STRIP = 64
"""As many columns as stay in registers. The actions' layers are whole strips."""
MAX_WIDTH, MAX_DEPTH = 2048, 8
MAX_OBSERVATION = MAX_ACTIONS = 4096

_FLOAT = 4


class Network(Struct):
    """All that a forward pass reads. The addresses hold only in the process that made it."""

    observe: int = field(np.int64)
    tables: int = field(np.int64)
    observation_size: int = field(np.int64)
    encode: int = field(np.int64)
    geometry: int = field(np.int64)
    row_size: int = field(np.int64)
    action_width: int = field(np.int64)
    depth: int = field(np.int64)
    sizes: Array = field(np.int64, MAX_DEPTH + 1)  # The summary's, and then the trunk's widths.
    # The addresses of the tensors. A matrix's bias follows it.
    trunk: Array = field(np.int64, MAX_DEPTH)
    context: int = field(np.int64)
    tokens: int = field(np.int64)
    action_1: int = field(np.int64)
    action_2: int = field(np.int64)
    logit: int = field(np.int64)
    value: int = field(np.int64)
    chances: int = field(np.int64)  # 0 if the weights have no such head.
    players: int = field(np.int64)
    token_count: int = field(np.int64)
    action_tokens: Array = field(np.int16, MAX_ACTIONS, 2)


def build_network(game: Game, encoder: Encoder, record: Array, widths: list[int]) -> Array:
    """An array of one `Network`. The caller keeps the arguments alive for as long as it is used."""
    if game.observation_layout.size > MAX_OBSERVATION or game.num_actions > MAX_ACTIONS:
        raise ArgumentError(
            f"The board network takes up to {MAX_OBSERVATION} bytes and {MAX_ACTIONS} actions."
        )
    networks, depth, token_count = Network.zeros(), len(widths), encoder.tokens.shape[1]
    for name in ("observe", "tables", "observation_size", "players"):
        networks[name] = game.engine[name]
    for name in ("context", "tokens", "action_1", "action_2", "logit", "value"):
        networks[name] = record[name].ctypes.data
    if "chances" in (record.dtype.names or ()):
        networks["chances"] = record["chances"].ctypes.data
    networks["encode"] = kernel_address(encoder.kernel)
    networks["geometry"], networks["row_size"] = encoder.geometry.ctypes.data, encoder.row_size
    networks["action_width"] = record["logit"].size
    networks["depth"], networks["token_count"] = depth, token_count
    networks["sizes"][0, : depth + 1] = encoder.summary_size, *widths
    networks["trunk"][0, :depth] = [record[f"trunk_{n + 1}"].ctypes.data for n in range(depth)]
    networks["action_tokens"][0, : game.num_actions, :token_count] = encoder.tokens
    return networks


class Logits(Struct):
    values: Array = field(np.float32, MAX_CHOICES)
    chances: Array = field(np.float32, MAX_SEATS)
    """Each seat's chance to win, counted from the observer, if the network has that head."""


class _Strip(Struct):
    values: Array = field(np.float32, STRIP)


class _Column(Struct):
    values: Array = field(np.float32, MAX_WIDTH + 1)


class _Layers(Struct):
    trunk: Array = field(np.float32, 2, MAX_WIDTH)
    context: Array = field(np.float32, MAX_WIDTH)
    start: Array = field(np.float32, MAX_WIDTH)
    hidden: Array = field(np.float32, MAX_WIDTH)
    last: Array = field(np.float32, MAX_WIDTH)


class _Seen(Struct):
    observation: Array = field(np.uint8, MAX_OBSERVATION)


@inline
def _strip(address: int, offset: int) -> Floats:
    return floats.load(struct_at(_Strip, address + _FLOAT * offset).values, STRIP)


@kernel
def _dense(inputs: Array, matrix: int, bias: int, width: int, floor: float, out: Array) -> None:
    """`out = max(inputs @ matrix + bias, floor)`, a strip at a time.

    A last strip may run on past its row, so every array here has room after it.
    """
    start = inputs.ctypes.data
    for first in range(0, width, STRIP):
        sums = _strip(bias, first)
        for offset in range(0, len(inputs), STRIP):
            used = floats.nonzero(_strip(start, offset))
            used &= -1 if len(inputs) - offset >= STRIP else (1 << len(inputs) - offset) - 1
            while used:
                index, used = bits.pop_lowest(used)
                row = offset + index
                sums = sums + _strip(matrix, row * width + first) * inputs[np.uint64(row)]
        floats.store(out, floats.maximum(sums, floor), first)


@inline
def _layer(inputs: Array, matrix: int, width: int, floor: float, out: Array) -> None:
    _dense(inputs, matrix, matrix + _FLOAT * len(inputs) * width, width, floor, out)


@inline
def _dot(inputs: Array, address: int) -> float:
    total, column = np.float32(0), struct_at(_Column, address).values
    for index in range(len(inputs)):
        total += inputs[index] * column[index]
    return float(total)


@kernel
def _write_chances(network: Network, state: Array, out: Array) -> None:
    scores, highest, total = scratch(_Strip).values, -np.inf, 0.0
    _layer(state, network.chances, MAX_SEATS, -np.inf, scores)
    for seat in range(network.players):
        highest = max(highest, scores[seat])
    for seat in range(MAX_SEATS):
        out[seat] = math.exp(scores[seat] - highest) if seat < network.players else 0.0
        total += out[seat]
    for seat in range(MAX_SEATS):
        out[seat] /= total


@kernel
def forward(network: Network, summary: Array, rows: Array, legal: Choices, logits: Logits) -> float:
    """The value of a summary. The logit of each action in `legal`, by its row, goes to `logits`."""
    layers, state = scratch(_Layers), summary[: network.sizes[0]]
    for layer in range(network.depth):
        out, width = layers.trunk[layer & 1], network.sizes[layer + 1]
        _layer(state, network.trunk[layer], width, 0.0, out)
        state = out[:width]
    if network.chances:
        _write_chances(network, state, logits.chances)
    width = network.action_width
    if legal.count:
        _layer(state, network.context, width, -np.inf, layers.context)
    for index in range(legal.count):
        for first in range(0, width, STRIP):
            start = floats.load(layers.context, STRIP, first)
            for token in network.action_tokens[legal.actions[index], : network.token_count]:
                start = start + _strip(network.tokens, token * width + first)
            floats.store(layers.start, start, first)
        row = rows[index, : network.row_size]
        _dense(row, network.action_1, layers.start.ctypes.data, width, 0.0, layers.hidden)
        _layer(layers.hidden[:width], network.action_2, width, 0.0, layers.last)
        logits.values[index] = _dot(layers.last[:width], network.logit)
    return _dot(state, network.value) + struct_at(_Column, network.value).values[len(state)]


@kernel
def evaluate(network: Network, game: Header, seat: int, legal: Choices, logits: Logits) -> float:
    """As `forward`, for what `seat` observes of `game`."""
    observation, encoded = scratch(_Seen).observation[: network.observation_size], scratch(Encoded)
    call_at(network.observe, (game, network.tables, seat, observation))
    run_encoder(network.encode, network.geometry, 0, observation, legal, encoded)
    return forward(network, encoded.summary, encoded.rows, legal, logits)


@inline
def best_index(logits: Logits, count: int) -> int:
    best = 0
    for index in range(1, count):
        if logits.values[index] > logits.values[best]:
            best = index
    return best


@inline
def write_probabilities(logits: Logits, count: int, out: Array) -> None:
    """The softmax of the first `count` logits."""
    highest, total = logits.values[best_index(logits, count)], 0.0
    for index in range(count):
        out[index] = math.exp(np.float64(logits.values[index]) - highest)
        total += out[index]
    for index in range(count):
        out[index] /= total


@kernel
def value_of(network: Network, game: Header) -> float:
    """The reward that the seat to move can expect, from -1 to 1."""
    nothing = scratch(Choices)
    nothing.count = 0
    return min(max(evaluate(network, game, game.to_move, nothing, scratch(Logits)), -1.0), 1.0)
