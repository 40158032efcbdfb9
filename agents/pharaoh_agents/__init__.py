"""Players for both games, and the arena that compares them."""

from pharaoh_agents.collecting import collect
from pharaoh_agents.loading import load
from pharaoh_agents.text import Reply, TextAgent
from pharaoh_gym import moved

__all__ = ["Reply", "TextAgent", "collect", "load"]

moved.forward(__name__, {"importing": "pharaoh_gym.agent.importing"})
