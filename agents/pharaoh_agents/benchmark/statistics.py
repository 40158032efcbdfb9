"""Intervals for figures that join several tables, agents or training seeds.

Each table has deals of its own, so the tables are independent of one another.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pharaoh_agents.arena.statistics import (
    Estimate,
    Floats,
    correlation,
    mean_share,
    per_seat_score,
)


class Sample(NamedTuple):
    """One table's result: the share of the wins that the agent's seats took in each deal."""

    shares: Floats
    seats: int
    opposing_seats: int

    def score(self, among: int = 1) -> Estimate:
        return per_seat_score(mean_share(self.shares, among), self.seats, self.opposing_seats)


def worst(samples: Sequence[Sample]) -> Estimate:
    """The lowest score. Its interval is for the lowest true score.

    The truly worst table is above its own lower bound, and so above the lowest of all. But a
    minimum picks out bad luck, so the upper bound must hold for every table that could be the
    worst at once.
    """
    scores = [sample.score() for sample in samples]
    value, low, ceiling = np.min(scores, axis=0).tolist()
    contenders = sum(score.low <= ceiling for score in scores)
    return Estimate(value, low, min(sample.score(contenders).high for sample in samples))


def mean(estimates: Sequence[Estimate]) -> Estimate:
    """The mean of independent estimates. Their intervals' arms add as variances do (MOVER)."""
    values, lows, highs = np.array(estimates).T
    value, count = float(values.mean()), len(estimates)
    below, above = math.hypot(*(values - lows)), math.hypot(*(highs - values))
    return Estimate(value, value - below / count, value + above / count)


def difference(first: Estimate, second: Estimate, correlated: float = 0) -> Estimate:
    """`first` less `second`, by Newcombe's method."""

    def arm(one: float, other: float) -> float:
        return math.sqrt(max(0, one**2 + other**2 - 2 * correlated * one * other))

    below = arm(first.value - first.low, second.high - second.value)
    above = arm(first.high - first.value, second.value - second.low)
    value = first.value - second.value
    return Estimate(value, value - below, value + above)


def paired_difference(first: Sample, second: Sample) -> Estimate:
    """The difference of two agents' scores on the same deals."""
    return difference(first.score(), second.score(), correlation(first.shares, second.shares))


def over_seeds(estimates: Sequence[Estimate], are_minima: bool = False) -> Estimate:
    """The mean score of a method, with Student's interval over its training seeds.

    All seeds' minima are too low together, which their spread cannot show. So there the upper arm
    also takes in the upper arm of one seed's own interval.
    """
    from scipy import stats

    values, _, highs = np.array(estimates).T
    value = float(values.mean())
    arm = float(stats.t.ppf(0.975, len(values) - 1) * values.std(ddof=1) / math.sqrt(len(values)))
    above = math.hypot(arm, (highs - values).mean()) if are_minima else arm
    return Estimate(value, max(0.0, value - arm), min(1.0, value + above))
