"""Stable-Baselines3's vector environment, and its saved models. It needs the `train` extra."""

from pharaoh_gym.adapters.sb3 import SeatVecEnv, VecShapeReward, make_vec_env
from pharaoh_gym.adapters.sb3_files import load_model

__all__ = ["SeatVecEnv", "VecShapeReward", "load_model", "make_vec_env"]
