"""The interval of a mean covers the truth at least 93 times in 100, however the deals vary."""

import functools
import itertools

import numpy as np
import pytest
from scipy.stats import binomtest

from pharaoh_agents.results import mean_share


def coverage(values, chances, deals, trials=1000):
    estimate = functools.cache(lambda counts: mean_share(np.repeat(values, counts)))
    truth, generator = np.dot(values, chances), np.random.default_rng(1)
    found = (estimate(tuple(counts)) for counts in generator.multinomial(deals, chances, trials))
    return np.mean([low <= truth <= high for _, low, high in found])


@pytest.mark.parametrize("deals", [3, 20, 200])
def test_tied_deals_are_covered(deals):
    for lost, won in itertools.combinations([0, 0.005, 0.015, 0.03, 0.1, 0.45], 2):
        assert coverage([0, 0.5, 1], [lost, 1 - lost - won, won], deals) >= 0.93


@pytest.mark.parametrize(
    "chances", [[0.32, 0.42, 0.21, 0.05, 0], [0.7, 0, 0, 0, 0.3], [0.02, 0.03, 0.05, 0.2, 0.7]]
)
def test_many_deals_give_an_interval_that_is_no_wider_than_it_need_be(chances):
    assert 0.93 <= coverage(np.linspace(0, 1, 5), chances, 500) <= 0.975


def test_the_interval_gains_when_the_deal_mostly_decides_the_winning_seat():
    _, low, high = mean_share(np.repeat([0, 0.5, 1], [20, 900, 80]))
    assert high - low < 0.025  # 2,000 unpaired games would give 0.044.


@pytest.mark.parametrize("wins", [0, 3, 20])
def test_deals_that_are_won_or_lost_whole_get_the_exact_binomial_interval(wins):
    expected = binomtest(wins, 20).proportion_ci(method="exact")
    assert mean_share(np.arange(20) < wins) == pytest.approx((wins / 20, *expected), abs=1e-6)
