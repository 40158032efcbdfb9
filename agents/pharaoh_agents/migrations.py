"""The old names that stored agents and results use. See `pharaoh_gym.migrations`."""

from pharaoh_gym.migrations import keep_stored_names

keep_stored_names(
    {
        "pharaoh_agents.arena.statistics:Estimate": "pharaoh_agents.results:Estimate",
        "pharaoh_agents.faraon.ppo_search_v1:PpoSearch": (
            "pharaoh_agents.faraon.ppo_alpha_beta:PpoSearch"
        ),
        "pharaoh_agents.learned.cheops_search:PpoSearch": (
            "pharaoh_agents.cheops.ppo_search_v1:PpoSearch"
        ),
        "pharaoh_agents.learned.faraon_search:PpoSearch": (
            "pharaoh_agents.faraon.ppo_alpha_beta:PpoSearch"
        ),
        "pharaoh_agents.learned.ppo:Ppo": "pharaoh_agents.networks.ppo:Ppo",
        "pharaoh_agents.learned.weights:TrainedWeights": "pharaoh_agents.networks:TrainedWeights",
        "pharaoh_agents.loading:_OneAtATime": "pharaoh_gym.agent.batched:OneAtATime",
        "pharaoh_agents.loading:load": "pharaoh_gym:load_agent",
    }
)
