import itertools

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binom

import pharaoh_gym
from pharaoh_agents.arena import schedule
from pharaoh_agents.arena.contests import play_alone
from pharaoh_agents.arena.outcome import Outcome
from pharaoh_agents.arena.ratings import ratings
from pharaoh_agents.arena.scoring import Scoresheet
from tests.arena import agents
from tests.arena.helpers import FARAON, play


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
    assert np.mean([player.low <= 0.5 <= player.high for player in players]) >= 0.93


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
        for _ in range(40)
        for truth, (_, low, high) in zip(
            elo, ratings(tournament_points(elo, 60, generator), 80), strict=True
        )
    ]
    assert np.mean(covered) >= 0.93


@pytest.mark.parametrize(("deals", "won"), [(10, 0.1), (200, 0.01)])
def test_ratings_cover_the_truth_where_most_deals_are_tied(deals, won):
    truth, covered = 200 * np.log10((1 + won) / (1 - won)), 0
    for wins in range(6):
        points = np.ones((deals, 2, 2))
        points[:wins, 0, 1], points[:wins, 1, 0] = 2, 0
        _, low, high = ratings(points, 300)[0]
        covered += binom.pmf(wins, deals, won) * (low <= truth <= high)
    assert covered >= 0.93


def test_an_agent_alone_gets_its_share_and_the_cut_offs_and_an_error_is_raised():
    share, cut_off = play_alone(FARAON, "heuristic", "random", games=40, seed=3)
    report = play(["heuristic", "random"], games=40, seed=3)
    assert share == (report.players[0].win_rate, report.players[0].low, report.players[0].high)
    assert cut_off == report.cut_offs / 40
    with pytest.raises(pharaoh_gym.PharaohError, match=r"Raises failed\. KeyError"):
        play_alone(FARAON, "random", agents.Raises, games=2)


def test_ratings_stay_finite_and_in_order_when_every_pair_is_a_whitewash():
    points = tournament_points(np.arange(6) * 10**4, 1000, np.random.default_rng(0))
    found = np.array(ratings(points))
    assert np.isfinite(found).all()
    assert (np.diff(found[:, 0]) > 400).all()
    assert (found[:, 2] - found[:, 1] > 100).all()
