"""The opponents for Cheops."""

from pharaoh_gym import moved

moved.forward(
    __name__,
    {
        "heuristic.mind": "pharaoh_agents.cheops.heuristic.memory",
        "search.race": "pharaoh_agents.cheops.search.elimination",
    },
)
