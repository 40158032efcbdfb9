"""Language models as players."""

from pharaoh_agents.text.agent import Message, Reply, TextAgent

__all__ = ["Message", "Reply", "TextAgent"]
