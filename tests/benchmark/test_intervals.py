"""The benchmark's intervals cover the truth, in seeded simulations."""

import numpy as np
import pytest

from pharaoh_agents.arena.statistics import Estimate, per_seat_score
from pharaoh_agents.benchmark import statistics
from pharaoh_agents.benchmark.statistics import Sample

TRIALS = 400
TABLES = 12
TRUTHS = {
    "even": np.full(TABLES, 0.5),
    "spread": np.linspace(0.3, 0.85, TABLES),
    "one hole": np.r_[0.15, np.full(TABLES - 1, 0.65)],
    "three holes": np.r_[0.3, 0.3, 0.33, np.full(TABLES - 3, 0.7)],
}


def samples(scores, games, generator, luck=None):
    """Tables of 1, 2 and 3 seats out of 4 in turn. Agents with the same `luck` are correlated."""
    drawn = []
    for index, score in enumerate(scores):
        seats = index % 3 + 1
        share = seats * score / (seats * score + (4 - seats) * (1 - score))
        draws = generator.random(games)
        if luck is not None:
            draws = np.where(generator.random(games) < 0.7, luck[index], draws)
        shares = (draws < share).reshape(-1, 2 if seats == 2 else 4).mean(axis=1)
        drawn.append(Sample(shares, seats, 4 - seats))
    return drawn


def coverage(estimates, truth):
    return np.mean([low <= truth <= high for _, low, high in estimates])


def mean_of(drawn):
    return statistics.mean([sample.score() for sample in drawn])


def test_the_score_puts_all_seatings_on_one_scale():
    def score(share, seats):
        return per_seat_score(Estimate(share, share, share), seats, 4 - seats).value

    assert [score(seats / 4, seats) for seats in (1, 2, 3)] == pytest.approx([0.5] * 3)
    assert (score(0.57, 1), score(0.14, 3)) == pytest.approx((0.80, 0.05), abs=0.005)


@pytest.mark.parametrize(("games", "most"), [(144, 0.98), (12, 1)])
@pytest.mark.parametrize("truth", TRUTHS)
def test_each_table_the_worst_and_the_mean_are_covered(truth, games, most):
    scores, generator = TRUTHS[truth], np.random.default_rng(1)
    runs = [samples(scores, games, generator) for _ in range(TRIALS)]
    tables = [coverage((run[i].score() for run in runs), scores[i]) for i in range(TABLES)]
    worst = coverage(map(statistics.worst, runs), scores.min())
    mean = coverage(map(mean_of, runs), scores.mean())
    assert 0.94 <= np.mean(tables) <= most
    assert 0.925 <= mean <= most
    # A minimum's interval is exact only where one table is clearly the worst. Else it is too wide.
    assert 0.925 <= worst <= (most if truth == "one hole" else 1)


def test_the_worst_tables_own_interval_would_mislead():
    generator = np.random.default_rng(1)
    runs = (samples(TRUTHS["even"], 144, generator) for _ in range(TRIALS))
    assert coverage((min(sample.score() for sample in run) for run in runs), 0.5) < 0.85


@pytest.mark.parametrize(("games", "most", "narrowing"), [(144, 0.98, 0.85), (12, 1, 1)])
def test_paired_differences_are_covered_and_narrower_than_unpaired_ones(games, most, narrowing):
    generator, scores = np.random.default_rng(2), TRUTHS["spread"]
    tables, means, worsts, unpaired = [], [], [], []
    for _ in range(TRIALS):
        luck = generator.random((TABLES, games))
        first, second = (samples(each, games, generator, luck) for each in (scores, scores - 0.1))
        tables += (paired := list(map(statistics.paired_difference, first, second)))
        means.append(statistics.mean(paired))
        unpaired.append(statistics.difference(mean_of(first), mean_of(second)))
        worsts.append(statistics.difference(statistics.worst(first), statistics.worst(second)))
    assert 0.925 <= coverage(tables, 0.1) <= most
    assert 0.925 <= coverage(means, 0.1) <= most
    assert coverage(worsts, 0.1) >= 0.95
    assert np.ptp(means, axis=1).mean() < narrowing * np.ptp(unpaired, axis=1).mean()


@pytest.mark.parametrize("truth", ["even", "one hole"])
def test_a_methods_scores_are_covered_over_its_seeds(truth):
    generator, scores = np.random.default_rng(3), TRUTHS[truth][:6]
    means, worsts = [], []
    for _ in range(TRIALS):
        seeds = [samples(scores + generator.normal(0, 0.03), 144, generator) for _ in range(4)]
        means.append(statistics.over_seeds(list(map(mean_of, seeds))))
        worsts.append(statistics.over_seeds(list(map(statistics.worst, seeds)), are_minima=True))
    assert 0.925 <= coverage(means, scores.mean()) <= 0.975
    assert coverage(worsts, scores.min()) >= 0.925
