"""Faraon's entry point in `pharaoh_gym.ground_truths`: how the arena and benchmarks judge moves."""

from pharaoh_agents.faraon.blunders import blunder_rate
from pharaoh_agents.faraon.labelled import labelled_positions
from pharaoh_agents.faraon.solver import has_table as is_solved

__all__ = ["blunder_rate", "is_solved", "labelled_positions"]
