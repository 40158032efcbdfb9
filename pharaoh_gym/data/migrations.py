"""Upgrades the `Rollouts` that earlier releases pickled."""

from typing import Any

import numpy as np

from pharaoh_gym.native.structs import Array


def with_new_fields(stored: Array, dtype: np.dtype[Any]) -> Array:
    """The same NumPy records as `dtype`, with zeros in the fields that they lacked."""
    records = np.zeros(len(stored), dtype)
    for name in stored.dtype.names or ():
        records[name] = stored[name]
    return records
