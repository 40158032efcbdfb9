"""The games' agents, and the tools that search with agents, compare them and record their games."""

from pharaoh_agents import migrations  # noqa: F401
from pharaoh_agents.collecting import collect
from pharaoh_agents.text import Reply, TextAecEnv, TextAgent, TextEnv
from pharaoh_gym import load_agent as load

__all__ = ["Reply", "TextAecEnv", "TextAgent", "TextEnv", "collect", "load"]
