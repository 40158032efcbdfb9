"""What is gathered from play: rollouts from every seat, and tables of moves."""

from pharaoh_gym.data.rollouts import SELF, Rollouts
from pharaoh_gym.data.trajectories import Experience

__all__ = ["SELF", "Experience", "Rollouts"]
