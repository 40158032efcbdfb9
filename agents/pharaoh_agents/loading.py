"""The earlier home of `pharaoh_gym.agent.load_agent`, where programs and pickles look for it."""

from pharaoh_gym.agent import is_made, unwrapped
from pharaoh_gym.agent import load_agent as load
from pharaoh_gym.agent.batched import OneAtATime as _OneAtATime

__all__ = ["_OneAtATime", "is_made", "load", "unwrapped"]
