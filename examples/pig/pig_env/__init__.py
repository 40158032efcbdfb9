"""Pig: roll a die as often as you dare."""

from pharaoh_gym.adapters import register

__all__ = ["env", "raw_env"]

env = raw_env = register("pig", version=0)
