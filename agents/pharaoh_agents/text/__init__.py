"""Language models as players, and games as text for training them."""

from pharaoh_agents.text.agent import TextAgent
from pharaoh_agents.text.conversation import INSTRUCTIONS, Message, Reply, build_messages
from pharaoh_agents.text.environments import TextAecEnv, TextEnv
from pharaoh_agents.text.reading import read_moves
from pharaoh_agents.text.transcripts import read_transcripts

__all__ = [
    "INSTRUCTIONS",
    "Message",
    "Reply",
    "TextAecEnv",
    "TextAgent",
    "TextEnv",
    "build_messages",
    "read_moves",
    "read_transcripts",
]
