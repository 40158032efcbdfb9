"""A batch's observations or masks, which cost nothing while nobody reads them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pharaoh_gym.native.structs import Array


class Output:
    """It is written when read, or during a step if the last step's was read."""

    def __init__(self, shape: tuple[int, int], dtype: Any, is_reused: bool) -> None:
        self._shape, self._dtype, self._is_reused = shape, dtype, is_reused
        self.unwanted = np.empty((0, shape[1]), dtype)
        self._array = self.unwanted
        self._was_read = False
        self.is_current = False

    def _target(self) -> Array:
        if not (self._is_reused and len(self._array)):
            self._array = np.empty(self._shape, self._dtype)
        return self._array

    def for_step(self) -> Array:
        self.is_current, self._was_read = self._was_read, False
        if not self.is_current:
            return self.unwanted
        return self._array if self._is_reused else self._target()

    def read(self, write: Callable[[Array], object]) -> Array:
        if not self.is_current:
            write(self._target())
        # The caller owns a fresh array and may change it, so a second read must not get it too.
        self.is_current, self._was_read = self._is_reused, True
        # Kernels trust a reused array's shape, so the caller gets only a view of it.
        return self._array.view() if self._is_reused else self._array
