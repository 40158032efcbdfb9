"""One model of a result: an estimate, tables of them, and the forms in which those are written."""

from pharaoh_agents.results.estimates import Estimate, mean_share
from pharaoh_agents.results.result import Result

__all__ = ["Estimate", "Result", "mean_share"]
