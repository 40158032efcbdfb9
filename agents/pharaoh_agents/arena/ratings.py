"""Bradley-Terry ratings on the Elo scale."""

import math

import numpy as np

from pharaoh_agents.results.estimates import TAIL, Estimate, Floats

ELO = 400 / math.log(10)
"""The rating that one unit of log-odds is worth."""
_PRIOR_WINS = 0.5
_RESAMPLES = 600


def ratings(points: Floats, resamples: int = _RESAMPLES) -> list[Estimate]:
    """Ratings with a mean of 0. `points[deal, i, j]` is what `i` scored against `j`.

    The intervals come from a Bayesian bootstrap of the deals. It is done with one more drawn game
    for each pair, and again with one more deal won by each, which matters where most are tied.
    """
    deals, entrants, _ = points.shape
    generator, best = np.random.default_rng(0), fit(points.sum(axis=0))

    def resampled(wins: float, games: float) -> Floats:
        seen = np.tensordot(generator.exponential(size=deals), points, 1)
        return fit(seen, games * generator.gamma(wins, size=(entrants, entrants)))

    ends = [
        np.quantile([resampled(*prior) for _ in range(resamples)], [TAIL, 1 - TAIL], axis=0)
        for prior in ((_PRIOR_WINS, 1), (1, points[0, 0, 1] + points[0, 1, 0]))
    ]
    bounds = np.vstack([best, *ends])
    columns = best, bounds.min(axis=0), bounds.max(axis=0)
    return [Estimate(*row) for row in np.column_stack(columns).tolist()]


def fit(points: Floats, prior: Floats | float = _PRIOR_WINS) -> Floats:
    """The likeliest ratings for `points[i, j]`. The wins in `prior` keep them finite."""
    import choix  # It brings in SciPy, which workers and matches need not wait for.

    points = points + prior
    np.fill_diagonal(points, 0)
    strengths = choix.ilsr_pairwise_dense(points, max_iter=10_000, tol=1e-5)
    return ELO * (strengths - strengths.mean())
