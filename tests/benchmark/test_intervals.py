"""The benchmark's intervals cover the truth, in seeded simulations."""

import numpy as np
import pytest

from pharaoh_agents.benchmark.statistics import Sample
from pharaoh_agents.results import estimates
from pharaoh_agents.results.estimates import Estimate, per_seat_score

TRIALS = 200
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


def coverage(found, truth):
    return np.mean([low <= truth <= high for _, low, high in found])


def worst_of(drawn):
    return estimates.lowest([sample.score for sample in drawn])


def mean_of(drawn):
    return estimates.mean_of([sample.score() for sample in drawn])


def test_the_score_puts_all_seatings_on_one_scale():
    def score(share, seats):
        return per_seat_score(Estimate(share, share, share), seats, 4 - seats).value

    assert [score(seats / 4, seats) for seats in (1, 2, 3)] == pytest.approx([0.5] * 3)
    assert (score(0.57, 1), score(0.14, 3)) == pytest.approx((0.80, 0.05), abs=0.005)


@pytest.mark.parametrize(("games", "most"), [(144, 0.999), (12, 1)])
@pytest.mark.parametrize("truth", TRUTHS)
def test_each_table_the_worst_and_the_mean_are_covered(truth, games, most):
    scores, generator = TRUTHS[truth], np.random.default_rng(1)
    runs = [samples(scores, games, generator) for _ in range(TRIALS)]
    tables = [coverage((run[i].score() for run in runs), scores[i]) for i in range(TABLES)]
    worst = coverage(map(worst_of, runs), scores.min())
    mean = coverage(map(mean_of, runs), scores.mean())
    assert 0.94 <= np.mean(tables) <= most
    assert min(mean, worst) >= 0.93


def test_the_worst_tables_own_interval_would_mislead():
    generator = np.random.default_rng(1)
    runs = (samples(TRUTHS["even"], 144, generator) for _ in range(TRIALS))
    assert coverage((min(sample.score() for sample in run) for run in runs), 0.5) < 0.93


@pytest.mark.parametrize(("games", "most", "narrowing"), [(144, 0.999, 0.9), (12, 1, 1)])
def test_paired_differences_are_covered_and_narrower_than_unpaired_ones(games, most, narrowing):
    generator, scores = np.random.default_rng(2), TRUTHS["spread"]
    tables, means, worsts, unpaired = [], [], [], []
    for _ in range(TRIALS):
        luck = generator.random((TABLES, games))
        first, second = (samples(each, games, generator, luck) for each in (scores, scores - 0.1))
        tables += (paired := list(map(Sample.less, first, second)))
        means.append(estimates.mean_of(paired))
        unpaired.append(estimates.difference(mean_of(first), mean_of(second)))
        worsts.append(estimates.difference(worst_of(first), worst_of(second)))
    assert 0.93 <= coverage(tables, 0.1) <= most
    assert coverage(means, 0.1) >= 0.93
    assert coverage(worsts, 0.1) >= 0.95
    assert np.ptp(means, axis=1).mean() < narrowing * np.ptp(unpaired, axis=1).mean()


@pytest.mark.parametrize("truth", ["even", "one hole"])
def test_a_methods_scores_are_covered_over_its_seeds(truth):
    generator, scores = np.random.default_rng(3), TRUTHS[truth][:6]
    means, worsts = [], []
    for _ in range(TRIALS):
        seeds = [samples(scores + generator.normal(0, 0.03), 144, generator) for _ in range(4)]
        means.append(estimates.over_seeds(list(map(mean_of, seeds))))
        worsts.append(estimates.over_seeds(list(map(worst_of, seeds))))
    assert coverage(means, scores.mean()) >= 0.93
    assert coverage(worsts, scores.min()) >= 0.93


@pytest.mark.parametrize("lost", [0.005, 0.015, 0.03])
def test_summaries_and_differences_are_covered_where_most_deals_are_tied(lost):
    generator, truth = np.random.default_rng(4), (1 - lost) / 2
    perfect = Sample(np.full(200, 0.5), 1, 1)
    runs = [
        [Sample(0.5 * (generator.random(200) > lost), 1, 1) for _ in range(4)]
        for _ in range(TRIALS)
    ]
    assert coverage(map(mean_of, runs), truth) >= 0.93
    assert coverage(map(worst_of, runs), truth) >= 0.93
    assert coverage((run[0].less(perfect) for run in runs), truth - 0.5) >= 0.93
    # Two agents that lose the same deals, and the first a few more.
    shared = (0.5 * (generator.random(200) > 0.3) for _ in runs)
    pairs = [(each * 2 * run[0].shares, each) for each, run in zip(shared, runs, strict=True)]
    differences = (Sample(one, 1, 1).less(Sample(other, 1, 1)) for one, other in pairs)
    assert coverage(differences, -0.35 * lost) >= 0.93


def test_seeds_that_all_play_alike_are_covered():
    generator, scores = np.random.default_rng(5), TRUTHS["spread"][:3]
    means = [mean_of(samples(scores, 144, generator)) for _ in range(TRIALS)]
    assert coverage((estimates.over_seeds([each] * 3) for each in means), scores.mean()) >= 0.93
