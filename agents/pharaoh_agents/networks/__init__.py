"""The board network for any game: its weights, its forward pass, and the agents that play it.

None of it needs torch. A game brings its own encoders, as `NetworkParts`.
"""

from pharaoh_agents.networks.encoding import Encoded, Encoder, NetworkParts, encoder_for
from pharaoh_agents.networks.ppo import NetworkAgent, Ppo
from pharaoh_agents.networks.weights import TrainedWeights

__all__ = [
    "Encoded",
    "Encoder",
    "NetworkAgent",
    "NetworkParts",
    "Ppo",
    "TrainedWeights",
    "encoder_for",
]
