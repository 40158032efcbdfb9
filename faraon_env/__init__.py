"""Faraon: an abstract race with shared stones."""

from pharaoh_gym.adapters import register

__all__ = ["env", "raw_env"]

env = raw_env = register("faraon", version=0)

FORWARD_INDICES = True  # See `pharaoh_gym.native.indexing`.
