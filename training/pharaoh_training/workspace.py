"""The memory in which `passes` work, and the way of the weights into it and of the gradient out."""

import functools
from collections.abc import Iterator, Mapping

import numpy as np
import torch

from pharaoh_agents.networks.encoding import TOKENS
from pharaoh_agents.networks.network import MAX_DEPTH
from pharaoh_gym.native.structs import Array
from pharaoh_training.actors import views_like
from pharaoh_training.copies import Copies
from pharaoh_training.passes import MOST_ROWS, Layer, Pass
from pharaoh_training.policies import turned
from pharaoh_training.tiles import SIDE, new_tiles, tile_parts

Tensors = Mapping[str, torch.Tensor]
_Pairs = Iterator[tuple[Array, Array]]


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
    `parameters` are named as in a weights file. Only their shapes count until `load`.
    """

    def __init__(self, parameters: Tensors, action_tokens: Array) -> None:
        self._staged = np.empty(sum(map(torch.numel, parameters.values())), np.float32)
        """The weights on their way in, or the gradient on its way out, end to end."""
        views = views_like(parameters.values(), torch.from_numpy(self._staged))
        self._matrices = tensors = {  # Turned as in a weights file. A bias is one row.
            name: np.atleast_2d(turned(name, view).numpy())
            for name, view in zip(parameters, views, strict=True)
        }
        trunk = [[name] for n in range(MAX_DEPTH) if (name := f"trunk_{n + 1}") in tensors]
        heads: list[str] = [name for name in ("context", "value", "chances") if name in tensors]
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
        self._loading = Copies(self._places(of_gradient=False))

    @functools.cached_property
    def _readying(self) -> Copies:
        gradients = (own for own, _ in self._places(of_gradient=True))
        blanks = [(own, np.broadcast_to(np.float32(0), own.shape)) for own in gradients]
        return Copies([*self._transposed_places(), *blanks])

    @functools.cached_property
    def _reading(self) -> Copies:
        return Copies((staged, own) for own, staged in self._places(of_gradient=True))

    def _chain(self, layers: list[list[str]], samples: int) -> Iterator[_LayerMemory]:
        inputs = new_tiles(samples, len(self._matrices[layers[0][0]]))
        for names in layers:
            columns, first = {}, 0
            for name in names:
                height, width = self._matrices[name].shape
                columns[name], first = slice(first, first + width), first + width
            memory = _LayerMemory(columns, inputs, height)
            yield memory
            inputs = memory.outputs

    @property
    def input_sizes(self) -> tuple[int, int]:
        """Of a summary and of a row."""
        return len(self._matrices["trunk_1"]), len(self._matrices["action_1"])

    def _places(self, *, of_gradient: bool) -> _Pairs:
        """Views of where the passes keep the weights or the gradient, and of the staged ones."""
        matrices, suffix = self._matrices, "_gradient" * of_gradient
        tokens = self._tokens_gradient if of_gradient else self._tokens
        yield from tile_parts(tokens, matrices["tokens"])
        yield self._pass[f"logit{suffix}"][:, : len(matrices["logit"])], matrices["logit"].T
        for layer, memory in zip(self._layers, self._memories, strict=True):
            tiles = memory.gradient if of_gradient else memory.weights
            for name, columns in memory.columns.items():
                yield from tile_parts(tiles, matrices[name], left=columns.start)
                if f"{name}_bias" in matrices:
                    yield layer[f"bias{suffix}"][None, columns], matrices[f"{name}_bias"]

    def _transposed_places(self) -> _Pairs:
        for memory in self._memories:
            for name, columns in memory.columns.items():
                if name not in ("trunk_1", "action_1"):  # Inputs have no slopes.
                    yield from tile_parts(memory.transposed, self._matrices[name].T, columns.start)

    def load(self, parameters: Tensors, *, to_learn: bool = False) -> None:
        """Take new weights of the same shapes. `to_learn` also makes ready for backward passes."""
        np.concatenate([each.numpy(force=True) for each in parameters.values()], None, self._staged)
        self._loading.run()
        if to_learn:
            self._readying.run()

    def gradient(self) -> Array:
        """The sum over the backward passes since `load`, for the parameters end to end."""
        self._reading.run()
        return self._staged.copy()
