"""Players for both games, and the arena that compares them."""

from pharaoh_agents.loading import load

__all__ = ["load"]
