"""Frozen lists of tables that say how strong an agent is, and where it is weak."""

from pharaoh_agents.benchmark.comparisons import Aggregate, Comparison, Difference
from pharaoh_agents.benchmark.definition import Benchmark, Opponent, Table, Track, find
from pharaoh_agents.benchmark.measuring import aggregate, compare, run
from pharaoh_agents.benchmark.scorecard import Scorecard
from pharaoh_agents.benchmark.scores import Score, Summary, TableScore

__all__ = [
    "Aggregate",
    "Benchmark",
    "Comparison",
    "Difference",
    "Opponent",
    "Score",
    "Scorecard",
    "Summary",
    "Table",
    "TableScore",
    "Track",
    "aggregate",
    "compare",
    "find",
    "run",
]
