"""`heuristic`: a good club player. `decisions.py` is the place to start reading."""

from pharaoh_agents.cheops.heuristic.agent import Heuristic, HeuristicV2

__all__ = ["Heuristic", "HeuristicV2"]

FORWARD_INDICES = True  # See `pharaoh_gym.native.indexing`.
