"""Intervals and ratings. The games of one deal are not independent, so a deal is the unit."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

_Z = 1.959964  # 95% of a normal distribution is within this many standard deviations.
_DOUBT = 0.2
"""Added to both sums of squares, so that a few deals that happen to agree prove little."""
_ELO = 400 / math.log(10)
_PRIOR_WINS = 0.5
_RESAMPLES = 1000


class Estimate(NamedTuple):
    """A value, and its 95% interval."""

    value: float
    low: float
    high: float


def mean_share(shares: Floats) -> Estimate:
    """The mean of each deal's share, from 0 to 1.

    The interval is Wilson's, for as many coin flips as would vary as little as these deals do.
    """
    deals, mean = len(shares), float(shares.mean())
    observed, of_coins = float(((shares - mean) ** 2).sum()), deals * mean * (1 - mean)
    flips = deals * (of_coins + _DOUBT) / (observed + _DOUBT)
    centre = (mean * flips + _Z**2 / 2) / (flips + _Z**2)
    reach = _Z * math.sqrt(flips * mean * (1 - mean) + _Z**2 / 4) / (flips + _Z**2)
    return Estimate(mean, min(mean, max(0.0, centre - reach)), max(mean, min(1.0, centre + reach)))


def ratings(points: Floats, resamples: int = _RESAMPLES) -> list[Estimate]:
    """Bradley-Terry ratings on the Elo scale, with a mean of 0.

    `points[deal, i, j]` is what `i` scored against `j`. The intervals come from a Bayesian
    bootstrap of the deals. Each pair has one more game, drawn, so that no rating is infinite.
    """
    deals, entrants, _ = points.shape
    generator = np.random.default_rng(0)
    samples = [
        _fit(
            np.tensordot(generator.exponential(size=deals), points, 1)
            + generator.gamma(_PRIOR_WINS, size=(entrants, entrants))
        )
        for _ in range(resamples)
    ]
    best = _fit(points.sum(axis=0) + _PRIOR_WINS)
    low, high = np.quantile(samples, [0.025, 0.975], axis=0)
    columns = best, np.minimum(low, best), np.maximum(high, best)
    return [Estimate(*row) for row in np.column_stack(columns).tolist()]


def _fit(points: Floats) -> Floats:
    import choix  # It brings in SciPy, which workers and matches need not wait for.

    np.fill_diagonal(points, 0)
    strengths = choix.ilsr_pairwise_dense(points, max_iter=10_000, tol=1e-5)
    return _ELO * (strengths - strengths.mean())
