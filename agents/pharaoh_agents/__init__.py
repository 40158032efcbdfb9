"""Players for both games, and the arena that compares them."""

from pharaoh_agents.loading import load
from pharaoh_agents.text import Reply, TextAgent

__all__ = ["Reply", "TextAgent", "load"]
