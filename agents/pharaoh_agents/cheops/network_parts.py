"""What the board network and its training need of Cheops."""

import hashlib
import json

from pharaoh_agents.cheops import encoder, encoder_v1
from pharaoh_agents.cheops.encoder import third
from pharaoh_agents.cheops.growth import Growth
from pharaoh_agents.networks import NetworkParts
from pharaoh_gym import Game


def _label_map(game: Game) -> dict[str, str]:
    layout = {key: game.options["map"][key] for key in ("grid", "harbours")}
    digest = hashlib.sha256(json.dumps(layout, sort_keys=True).encode()).hexdigest()[:12]
    return {"map": f"{digest}, shuffled" if game.options.get("shuffle") else digest}


PARTS = NetworkParts(
    encoders=[encoder_v1.build_encoder, encoder.build_encoder, third.build_encoder],
    label_board=_label_map,
    growth=Growth,
)
