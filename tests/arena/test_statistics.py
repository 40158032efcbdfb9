import itertools

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binomtest

import pharaoh_gym
from pharaoh_agents.arena import schedule, statistics
from pharaoh_agents.arena.outcome import Outcome
from pharaoh_agents.arena.scoring import Scoresheet
from tests.arena.helpers import play


def coverage(draw_shares, truth, trials=3000):
    generator = np.random.default_rng(1)
    estimates = (statistics.mean_share(draw_shares(generator)) for _ in range(trials))
    return np.mean([low <= truth <= high for _, low, high in estimates])


@pytest.mark.parametrize(
    ("deals", "seats", "rate"),
    [(500, 4, 0.25), (100, 4, 0.4), (1000, 2, 0.5), (1000, 2, 0.97), (25, 4, 0.25), (50, 2, 0.9)],
)
def test_intervals_cover_the_truth_95_times_in_100(deals, seats, rate):
    covered = coverage(lambda generator: generator.binomial(seats, rate, deals) / seats, rate)
    assert 0.935 < covered < 0.98


def test_intervals_hold_when_the_games_of_a_deal_all_go_one_way():
    assert 0.935 < coverage(lambda generator: generator.binomial(1, 0.3, 200), 0.3) < 0.965


def test_intervals_gain_when_the_deal_mostly_decides_the_winning_seat():
    def draw_shares(generator):
        return generator.choice([0, 0.5, 1], 1000, p=[0.02, 0.9, 0.08])

    assert 0.935 < coverage(draw_shares, 0.53) < 0.965
    _, low, high = statistics.mean_share(draw_shares(np.random.default_rng(0)))
    assert high - low < 0.025  # 2,000 unpaired games would give 0.044.


@pytest.mark.parametrize("wins", [0, 3, 20])
def test_deals_that_are_won_or_lost_whole_get_wilsons_interval(wins):
    expected = binomtest(wins, 20).proportion_ci(method="wilson")
    estimate = statistics.mean_share(np.arange(20) < wins)
    assert estimate == pytest.approx((wins / 20, *expected), abs=1e-6)


def test_identical_agents_come_out_level():
    report = play(["random"] * 4, pharaoh_gym.load("faraon", players=4, stones=2), games=2000)
    fair = (1 - report.cut_offs / report.games) / 4
    assert fair > 0.2
    for player in report.players:
        assert player.win_rate == pytest.approx(fair, abs=0.03)
        assert player.high - player.low < 0.045


def test_the_intervals_of_real_matches_cover_the_truth():
    game = pharaoh_gym.load("faraon", stones=2, max_plies=10**6)  # Never cut off: the truth is 1/2.
    players = [play(["random"] * 2, game, games=60, seed=seed).players[0] for seed in range(200)]
    assert 0.91 <= np.mean([player.low <= 0.5 <= player.high for player in players]) <= 0.99


def test_a_shared_win_is_split_and_a_tie_of_all_is_a_draw():
    seats = dict.fromkeys(["scores", "decisions", "nanoseconds"], [0, 0, 0])  # noqa: RUF024
    outcomes = [
        Outcome(number=0, ending=ending, winners=winners, length=1, digest=0, **seats)
        for ending, winners in [("target", [0, 1]), ("target", [0, 1, 2]), ("cut-off", [])]
    ]
    sheet = Scoresheet(schedule.match_fixtures(3, 3), outcomes)
    figures = [sheet.figures(entrant) for entrant in range(3)]
    assert [each["wins"] for each in figures] == pytest.approx([5 / 6, 5 / 6, 1 / 3])
    assert [each["losses"] for each in figures] == [0, 0, 1]
    assert (sheet.totals()["draws"], sheet.totals()["cut_offs"]) == (1, 1)


def test_a_circle_is_given_in_the_order_of_who_beats_whom():
    fixtures = schedule.tournament_fixtures(4, 2, 40)
    beats = {(1, 3), (3, 2), (2, 1), (0, 1), (0, 2), (0, 3)}
    rest = dict.fromkeys(["scores", "decisions", "nanoseconds"], [0, 0])  # noqa: RUF024
    outcomes = [
        Outcome(
            number=0,
            ending="throne",
            winners=[int(seating not in beats)],
            length=1,
            digest=0,
            **rest,
        )
        for _, _, seating in fixtures
    ]
    assert Scoresheet(fixtures, outcomes).circle() in ([1, 3, 2], [3, 2, 1], [2, 1, 3])


def tournament_points(elo, deals, generator):
    points = np.zeros((deals, len(elo), len(elo)))
    for i, j in itertools.combinations(range(len(elo)), 2):
        points[:, i, j] = generator.binomial(2, expit((elo[i] - elo[j]) * np.log(10) / 400), deals)
        points[:, j, i] = 2 - points[:, i, j]
    return points


def test_ratings_cover_the_truth_95_times_in_100():
    elo, generator = [-150, -20, 30, 140], np.random.default_rng(1)
    covered = [
        low <= truth <= high
        for _ in range(60)
        for truth, (_, low, high) in zip(
            elo, statistics.ratings(tournament_points(elo, 60, generator), 150), strict=True
        )
    ]
    assert 0.9 < np.mean(covered) < 0.985


def test_ratings_stay_finite_and_in_order_when_every_pair_is_a_whitewash():
    points = tournament_points(np.arange(6) * 10**4, 1000, np.random.default_rng(0))
    ratings = np.array(statistics.ratings(points))
    assert np.isfinite(ratings).all()
    assert (np.diff(ratings[:, 0]) > 400).all()
    assert (ratings[:, 2] - ratings[:, 1] > 100).all()
