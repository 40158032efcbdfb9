"""Matches and tournaments between agents, with intervals that can be trusted."""

from pharaoh_agents.arena.contests import match, tournament
from pharaoh_agents.arena.report import Estimate, Forfeit, Report, Standing
from pharaoh_gym.moved import forward

forward(
    __name__,
    {
        "clock": "pharaoh_gym.native.clock",
        "table_kernels": "pharaoh_gym.batch.loop",
        "tables": "pharaoh_gym.batch.seated",
    },
)

__all__ = ["Estimate", "Forfeit", "Report", "Standing", "match", "tournament"]
