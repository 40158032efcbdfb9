"""What an agent is, and the one way to make one."""

from pharaoh_gym.agent.base import Agent, BatchAgent, CompiledAgent, NamedAgent, RandomAgent
from pharaoh_gym.agent.loading import load_agent, split_spec

__all__ = [
    "Agent",
    "BatchAgent",
    "CompiledAgent",
    "NamedAgent",
    "RandomAgent",
    "load_agent",
    "split_spec",
]
