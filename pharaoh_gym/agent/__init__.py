"""What an agent is, and the one way to make one from a name, a class, a file or an object."""

from pharaoh_gym.agent.base import (
    Agent,
    BatchAgent,
    CompiledAgent,
    Fallback,
    NamedAgent,
    RandomAgent,
    is_batched,
    is_compiled,
)
from pharaoh_gym.agent.batched import unwrapped
from pharaoh_gym.agent.loading import distinct, is_made, load_agent, split_spec

__all__ = [
    "Agent",
    "BatchAgent",
    "CompiledAgent",
    "Fallback",
    "NamedAgent",
    "RandomAgent",
    "distinct",
    "is_batched",
    "is_compiled",
    "is_made",
    "load_agent",
    "split_spec",
    "unwrapped",
]
