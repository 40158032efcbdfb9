"""The rating against a ladder."""

import dataclasses
import itertools
import json

import numpy as np
import pytest
from scipy.special import expit

import pharaoh_gym
from pharaoh_agents import benchmark
from pharaoh_agents.arena.ratings import ELO
from pharaoh_agents.arena.running import RunSettings
from pharaoh_agents.benchmark import Ladder, Rung, ladder
from pharaoh_agents.benchmark.calibration import calibrate
from pharaoh_gym import ArgumentError, FormatError
from tests.arena import agents
from tests.arena.helpers import FARAON
from tests.benchmark.helpers import QUIET, SMALL, results, run

RUNGS = (Rung("random-v1"), *(Rung("heuristic-v1", noise) for noise in (0.85, 0.65, 0.4, 0.15)))


@pytest.fixture(scope="module")
def rated(tmp_path_factory):
    path = tmp_path_factory.mktemp("ladder") / "ratings.json"
    frozen = dataclasses.replace(SMALL, ladder=Ladder(RUNGS, path, deals=40, quick_deals=3))
    calibrate(frozen, 60, RunSettings(**QUIET))
    return frozen


@pytest.mark.parametrize(("truth", "deals"), [(-300, 96), (130, 8), (410, 400), (1000, 96)])
def test_the_interval_covers_the_truth(truth, deals):
    generator, ratings = np.random.default_rng(1), {Rung(str(n)): 150.0 * n for n in range(6)}

    def rating(rungs, deals):
        chances = {ratings[rung]: expit((truth - ratings[rung]) / ELO) for rung in rungs}
        shares = [(r, generator.binomial(2, p, deals) / 2) for r, p in chances.items()]
        return ladder.rating_from(shares)

    found = [rating(ladder.nearest(ratings, rating(ratings, 8).value), deals) for _ in range(200)]
    assert np.mean([low <= truth <= high for _, low, high in found]) >= 0.93


def test_a_rating_is_on_the_elo_scale_and_stays_finite():
    assert ladder.rating_from([(100, [1, 1, 1, 0])]).value == pytest.approx(100 + 400 * np.log10(3))
    value, low, high = ladder.rating_from([(100, [1] * 50)])
    assert 100 + 400 < low < value == high == 100 + ladder.REACH


def test_noise_is_the_share_of_random_decisions():
    view, noisy = FARAON.new_state(1).view(0), Rung("ppo-v1", noise=0.4).agent
    usual, agent = (pharaoh_gym.load_agent(each, FARAON, seed=1) for each in ("ppo-v1", noisy))
    strays = np.mean([agent.act(view) != usual.act(view) for _ in range(2000)])
    assert strays == pytest.approx(0.4 * (1 - 1 / len(view.legal_actions())), abs=0.04)


def test_a_rung_gets_its_own_rating_from_games_near_it(rated):
    ratings = list(rated.ladder.ratings.values())
    assert ratings[0] == 0
    assert ratings == sorted(ratings)
    card = run(RUNGS[3].agent, rated)
    assert card.rating.low - 30 < ratings[3] < card.rating.high + 30  # The ladder has errors too.
    assert RUNGS[3].name in card.rung_ratings
    assert RUNGS[0].name not in card.rung_ratings
    assert len(card.rungs) == 3 * len(rated.tracks)
    for text in (str(card), card.to_markdown(), card.to_latex(), card.to_svg()):
        assert text.index(f"Rating: {card.rating.score:.0f}") < text.index("Worst matchup")
    assert json.loads(card.to_json())["rating"].keys() == {"score", "low", "high"}


def test_a_quick_run_goes_on_to_what_a_full_run_gives(rated, tmp_path):
    run(agents.Batched, rated, tracks="pair", quick=True, folder=tmp_path)
    continued = run(agents.Batched, rated, tracks="pair", folder=tmp_path)
    assert results(continued) == results(run(agents.Batched, rated, tracks="pair"))
    assert benchmark.Scorecard.load(tmp_path / "scorecard.json") == continued


def test_the_worst_matchup_leaves_out_the_agents_own_copies(rated):
    card = run("weighted", rated, tracks="pair")
    against_random, against_itself = card.tables
    assert (against_random.own_copy, against_itself.own_copy) == (False, True)
    assert card.worst.score == against_random.score > against_itself.score
    assert "Its own copies" in str(card)
    assert run("weighted", tracks="pair").worst.score == against_itself.score


def test_ratings_are_compared_aggregated_and_ranked(rated):
    cards = [run(agent, rated, tracks="pair") for agent in ("random", RUNGS[4].agent)]
    weak, strong = (card.rating.score for card in cards)
    (difference,) = benchmark.compare(rated, cards).differences
    assert difference.rating.score == pytest.approx(weak - strong)
    assert difference.rating.high < 0
    assert benchmark.aggregate(rated, cards).rating.score == pytest.approx((weak + strong) / 2)
    level = {"partial": False, "played": cards[0].played}
    page = benchmark.leaderboard(card.model_copy(update=level) for card in cards)
    assert "| 2 | random |" in page
    assert run("random", rated, quick=True, opponents="weighted").rating is None


def test_a_scorecard_from_another_ladder_is_refused(rated):
    card = run("random", rated, quick=True, tracks="pair")
    rungs = [each.model_copy(update={"rating": each.rating + 1}) for each in card.rungs]
    cards = [card, card.model_copy(update={"rungs": rungs})]
    with pytest.raises(ArgumentError, match="another ladder"):
        benchmark.compare(rated, cards)
    with pytest.raises(ArgumentError, match="another ladder"):
        benchmark.leaderboard(cards)


def test_a_rung_without_a_rating_is_named(rated):
    longer = dataclasses.replace(rated.ladder, rungs=(*RUNGS, Rung("weighted-v1")))
    with pytest.raises(FormatError, match="no rating for weighted-v1"):
        run("random", dataclasses.replace(rated, ladder=longer))


def test_a_rating_alone_is_the_scorecards(rated):
    alone = benchmark.rate(rated, "weighted", tracks=["pair"], quick=True, workers=1)
    assert alone == run("weighted", rated, tracks="pair", quick=True).rating
    with pytest.raises(ArgumentError, match="no ladder"):
        benchmark.rate("faraon-v1", "weighted")


@pytest.mark.parametrize("game", ["catan", "cheops", "faraon"])
def test_a_ladder_rises_from_0_with_no_large_gap(game):
    ratings = list(benchmark.find(game).ladder.ratings.values())
    assert ratings[0] == 0
    assert all(0 < upper - lower < 250 for lower, upper in itertools.pairwise(ratings))
