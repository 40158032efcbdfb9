"""What the board network needs of Faraon."""

from pharaoh_agents.faraon import encoder, encoder_v1
from pharaoh_agents.networks import NetworkParts

PARTS = NetworkParts(encoders=[encoder_v1.build_encoder, encoder.build_encoder])
