"""The board network's forward pass, for one position at a time.

    state  = relu(relu(summary @ trunk_1) @ trunk_2)
    value  = state @ value
    hidden = relu(row @ action_1 + the action's two tokens + state @ context)
    logit  = relu(hidden @ action_2) @ logit

Every action is scored by the same weights, from the places that it touches.
"""

import numpy as np

from pharaoh_agents.learned.encoding import FEATURES, SUMMARY, TOKENS, Encoded
from pharaoh_gym.engine import MAX_CHOICES, Choices, Header
from pharaoh_gym.native.kernels import call_at, inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch, struct_at

TRUNK, STATE, HIDDEN = 256, 128, 64
MAX_OBSERVATION = MAX_ACTIONS = 4096


class Weights(Struct):
    """Each matrix is (inputs, outputs), so that an input of zero skips a whole row."""

    trunk_1: Array = field(np.float32, SUMMARY, TRUNK)
    trunk_1_bias: Array = field(np.float32, TRUNK)
    trunk_2: Array = field(np.float32, TRUNK, STATE)
    trunk_2_bias: Array = field(np.float32, STATE)
    context: Array = field(np.float32, STATE, HIDDEN)
    context_bias: Array = field(np.float32, HIDDEN)
    tokens: Array = field(np.float32, TOKENS, HIDDEN)
    action_1: Array = field(np.float32, FEATURES, HIDDEN)
    action_2: Array = field(np.float32, HIDDEN, HIDDEN)
    action_2_bias: Array = field(np.float32, HIDDEN)
    logit: Array = field(np.float32, HIDDEN, 1)
    value: Array = field(np.float32, STATE, 1)
    value_bias: Array = field(np.float32, 1)


class Network(Struct):
    """All that a forward pass reads. The addresses hold only in the process that made it."""

    weights: int = field(np.int64)
    observe: int = field(np.int64)
    tables: int = field(np.int64)
    observation_size: int = field(np.int64)
    encode: int = field(np.int64)
    geometry: int = field(np.int64)
    tokens: Array = field(np.int16, MAX_ACTIONS, 2)


class Logits(Struct):
    values: Array = field(np.float32, MAX_CHOICES)


class _Layers(Struct):
    trunk: Array = field(np.float32, TRUNK)
    state: Array = field(np.float32, STATE)
    context: Array = field(np.float32, HIDDEN)
    start: Array = field(np.float32, HIDDEN)
    hidden: Array = field(np.float32, HIDDEN)
    last: Array = field(np.float32, HIDDEN)
    observation: Array = field(np.uint8, MAX_OBSERVATION)


class _Work(Struct):
    sums: Array = field(np.float32, HIDDEN)
    used: Array = field(np.uint16, SUMMARY + 1)


@inline
def _dense(inputs: Array, matrix: Array, bias: Array, floor: float, out: Array) -> None:
    """`out = max(inputs @ matrix + bias, floor)`, in strips narrow enough to stay in registers."""
    work, count = scratch(_Work), 0
    for index in range(len(inputs)):
        work.used[count] = index
        count += inputs[index] != 0
    for first in range(0, len(out), HIDDEN):
        for column in range(HIDDEN):
            work.sums[column] = bias[first + column]
        for index in work.used[:count]:
            scale, strip = inputs[index], matrix[index, first:]
            for column in range(HIDDEN):
                work.sums[column] += scale * strip[column]
        for column in range(HIDDEN):
            out[first + column] = max(work.sums[column], np.float32(floor))


@inline
def _dot(inputs: Array, column: Array) -> float:
    total = np.float32(0)
    for index in range(len(inputs)):
        total += inputs[index] * column[index, 0]
    return float(total)


@kernel
def evaluate(network: Network, game: Header, seat: int, legal: Choices, logits: Logits) -> float:
    """The value of what `seat` observes. The logit of each action in `legal` goes to `logits`."""
    weights, layers, encoded = (
        struct_at(Weights, network.weights),
        scratch(_Layers),
        scratch(Encoded),
    )
    observation = layers.observation[: network.observation_size]
    call_at(network.observe, (game, network.tables, seat, observation))
    call_at(network.encode, (network.geometry, observation, legal, encoded))

    _dense(encoded.summary, weights.trunk_1, weights.trunk_1_bias, 0.0, layers.trunk)
    _dense(layers.trunk, weights.trunk_2, weights.trunk_2_bias, 0.0, layers.state)
    if legal.count:
        _dense(layers.state, weights.context, weights.context_bias, -np.inf, layers.context)
    for index in range(legal.count):
        tokens = network.tokens[legal.actions[index]]
        first, second = weights.tokens[tokens[0]], weights.tokens[tokens[1]]
        for column in range(HIDDEN):
            layers.start[column] = layers.context[column] + first[column] + second[column]
        _dense(encoded.rows[index], weights.action_1, layers.start, 0.0, layers.hidden)
        _dense(layers.hidden, weights.action_2, weights.action_2_bias, 0.0, layers.last)
        logits.values[index] = _dot(layers.last, weights.logit)
    return _dot(layers.state, weights.value) + weights.value_bias[0]


@inline
def best_index(logits: Logits, count: int) -> int:
    best = 0
    for index in range(1, count):
        if logits.values[index] > logits.values[best]:
            best = index
    return best


@kernel
def value_of(network: Network, game: Header) -> float:
    """The reward that the seat to move can expect, from -1 to 1."""
    nothing = scratch(Choices)
    nothing.count = 0
    return min(max(evaluate(network, game, game.to_move, nothing, scratch(Logits)), -1.0), 1.0)
