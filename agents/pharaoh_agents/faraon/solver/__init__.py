"""The exact value of every position of two-player Faraon."""

from pharaoh_agents.faraon.solver.cache import has_table, load_table, solve
from pharaoh_agents.faraon.solver.solving import Progress
from pharaoh_agents.faraon.solver.table import Outcome, Summary, Table

__all__ = ["Outcome", "Progress", "Summary", "Table", "has_table", "load_table", "solve"]
