"""What the board network needs of Faraon."""

from pharaoh_agents.faraon import encoder, encoder_v1
from pharaoh_agents.networks import NetworkParts

# The second encoder is made for lookahead. PPO from nothing learns much sooner with the first.
PARTS = NetworkParts(encoders=[encoder_v1.build_encoder, encoder.build_encoder], default_encoder=1)
