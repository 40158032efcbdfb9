"""The board network's forward and backward passes on the CPU, for a few dozen decisions at once.

A caller adds decisions and their actions while there is room, and runs `forward`. To learn, it then
replaces the heads' outputs and the logits with the loss's slopes in them, and runs `backward`.
The `layers` are the trunk's, one for the context and the heads together, and the actions' two.
"""

import numpy as np

from pharaoh_agents.networks.network import MAX_WIDTH
from pharaoh_gym.engine import MAX_CHOICES, MAX_SEATS
from pharaoh_gym.native import floats
from pharaoh_gym.native.floats import Floats
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, array_at, copy_struct, field, struct_at
from pharaoh_training.tiles import (
    SIDE,
    Band,
    Tile,
    add_transposed_product,
    band_at,
    multiply,
    row_of,
    set_factors,
    set_row,
    tile_of,
    tiles_for,
    zeros,
)

MOST_ROWS = tiles_for(MAX_CHOICES) * SIDE


class Heads(Struct):
    value: float = field(np.float32)
    chance_logits: Array = field(np.float32, MAX_SEATS)


class Layer(Struct):
    ins: int = field(np.int64)  # In tiles.
    outs: int = field(np.int64)
    # The addresses of tiles.
    weights: int = field(np.int64)
    transposed: int = field(np.int64)
    gradient: int = field(np.int64)
    inputs: int = field(np.int64)
    outputs: int = field(np.int64)
    slopes: int = field(np.int64)  # In one band of the outputs.
    bias: Array = field(np.float32, MAX_WIDTH + SIDE)
    bias_gradient: Array = field(np.float32, MAX_WIDTH + SIDE)


class Pass(Struct):
    decisions: int = field(np.int64)
    rows: int = field(np.int64)  # Of all their actions.
    summary_size: int = field(np.int64)
    row_size: int = field(np.int64)
    tokens: int = field(np.int64)  # This and the next are the addresses of tiles.
    tokens_gradient: int = field(np.int64)
    logit: Array = field(np.float32, MAX_WIDTH)
    logit_gradient: Array = field(np.float32, MAX_WIDTH)
    # By row.
    owners: Array = field(np.int16, MOST_ROWS)
    actions: Array = field(np.int16, MOST_ROWS)
    logits: Array = field(np.float32, MOST_ROWS)


@inline
def _inputs(layer: Layer, band: int) -> Band:
    return band_at(layer.inputs, layer.ins, band)


@inline
def _outputs(layer: Layer, band: int) -> Band:
    return band_at(layer.outputs, layer.outs, band)


@inline
def _slopes(layer: Layer) -> Band:
    return Band(layer.slopes, layer.outs)


@inline
def _named(layers: Array) -> tuple[Layer, Layer, Layer]:
    """The layer of the context and the heads, and the first and the second of the actions."""
    last = len(layers) - 1
    return layers[last - 2], layers[last - 1], layers[last]


@inline
def _put(address: int, size: int, band: Band, row: int) -> None:
    """It reads on to the end of a tile, and ignores what it finds there."""
    numbers = array_at(np.float32, address, band.width * SIDE)
    for column in range(band.width):
        set_factors(tile_of(band, column), row, floats.load(numbers, SIDE, column * SIDE))
    if size % SIDE:
        tile_of(band, band.width - 1).used[row] &= (1 << size % SIDE) - 1


@inline
def _take(band: Band, row: int, size: int, address: int) -> int:
    """The reverse of `_put`, which also writes on past its end. Return that end."""
    numbers = array_at(np.float32, address, band.width * SIDE)
    for column in range(band.width):
        floats.store(numbers, row_of(tile_of(band, column), row), column * SIDE)
    return address + numbers.itemsize * size


@inline
def begin(work: Pass) -> None:
    work.decisions = work.rows = 0


@inline
def has_room(work: Pass, actions: int) -> bool:
    """For one more decision."""
    return work.decisions < SIDE and work.rows + actions <= MOST_ROWS


@kernel
def add_decision(work: Pass, layers: Array, summary: int) -> None:
    """`summary` is an address."""
    _put(summary, work.summary_size, _inputs(layers[0], 0), work.decisions)
    work.decisions += 1


@kernel
def add_action(work: Pass, layers: Array, action: int, row: int) -> None:
    """To the latest decision. `row` is an address."""
    _put(row, work.row_size, _inputs(_named(layers)[1], work.rows // SIDE), work.rows % SIDE)
    work.owners[work.rows], work.actions[work.rows] = work.decisions - 1, action
    work.rows += 1


@inline
def copy_summary(work: Pass, layers: Array, decision: int, address: int) -> int:
    """Return the end of the copy. Up to `SIDE` more numbers are overwritten."""
    return _take(_inputs(layers[0], 0), decision, work.summary_size, address)


@inline
def copy_row(work: Pass, layers: Array, row: int, address: int) -> int:
    """As `copy_summary`."""
    return _take(_inputs(_named(layers)[1], row // SIDE), row % SIDE, work.row_size, address)


@inline
def heads_of(layers: Array, decision: int) -> Heads:
    heads = _named(layers)[0]
    tile = tile_of(_outputs(heads, 0), heads.outs - 1)
    return struct_at(Heads, tile.values[decision].ctypes.data)


@inline
def _activate(tile: Tile, row: int, bias: Floats, floor: float) -> None:
    set_factors(tile, row, floats.maximum(row_of(tile, row) + bias, floor))


@kernel
def _run(layer: Layer, band: int, count: int, floor: float) -> None:
    multiply(_inputs(layer, band), layer.weights, count, _outputs(layer, band))
    for column in range(layer.outs):
        tile = tile_of(_outputs(layer, band), column)
        bias = floats.load(layer.bias, SIDE, column * SIDE)
        for row in range(count):
            _activate(tile, row, bias, floor)


@kernel
def forward(work: Pass, layers: Array, tokens: Array) -> None:
    """Work out `heads_of` each decision, and `work.logits`."""
    heads, first, second = _named(layers)
    for layer in layers[: len(layers) - 3]:
        _run(layer, 0, work.decisions, 0.0)
    _run(heads, 0, work.decisions, -np.inf)
    for start in range(0, work.rows, SIDE):
        band, count = start // SIDE, min(work.rows - start, SIDE)
        multiply(_inputs(first, band), first.weights, count, _outputs(first, band))
        for column in range(first.outs):
            tile = tile_of(_outputs(first, band), column)
            for row in range(count):
                bias = row_of(tile_of(_outputs(heads, 0), column), work.owners[start + row])
                for token in tokens[work.actions[start + row]]:
                    learned = tile_of(band_at(work.tokens, first.outs, token // SIDE), column)
                    bias = bias + row_of(learned, token % SIDE)
                _activate(tile, row, bias, 0.0)
        _run(second, band, count, 0.0)
        for row in range(count):
            sums = zeros()
            for column in range(second.outs):
                tile = tile_of(_outputs(second, band), column)
                sums = sums + row_of(tile, row) * floats.load(work.logit, SIDE, column * SIDE)
            work.logits[start + row] = floats.total(sums)


@kernel
def _learn(layer: Layer, band: int, count: int) -> None:
    """Add to the layer's gradient, from its slopes."""
    slopes = _slopes(layer)
    add_transposed_product(_inputs(layer, band), slopes, count, layer.gradient)
    for column in range(slopes.width):
        tile = tile_of(slopes, column)
        sums = floats.load(layer.bias_gradient, SIDE, column * SIDE)
        for row in range(count):
            sums = sums + row_of(tile, row)
        floats.store(layer.bias_gradient, sums, column * SIDE)


@inline
def _blank(band: Band, count: int) -> None:
    for column in range(band.width):
        tile = tile_of(band, column)
        for row in range(count):
            set_row(tile, row, zeros())


@kernel
def _pass_back(layer: Layer, band: int, count: int, before: Layer) -> None:
    """Work out the slopes of the layer `before`."""
    slopes, units = _slopes(before), _inputs(layer, band)
    multiply(_slopes(layer), layer.transposed, count, slopes)
    for column in range(slopes.width):
        tile = tile_of(slopes, column)
        for row in range(count):
            set_factors(tile, row, floats.only(row_of(tile, row), tile_of(units, column).used[row]))


@inline
def _add_to(tile: Tile, row: int, values: Floats) -> None:
    set_row(tile, row, row_of(tile, row) + values)


@kernel
def _learn_actions(work: Pass, layers: Array, tokens: Array, start: int) -> None:
    """From one band of rows. It adds to the slopes of their contexts."""
    heads, first, second = _named(layers)
    band, count = start // SIDE, min(work.rows - start, SIDE)
    for column in range(second.outs):
        units = tile_of(_outputs(second, band), column)
        weights = floats.load(work.logit, SIDE, column * SIDE)
        sums = floats.load(work.logit_gradient, SIDE, column * SIDE)
        for row in range(count):
            slope = work.logits[start + row]
            sums = sums + row_of(units, row) * slope
            set_factors(
                tile_of(_slopes(second), column), row, floats.only(weights * slope, units.used[row])
            )
        floats.store(work.logit_gradient, sums, column * SIDE)
    _learn(second, band, count)
    _pass_back(second, band, count, first)
    _learn(first, band, count)
    for column in range(first.outs):
        tile = tile_of(_slopes(first), column)
        for row in range(count):
            _add_to(tile_of(_slopes(heads), column), work.owners[start + row], row_of(tile, row))
            for token in tokens[work.actions[start + row]]:
                learned = tile_of(band_at(work.tokens_gradient, first.outs, token // SIDE), column)
                _add_to(learned, token % SIDE, row_of(tile, row))


@kernel
def backward(work: Pass, layers: Array, tokens: Array) -> None:
    """Add to the gradient, from the slopes in `heads_of` each decision and in `work.logits`."""
    slopes, count = _slopes(_named(layers)[0]), work.decisions
    _blank(slopes, count)
    for start in range(0, work.rows, SIDE):
        _learn_actions(work, layers, tokens, start)
    for decision in range(count):
        into = tile_of(slopes, slopes.width - 1).values[decision].ctypes.data
        copy_struct(struct_at(Heads, into), heads_of(layers, decision))
        for column in range(slopes.width):
            tile = tile_of(slopes, column)
            set_factors(tile, decision, row_of(tile, decision))
    for number in range(len(layers) - 3, -1, -1):
        _learn(layers[number], 0, count)
        if number:
            _pass_back(layers[number], 0, count, layers[number - 1])
