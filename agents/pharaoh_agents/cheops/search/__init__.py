"""`search`: the best of a few candidate moves, by rollouts in resampled worlds."""

from pharaoh_agents.cheops.search.agent import Search, SearchV2

__all__ = ["Search", "SearchV2"]
