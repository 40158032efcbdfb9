"""Monte Carlo tree search with a network of your own, in any game and for many games at once."""

from pharaoh_agents.tree.result import SearchResult
from pharaoh_agents.tree.search import TreeSearch

__all__ = ["SearchResult", "TreeSearch"]

FORWARD_INDICES = True  # See `pharaoh_gym.native.indexing`.
