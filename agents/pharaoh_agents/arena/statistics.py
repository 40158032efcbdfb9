"""Intervals and ratings. The games of one deal are not independent, so a deal is the unit."""

import math
from statistics import NormalDist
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
    """A value, and its 95% interval.

    Attributes:
        value: What was measured.
        low: The interval's lower end.
        high: Its upper end.
    """

    value: float
    low: float
    high: float


def mean_share(shares: Floats, among: int = 1) -> Estimate:
    """The mean of each deal's share, from 0 to 1.

    The interval is Wilson's, for as many coin flips as would vary as little as these deals do.
    It is widened so that `among` such intervals all hold at once 95% of the time.
    """
    z = _Z if among == 1 else NormalDist().inv_cdf(1 - 0.025 / among)
    deals, mean = len(shares), float(shares.mean())
    observed, of_coins = float(((shares - mean) ** 2).sum()), deals * mean * (1 - mean)
    flips = deals * (of_coins + _DOUBT) / (observed + _DOUBT)
    centre = (mean * flips + z**2 / 2) / (flips + z**2)
    reach = z * math.sqrt(flips * mean * (1 - mean) + z**2 / 4) / (flips + z**2)
    return Estimate(mean, min(mean, max(0.0, centre - reach)), max(mean, min(1.0, centre + reach)))


def correlation(first: Floats, second: Floats) -> float:
    """That of two agents' shares in the same deals. It is near 0 where the deals are few."""
    one, other = first - first.mean(), second - second.mean()
    return float(one @ other / math.sqrt((one @ one + _DOUBT) * (other @ other + _DOUBT)))


def per_seat_score(share: Estimate, seats: int, opposing_seats: int) -> Estimate:
    """A side's share of the wins on a scale where 0.5 is even, however many seats it has.

    It is a / (a + b), where a is the share of one of its seats, and b that of an opposing one.
    """
    return Estimate(*(w / seats / (w / seats + (1 - w) / opposing_seats) for w in share))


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
