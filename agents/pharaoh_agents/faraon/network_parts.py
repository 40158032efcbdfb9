"""What the board network needs of Faraon."""

from pharaoh_agents.faraon import crowd_encoder, duel_encoder, square_encoder
from pharaoh_agents.networks import NetworkParts

# The later encoders are made for lookahead. PPO from nothing learns much sooner with the first.
PARTS = NetworkParts(
    encoders=[
        square_encoder.build_encoder,
        duel_encoder.build_encoder,
        crowd_encoder.build_encoder,
    ],
    default_encoder=1,
)
