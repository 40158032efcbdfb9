"""Frozen lists of matchups that say how strong an agent is, and where it is weak."""

from pharaoh_agents.benchmark.comparisons import Aggregate, Comparison, Difference
from pharaoh_agents.benchmark.definition import Benchmark, Opponent, Table, Track, find
from pharaoh_agents.benchmark.ladder import Ladder, Rung
from pharaoh_agents.benchmark.measuring import aggregate, compare, rate, run
from pharaoh_agents.benchmark.provenance import Provenance
from pharaoh_agents.benchmark.ranking import leaderboard
from pharaoh_agents.benchmark.scorecard import Exploit, Rate, RungResult, Scorecard, TableResult
from pharaoh_agents.benchmark.scores import Score, Scores, Summary, TableScore
from pharaoh_agents.catan.outside import OutsideResult, outside

__all__ = [
    "Aggregate",
    "Benchmark",
    "Comparison",
    "Difference",
    "Exploit",
    "Ladder",
    "Opponent",
    "OutsideResult",
    "Provenance",
    "Rate",
    "Rung",
    "RungResult",
    "Score",
    "Scorecard",
    "Scores",
    "Summary",
    "Table",
    "TableResult",
    "TableScore",
    "Track",
    "aggregate",
    "compare",
    "find",
    "leaderboard",
    "outside",
    "rate",
    "run",
]
