"""The board network's forward and backward passes on the CPU, for a few dozen decisions at once.

A caller adds decisions and their actions while there is room, and runs `forward`. To learn, it then
replaces the heads' outputs and the logits with the loss's slopes in them, and runs `backward`.
"""

import itertools
from collections.abc import Iterator, Mapping

import numpy as np

from pharaoh_agents.networks.encoding import TOKENS
from pharaoh_agents.networks.network import MAX_DEPTH, MAX_WIDTH
from pharaoh_gym.engine import MAX_CHOICES, MAX_SEATS
from pharaoh_gym.native import floats
from pharaoh_gym.native.floats import Floats
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, array_at, copy_struct, field, struct_at
from pharaoh_training.tiles import (
    SIDE,
    Band,
    Tile,
    add_product,
    add_transposed_product,
    band_at,
    new_tiles,
    read_matrix,
    row_of,
    set_factors,
    set_row,
    tile_of,
    tiles_for,
    write_matrix,
    zeros,
)

MOST_ROWS = tiles_for(MAX_CHOICES) * SIDE


class Heads(Struct):
    value: float = field(np.float32)
    chance_logits: Array = field(np.float32, MAX_SEATS)


class _Layer(Struct):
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


class _Matrix:
    """The memory of one layer, which holds some of the network's matrices side by side."""

    def __init__(self, columns: Mapping[str, slice], inputs: Array, height: int) -> None:
        width = max(each.stop for each in columns.values())
        self.columns, self.inputs = columns, inputs
        self.weights, self.gradient = new_tiles(height, width), new_tiles(height, width)
        self.transposed = new_tiles(width, height)
        self.outputs, self.slopes = new_tiles(len(inputs) * SIDE, width), new_tiles(SIDE, width)


class Workspace:
    """One thread's copy of a board network, with room for its passes.

    `arrays` are what the kernels take: one `Pass`, the layers, and each action's tokens. The layers
    are the trunk's, one for the context and the heads together, and the two for the actions.
    `tensors` are named and turned as in a weights file.
    """

    def __init__(self, tensors: Mapping[str, Array], action_tokens: Array) -> None:
        self._shapes = {name: tensor.shape for name, tensor in tensors.items()}
        trunk = [[name] for n in range(MAX_DEPTH) if (name := f"trunk_{n + 1}") in tensors]
        heads = [name for name in ("context", "value", "chances") if name in tensors]
        self._matrices = [
            *self._chain([*trunk, heads], SIDE),
            *self._chain([["action_1"], ["action_2"]], MOST_ROWS),
        ]
        self._layers, self._pass = _Layer.zeros(len(self._matrices)), Pass.zeros()
        for layer, matrix in zip(self._layers, self._matrices, strict=True):
            layer["ins"], layer["outs"] = matrix.weights.shape
            for name in ("weights", "transposed", "gradient", "inputs", "outputs", "slopes"):
                layer[name] = getattr(matrix, name).ctypes.data
        hidden = len(tensors["logit"])
        self._tokens, self._tokens_gradient = new_tiles(TOKENS, hidden), new_tiles(TOKENS, hidden)
        self._pass["tokens"] = self._tokens.ctypes.data
        self._pass["tokens_gradient"] = self._tokens_gradient.ctypes.data
        self._pass["summary_size"], self._pass["row_size"] = self.input_sizes
        self.arrays = self._pass, self._layers, np.ascontiguousarray(action_tokens)
        self.load(tensors)

    def _chain(self, layers: list[list[str]], samples: int) -> Iterator[_Matrix]:
        inputs = new_tiles(samples, self._shapes[layers[0][0]][0])
        for names in layers:
            edges = itertools.accumulate((self._shapes[name][1] for name in names), initial=0)
            columns = dict(
                zip(names, itertools.starmap(slice, itertools.pairwise(edges)), strict=True)
            )
            yield (matrix := _Matrix(columns, inputs, self._shapes[names[0]][0]))
            inputs = matrix.outputs

    @property
    def input_sizes(self) -> tuple[int, int]:
        """Of a summary and of a row."""
        return self._shapes["trunk_1"][0], self._shapes["action_1"][0]

    def load(self, tensors: Mapping[str, Array], *, to_learn: bool = False) -> None:
        """Take new weights of the same shapes. `to_learn` also makes ready for backward passes."""
        for layer, matrix in zip(self._layers, self._matrices, strict=True):
            first, *others = (tensors[name] for name in matrix.columns)
            whole = np.hstack([first, *others]) if others else first
            write_matrix(matrix.weights, whole)
            for name, columns in matrix.columns.items():
                layer["bias"][columns] = tensors.get(f"{name}_bias", 0)
            if to_learn:
                matrix.gradient["values"] = layer["bias_gradient"][:] = 0
                if not matrix.columns.keys() & {"trunk_1", "action_1"}:  # Inputs have no slopes.
                    write_matrix(matrix.transposed, whole.T)
        write_matrix(self._tokens, tensors["tokens"])
        self._pass["logit"][0, : len(tensors["logit"])] = tensors["logit"][:, 0]
        self._tokens_gradient["values"] = self._pass["logit_gradient"] = 0

    def gradient(self) -> dict[str, Array]:
        """The sum over the backward passes since `load`, in the form of the tensors."""
        found = {
            "tokens": read_matrix(self._tokens_gradient),
            "logit": self._pass["logit_gradient"].T,
        }
        for layer, matrix in zip(self._layers, self._matrices, strict=True):
            whole = read_matrix(matrix.gradient)
            for name, columns in matrix.columns.items():
                found |= {name: whole[:, columns], f"{name}_bias": layer["bias_gradient"][columns]}
        return {
            name: found[name][tuple(map(slice, shape))].copy("F")
            for name, shape in self._shapes.items()
        }


@inline
def _inputs(layer: _Layer, band: int) -> Band:
    return band_at(layer.inputs, layer.ins, band)


@inline
def _outputs(layer: _Layer, band: int) -> Band:
    return band_at(layer.outputs, layer.outs, band)


@inline
def _slopes(layer: _Layer) -> Band:
    return Band(layer.slopes, layer.outs)


@inline
def _named(layers: Array) -> tuple[_Layer, _Layer, _Layer]:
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


@kernel
def _add_inputs(layer: _Layer, band: int, count: int, floor: float) -> None:
    """Complete outputs that hold the bias."""
    outputs = _outputs(layer, band)
    add_product(_inputs(layer, band), layer.weights, count, outputs)
    for column in range(outputs.width):
        tile = tile_of(outputs, column)
        for row in range(count):
            set_factors(tile, row, floats.maximum(row_of(tile, row), floor))


@kernel
def _run(layer: _Layer, band: int, count: int, floor: float) -> None:
    for column in range(layer.outs):
        tile = tile_of(_outputs(layer, band), column)
        bias = floats.load(layer.bias, SIDE, column * SIDE)
        for row in range(count):
            set_row(tile, row, bias)
    _add_inputs(layer, band, count, floor)


@kernel
def forward(work: Pass, layers: Array, tokens: Array) -> None:
    """Work out `heads_of` each decision, and `work.logits`."""
    heads, first, second = _named(layers)
    for layer in layers[: len(layers) - 3]:
        _run(layer, 0, work.decisions, 0.0)
    _run(heads, 0, work.decisions, -np.inf)
    for start in range(0, work.rows, SIDE):
        band, count = start // SIDE, min(work.rows - start, SIDE)
        for column in range(first.outs):
            tile = tile_of(_outputs(first, band), column)
            for row in range(count):
                bias = row_of(tile_of(_outputs(heads, 0), column), work.owners[start + row])
                for token in tokens[work.actions[start + row]]:
                    learned = tile_of(band_at(work.tokens, first.outs, token // SIDE), column)
                    bias = bias + row_of(learned, token % SIDE)
                set_row(tile, row, bias)
        _add_inputs(first, band, count, 0.0)
        _run(second, band, count, 0.0)
        for row in range(count):
            sums = zeros()
            for column in range(second.outs):
                tile = tile_of(_outputs(second, band), column)
                sums = sums + row_of(tile, row) * floats.load(work.logit, SIDE, column * SIDE)
            work.logits[start + row] = floats.total(sums)


@kernel
def _learn(layer: _Layer, band: int, count: int) -> None:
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
def _pass_back(layer: _Layer, band: int, count: int, before: _Layer) -> None:
    """Work out the slopes of the layer `before`."""
    slopes, units = _slopes(before), _inputs(layer, band)
    _blank(slopes, count)
    add_product(_slopes(layer), layer.transposed, count, slopes)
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
