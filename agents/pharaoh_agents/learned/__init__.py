"""The old names of `pharaoh_agents.networks`, and of each game's first encoder and search."""

from pharaoh_gym import moved

_GENERIC = ("encoding", "network", "ppo", "tensor_files", "weights")

moved.forward(
    __name__,
    {name: f"pharaoh_agents.networks.{name}" for name in _GENERIC}
    | {
        "cheops_encoder": "pharaoh_agents.cheops.encoder_v1",
        "cheops_geometry": "pharaoh_agents.cheops.encoder_v1.geometry",
        "cheops_survey": "pharaoh_agents.cheops.encoder_v1.survey",
        "cheops_search": "pharaoh_agents.cheops.ppo_search_v1",
        "faraon_encoder": "pharaoh_agents.faraon.encoder_v1",
        "faraon_search": "pharaoh_agents.faraon.ppo_search_v1",
    },
)
