"""Catan: the base game, as a preset of Cheops' rules."""

from cheops_env import TERRAINS, TRADES, Phase
from pharaoh_gym.adapters import register

__all__ = ["TERRAINS", "TRADES", "Phase", "env", "raw_env"]

env = raw_env = register("catan", version=0)
