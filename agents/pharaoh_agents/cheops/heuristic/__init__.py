"""`heuristic`: a good club player. `decisions.py` is the place to start reading."""

from pharaoh_agents.cheops.heuristic.agent import Heuristic

__all__ = ["Heuristic"]

FORWARD_INDICES = True  # See `pharaoh_gym.native.indexing`.
