"""A stored scorecard is never lost, and never stands for what it is not."""

import dataclasses

import pytest

from pharaoh_agents import benchmark
from pharaoh_agents.benchmark import Scorecard, Track
from pharaoh_gym import ArgumentError
from tests.benchmark.helpers import QUIET, SMALL, run


@pytest.fixture(scope="module")
def cards():
    return [run(agent, tracks="pair") for agent in ("weighted", "random")]


def test_another_agent_or_benchmark_does_not_get_the_folder(tmp_path):
    card = run("weighted", quick=True, tracks="pair", folder=tmp_path)
    for agent, frozen in ("random", SMALL), ("weighted", dataclasses.replace(SMALL, name="b-v1")):
        with pytest.raises(ArgumentError, match="holds the scorecard of weighted in small-v1"):
            run(agent, frozen, quick=True, tracks="default", folder=tmp_path)
    assert Scorecard.load(tmp_path / "scorecard.json") == card


@pytest.mark.parametrize("narrower", [{"quick": True}, {"opponents": "random"}, {"exploit": None}])
def test_a_run_that_measured_less_is_saved_beside_the_earlier_one(narrower, tmp_path):
    options = {"tracks": "pair", "exploit": lambda *_, **__: "random", "folder": tmp_path}
    card = run("weighted", **options)
    with pytest.warns(UserWarning, match="see scorecard-2.json"):
        later = run("weighted", **options | narrower)
    assert Scorecard.load(tmp_path / "scorecard.json") == card
    assert Scorecard.load(tmp_path / "scorecard-2.json") == later


def test_a_comparison_does_not_replace_that_of_other_agents(cards, tmp_path):
    first = benchmark.compare(SMALL, cards, folder=tmp_path)
    with pytest.warns(UserWarning, match="see comparison-2.json"):
        benchmark.compare(SMALL, cards[::-1], folder=tmp_path)
    assert (tmp_path / "comparison.json").read_text() == first.to_json()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"quick": True}, "is not a quick one"),
        ({"tracks": "default"}, "other tracks or opponents"),
        ({"tracks": "pair", "opponents": "random"}, "other tracks or opponents"),
        ({"exploit": print}, "no challenger of 2,000,000 steps"),
        ({"records": True, "folder": "unused"}, "no records"),
    ],
)
def test_an_option_that_stored_scorecards_do_not_meet_is_refused(cards, options, message):
    assert benchmark.compare(SMALL, cards, tracks="pair", **QUIET).scorecards == cards
    with pytest.raises(ArgumentError, match=message):
        benchmark.compare(SMALL, cards, **options)


def test_other_rules_are_never_taken_for_the_same(tmp_path):
    def under(**options):
        track = Track("a", {"players": 2, "max_turns": 2} | options, SMALL.tracks[1].opponents[:1])
        return dataclasses.replace(SMALL, game="cheops", tracks=[track])

    usual, changed = under(), under(points={"blessing": 1})
    run("random", usual, quick=True, folder=tmp_path)
    with pytest.raises(ArgumentError, match="it has points None"):
        run("random", changed, quick=True, folder=tmp_path)
    cards = [run("random", frozen, quick=True) for frozen in (usual, changed)]
    assert cards[1].options["a"]["points"] == {"blessing": 1}
    with pytest.raises(ArgumentError, match="other rules"):
        benchmark.compare(usual, cards)
    with pytest.raises(ArgumentError, match="other rules"):
        benchmark.leaderboard(cards)


def test_random_moves_in_an_agents_place_are_marked_in_every_form(cards):
    marked = cards[0].model_copy(update={"fallbacks": 37, "decisions": 412})
    pair = [marked, cards[1]]
    for result in (marked, benchmark.compare(SMALL, pair), benchmark.aggregate(SMALL, pair)):
        for text in (str(result), result.to_markdown(), result.to_latex(), result.to_svg()):
            assert "37 of the 412 decisions of weighted were random" in text
        assert result.to_rows()[0]["fallbacks"] == 37
    assert "37 of the 412 decisions" in benchmark.leaderboard(pair)
    released = marked.to_dict() | {"counters": {"illegal_replies": 9, "failures": 3}}
    del released["fallbacks"]
    assert Scorecard.from_fields(released).fallbacks == 3
