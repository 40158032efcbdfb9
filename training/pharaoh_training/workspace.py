"""The memory in which `passes` work, and the way of the weights into it and of the gradient out."""

from collections.abc import Iterator, Mapping

import numpy as np

from pharaoh_agents.networks.encoding import TOKENS
from pharaoh_agents.networks.network import MAX_DEPTH
from pharaoh_gym.native.structs import Array
from pharaoh_training.passes import MOST_ROWS, Layer, Pass
from pharaoh_training.tiles import (
    SIDE,
    new_tiles,
    read_matrix,
    write_matrix,
)


class _LayerMemory:
    """A layer holds one of the network's matrices, or several side by side, in their `columns`."""

    def __init__(self, columns: Mapping[str, slice], inputs: Array, height: int) -> None:
        width = max(each.stop for each in columns.values())
        self.columns, self.inputs = columns, inputs
        self.weights, self.gradient = new_tiles(height, width), new_tiles(height, width)
        self.transposed = new_tiles(width, height)
        self.outputs, self.slopes = new_tiles(len(inputs) * SIDE, width), new_tiles(SIDE, width)


class Workspace:
    """One thread's copy of a board network, with room for its passes.

    `arrays` are what the kernels take: one `Pass`, the layers, and each action's tokens.
    `tensors` are named and turned as in a weights file. Only their shapes count until `load`.
    """

    def __init__(self, tensors: Mapping[str, Array], action_tokens: Array) -> None:
        self._shapes = {name: tensor.shape for name, tensor in tensors.items()}
        trunk = [[name] for n in range(MAX_DEPTH) if (name := f"trunk_{n + 1}") in tensors]
        heads = [name for name in ("context", "value", "chances") if name in tensors]
        self._memories = [
            *self._chain([*trunk, heads], SIDE),
            *self._chain([["action_1"], ["action_2"]], MOST_ROWS),
        ]
        self._layers, self._pass = Layer.zeros(len(self._memories)), Pass.zeros()
        for layer, memory in zip(self._layers, self._memories, strict=True):
            layer["ins"], layer["outs"] = memory.weights.shape
            for name in ("weights", "transposed", "gradient", "inputs", "outputs", "slopes"):
                layer[name] = getattr(memory, name).ctypes.data
        hidden = len(tensors["logit"])
        self._tokens, self._tokens_gradient = new_tiles(TOKENS, hidden), new_tiles(TOKENS, hidden)
        self._pass["tokens"] = self._tokens.ctypes.data
        self._pass["tokens_gradient"] = self._tokens_gradient.ctypes.data
        self._pass["summary_size"], self._pass["row_size"] = self.input_sizes
        self.arrays = self._pass, self._layers, np.ascontiguousarray(action_tokens)

    def _chain(self, layers: list[list[str]], samples: int) -> Iterator[_LayerMemory]:
        inputs = new_tiles(samples, self._shapes[layers[0][0]][0])
        for names in layers:
            columns, first = {}, 0
            for name in names:
                height, width = self._shapes[name]
                columns[name], first = slice(first, first + width), first + width
            memory = _LayerMemory(columns, inputs, height)
            yield memory
            inputs = memory.outputs

    @property
    def input_sizes(self) -> tuple[int, int]:
        """Of a summary and of a row."""
        return self._shapes["trunk_1"][0], self._shapes["action_1"][0]

    def load(self, tensors: Mapping[str, Array], *, to_learn: bool = False) -> None:
        """Take new weights of the same shapes. `to_learn` also makes ready for backward passes."""
        for layer, memory in zip(self._layers, self._memories, strict=True):
            first, *others = (tensors[name] for name in memory.columns)
            whole = np.hstack([first, *others]) if others else first
            write_matrix(memory.weights, whole)
            for name, columns in memory.columns.items():
                layer["bias"][columns] = tensors.get(f"{name}_bias", 0)
            if to_learn:
                memory.gradient["values"] = layer["bias_gradient"][:] = 0
                if not memory.columns.keys() & {"trunk_1", "action_1"}:  # Inputs have no slopes.
                    write_matrix(memory.transposed, whole.T)
        write_matrix(self._tokens, tensors["tokens"])
        self._pass["logit"][0, : len(tensors["logit"])] = tensors["logit"][:, 0]
        self._tokens_gradient["values"] = self._pass["logit_gradient"] = 0

    def gradient(self) -> dict[str, Array]:
        """The sum over the backward passes since `load`, in the form of the tensors."""
        found = {
            "tokens": read_matrix(self._tokens_gradient),
            "logit": self._pass["logit_gradient"].T,
        }
        for layer, memory in zip(self._layers, self._memories, strict=True):
            whole = read_matrix(memory.gradient)
            for name, columns in memory.columns.items():
                found |= {name: whole[:, columns], f"{name}_bias": layer["bias_gradient"][columns]}
        return {
            name: found[name][tuple(map(slice, shape))].copy("F")
            for name, shape in self._shapes.items()
        }
