"""Many copies between fixed matrices, in one compiled call.

NumPy would give up and take back Python's lock for each, and workers would queue for it.
"""

from collections.abc import Iterable

import numpy as np

from pharaoh_gym.native.kernels import entry
from pharaoh_gym.native.structs import Array, Struct, array_at, field


class _Copy(Struct):
    shape: Array = field(np.int64, 2)
    target: int = field(np.int64)
    target_strides: Array = field(np.int64, 2)
    source: int = field(np.int64)
    source_strides: Array = field(np.int64, 2)


class Copies:
    """Each pair is a target and its source: views of `float32` matrices, of the same shape."""

    def __init__(self, pairs: Iterable[tuple[Array, Array]]) -> None:
        self._pairs = list(pairs)  # They keep the memory alive.
        self._plan = _Copy.zeros(len(self._pairs))
        self._plan[:] = [
            (target.shape, target.ctypes.data, target.strides, source.ctypes.data, source.strides)
            for target, source in self._pairs
        ]

    def run(self) -> None:
        _run(self._plan)


@entry
def _run(plan: Array) -> None:
    for copy in plan:
        width, to_step, step = copy.shape[1], copy.target_strides[1], copy.source_strides[1]
        for row in range(copy.shape[0]):
            target = copy.target + row * copy.target_strides[0]
            source = copy.source + row * copy.source_strides[0]
            for column in range(width):
                number = array_at(np.float32, source + column * step, 1)[0]
                array_at(np.float32, target + column * to_step, 1)[0] = number
