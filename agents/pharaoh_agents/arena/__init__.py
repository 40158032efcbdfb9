"""Matches and tournaments between agents, with intervals that can be trusted."""

from pharaoh_agents.arena.contests import match, tournament
from pharaoh_agents.arena.report import Estimate, Forfeit, Report, Standing

__all__ = ["Estimate", "Forfeit", "Report", "Standing", "match", "tournament"]
