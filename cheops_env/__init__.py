"""Cheops: a Settlers of Catan scenario with a pyramid."""

from pharaoh_gym.adapters import register

__all__ = ["env", "raw_env"]

env = raw_env = register("cheops", version=0)

FORWARD_INDICES = True  # See `pharaoh_gym.native.indexing`.
