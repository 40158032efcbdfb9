"""Cheops: a Settlers of Catan scenario with a pyramid."""

from cheops_env.hexes import TERRAINS, TRADES
from cheops_env.state import Phase
from pharaoh_gym.adapters import register

__all__ = ["TERRAINS", "TRADES", "Phase", "env", "raw_env"]

env = raw_env = register("cheops", version=0)

FORWARD_INDICES = True  # See `pharaoh_gym.native.indexing`.
