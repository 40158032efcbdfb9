"""What the board network and its training need of Catan."""

from pharaoh_agents.catan.foresight import encoder
from pharaoh_agents.cheops import network_parts
from pharaoh_agents.cheops.encoder import third

PARTS = network_parts.PARTS._replace(
    encoders=[third.build_encoder, encoder.build_encoder], default_encoder=1
)
