"""Stable-Baselines3's vector environment. It needs the `train` extra."""

from pharaoh_gym.adapters.sb3 import SeatVecEnv, VecShapeReward, make_vec_env

__all__ = ["SeatVecEnv", "VecShapeReward", "make_vec_env"]
