"""Wrappers that shape an environment's reward with a potential."""

from pharaoh_gym.adapters.shaping import Potential, ScoreLead, ShapeReward, VectorShapeReward

__all__ = ["Potential", "ScoreLead", "ShapeReward", "VectorShapeReward"]
