"""A measured value with its 95% interval, and the ways to combine such values.

Every interval starts from `mean_share`, whose observations must be independent. The games of one
deal are not, so a deal is one observation.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]

TAIL = 0.025
"""How often the truth may lie beyond each end of an interval."""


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


def mean_share(shares: ArrayLike, among: int = 1) -> Estimate:
    """Estimate the mean of independent observations that lie between 0 and 1.

    If all are 0 or 1, the interval is Clopper and Pearson's. Gaffke's bound carries that over to
    values in between: each end allows for one more observation, at the extreme on its own side.
    So deals that all happen to be tied do not give an interval of no width.

    Args:
        shares: At least one observation, such as an agent's share of the wins in each deal.
        among: Widens the interval, so that this many hold at once 95% of the time.

    Returns:
        The mean, with its interval.
    """
    seen, tail = np.asarray(shares, np.float64), TAIL / among
    mean = float(seen.mean())
    low, high = _lower_bound(seen, tail), 1 - _lower_bound(1 - seen, tail)
    return Estimate(mean, min(low, mean), max(high, mean))


def _lower_bound(shares: Floats, tail: float) -> float:
    """A quantile of the mean under random weights, from the beta distribution with its moments."""
    from scipy.special import betaincinv  # Workers need not wait for SciPy.

    if (top := float(shares.max())) <= 0:
        return 0.0
    scaled = np.append(shares / top, 0)
    mean = scaled.mean()
    size = (len(scaled) + 1) * mean * (1 - mean) / scaled.var() - 1
    return top * float(betaincinv(mean * size, (1 - mean) * size, tail))


def per_seat_score(share: Estimate, seats: int, opposing_seats: int) -> Estimate:
    """A side's share of the wins on a scale where 0.5 is even, however many seats it has.

    It is a / (a + b), where a is the share of one of its seats, and b that of an opposing one.
    """
    return Estimate(*(w / seats / (w / seats + (1 - w) / opposing_seats) for w in share))


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    """The mean of independent estimates. Their intervals' arms add as variances do (MOVER)."""
    values, lows, highs = np.array(estimates).T
    value, count = float(values.mean()), len(estimates)
    below, above = math.hypot(*(values - lows)), math.hypot(*(highs - values))
    return Estimate(value, value - below / count, value + above / count)


def lowest(estimators: Sequence[Callable[[int], Estimate]]) -> Estimate:
    """The lowest of several values, each from a function of `among`, as in `mean_share`.

    The truly lowest is above its own lower bound, and so above the lowest of all. But a minimum
    picks out bad luck, so the upper bound must hold at once for all that could be the lowest.
    """
    estimates = [estimate(1) for estimate in estimators]
    value, low, ceiling = np.min(estimates, axis=0).tolist()
    contenders = sum(each.low <= ceiling for each in estimates)
    return Estimate(value, low, min(estimate(contenders).high for estimate in estimators))


def difference(first: Estimate, second: Estimate, correlated: float = 0) -> Estimate:
    """`first` less `second`, by Newcombe's method."""

    def arm(one: float, other: float) -> float:
        return math.sqrt(max(0, one**2 + other**2 - 2 * correlated * one * other))

    below = arm(first.value - first.low, second.high - second.value)
    above = arm(first.high - first.value, second.value - second.low)
    value = first.value - second.value
    return Estimate(value, value - below, value + above)


def correlation(first: Floats, second: Floats) -> float:
    """That of two agents' shares in the same deals. It is near 0 where few deals vary."""
    one, other = first - first.mean(), second - second.mean()
    return float(one @ other / math.sqrt((one @ one + 0.5) * (other @ other + 0.5)))


def over_seeds(estimates: Sequence[Estimate]) -> Estimate:
    """The mean result of a method, from one estimate for each training seed.

    Student's interval allows for the seeds. All of them played the same deals, so their spread
    cannot show the luck of those, and each arm also takes in that of one seed's own interval.
    """
    from scipy import stats

    values, lows, highs = np.array(estimates).T
    value = float(values.mean())
    arm = float(stats.t.ppf(1 - TAIL, len(values) - 1) * stats.sem(values))
    below, above = (math.hypot(arm, own.mean()) for own in (values - lows, highs - values))
    return Estimate(value, value - below, value + above)
