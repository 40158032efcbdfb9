import dataclasses
from collections import Counter

import numpy as np
import pytest

import pharaoh_gym
from pharaoh_agents import benchmark
from pharaoh_agents.benchmark import Track
from pharaoh_agents.faraon.labelled import blunder_report
from pharaoh_gym import AgentUnavailableError, ArgumentError
from tests.arena import agents
from tests.arena.helpers import records_in
from tests.benchmark.fingerprints import NAMES
from tests.benchmark.helpers import QUIET, RANDOM, SMALL, WEIGHTED, results, run


class ForFour(agents.First):
    def __init__(self, game):
        self.seats = np.zeros(game.num_players)

    def act(self, view):
        self.seats + np.zeros(4)
        return super().act(view)


@pytest.mark.parametrize("newest", ["catan-v1", "cheops-v2", "faraon-v2"])
def test_a_games_name_means_its_newest_benchmark(newest):
    assert benchmark.find(newest.partition("-")[0]) is benchmark.find(newest)


@pytest.mark.parametrize("name", NAMES)
def test_every_deal_of_every_table_gives_the_agent_each_seat_equally(name):
    frozen = benchmark.find(name)
    assert len({table.name for table in frozen.tables()}) == len(frozen.tables())
    for table in frozen.tables():
        for games in (frozen.games, frozen.quick_games):
            fixtures = table.fixtures(games)
            assert len(fixtures) == games
            seats = Counter(
                (f.deal, s) for f in fixtures for s, e in enumerate(f.seating) if e == 0
            )
            assert len(set(seats.values())) == 1
            assert len(seats) == fixtures.deals * (table.seats + len(table.opponents))
            assert {fixture.seating.count(0) for fixture in fixtures} == {table.seats}


@pytest.mark.parametrize(("unwon", "score"), [("lost", 0), ("split", 0.5)])
def test_a_game_that_nobody_wins_counts_as_the_benchmark_says(unwon, score):
    track = dataclasses.replace(SMALL.tracks[0], options={"players": 4, "max_plies": 1})
    card = run("weighted", dataclasses.replace(SMALL, tracks=(track,), unwon=unwon))
    assert [table.score for table in card.tables] == pytest.approx([score] * len(card.tables))
    assert f"count as {unwon}" in " ".join(str(card).split())


def test_the_scores_agree_with_a_recount_of_the_records(tmp_path):
    card = run("weighted", name="mine", folder=tmp_path, records=True)
    for table, result in zip(SMALL.tables(), card.tables, strict=True):
        records = records_in(tmp_path / "tables" / table.name)
        winners = [r.notes["players"][w] for r in records for w in r.final_state().winners]
        won = winners.count("mine")
        ours, theirs = won / result.seats, (24 - won) / len(result.opponents)
        assert (result.games, result.unfinished) == (len(records), 24 - len(winners))
        assert result.win_rate == pytest.approx(won / 24)
        assert result.score == pytest.approx(ours / (ours + theirs))
    scores = [table.score for table in card.tables]
    assert (card.worst.score, card.mean.score) == pytest.approx((min(scores), np.mean(scores)))
    assert card.held_out is None  # The held-out opponent is the agent itself.
    assert results(benchmark.Scorecard.load(tmp_path / "scorecard.json")) == results(card)


@pytest.mark.parametrize(
    ("name", "agent", "quick", "tables"),
    [
        ("cheops-v1", "heuristic-v1", True, 12),
        ("faraon-v1", "heuristic-v1", False, 2),
        ("faraon-v1", "search-v1:nodes=1000", True, 1),
    ],
)
def test_an_agent_against_itself_is_even_at_every_table(name, agent, quick, tables):
    card = run(agent, name, quick=quick, opponents=[agent], blunders=False)
    assert [table.score for table in card.tables] == pytest.approx([0.5] * tables)


def test_faraons_scorecard_has_the_blunder_rates_by_source_and_depth():
    card = run("heuristic-v1", "faraon-v1", quick=True, opponents=["weighted"])
    expected = blunder_report("heuristic-v1", count=400)
    assert card.blunders["all positions"].rate == expected.overall.rate > 0
    assert card.blunders["from strong play"].count == 200
    assert card.blunders["refuted in 1-2 plies"].rate == 0
    assert card.blunders["refuted in 5-8 plies"].rate == expected.by_depth["5-8"].rate > 0


def test_the_first_network_is_far_below_even_where_three_of_it_meet_one_heuristic():
    card = run("ppo-v1", "cheops-v1", tracks=["default"], opponents=["heuristic-v1"])
    alone, _, against_one = card.tables
    assert alone.low > 0.65
    assert card.worst.score == against_one.score < card.worst.high < 0.15
    assert "three against one heuristic-v1" in str(card)


def test_a_game_that_nobody_wins_counts_as_lost():
    track = Track("default", {"players": 2, "max_plies": 4}, [RANDOM])
    (table,) = run("heuristic", dataclasses.replace(SMALL, tracks=[track])).tables
    assert (table.score, table.unfinished) == (0, 24)


@pytest.mark.filterwarnings("ignore:.*see scorecard-2.json")
def test_a_selection_and_a_quick_run_are_parts_of_the_full_run_and_say_so(tmp_path):
    whole = run(agents.Seeded)
    part = run(agents.Seeded, tracks="pair", opponents=["weighted"], folder=tmp_path)
    quick = run(agents.Seeded, quick=True, folder=tmp_path)
    assert part.tables == whole.tables[-1:]
    for few, many in zip(quick.tables, whole.tables, strict=True):
        assert few.shares == many.shares[: len(few.shares)]
    assert results(run(agents.Seeded, folder=tmp_path, workers=2)) == results(whole)
    for form in (str, *(getattr(type(whole), f"to_{x}") for x in ("markdown", "latex", "svg"))):
        said = [("QUICK" in form(card), "SELECTED" in form(card)) for card in (whole, part, quick)]
        assert said == [(False, False), (False, True), (True, False)]


@pytest.mark.parametrize(
    ("agent", "reason"),
    [
        (ForFour, "ValueError (test_running.py, line"),
        (
            pharaoh_gym.load_agent("random", pharaoh_gym.load("faraon", players=4, stones=3)),
            "This agent was made for",
        ),
    ],
)
def test_a_track_that_the_agent_cannot_play_has_a_reason_and_no_overall_score(agent, reason):
    card = run(agent, quick=True)
    assert card.worst is card.mean is None
    assert (card.played.tables, list(card.tracks)) == (7, ["default"])
    assert all(reason in table.not_played and table.score is None for table in card.tables[7:])
    assert "No overall score: 2 of 9 matchups not played" in str(card)
    assert "not played" in card.to_svg()
    assert run(agent, tracks=["pair"]).played is None


def test_forfeits_are_losses_and_the_scorecard_gives_a_reason():
    card = run(type("Illegal", (), {"act": lambda self, view: "pass"}), quick=True, tracks="pair")
    assert [(table.score, table.forfeits) for table in card.tables] == [(0, 4)] * 2
    assert "It forfeited 8 games. The first: IllegalMoveError" in str(card)


def test_an_unavailable_agent_stops_the_run():
    class Away:
        def act(self, view):
            raise AgentUnavailableError("No answer.")

    with pytest.raises(AgentUnavailableError):
        run(Away)


def test_a_changed_agent_does_not_inherit_a_folder(tmp_path):
    run("heuristic:patience=1", name="mine", quick=True, tracks="pair", folder=tmp_path)
    with pytest.raises(ArgumentError, match="of agent 1 have changed"):
        run("heuristic:patience=2", name="mine", quick=True, tracks="pair", folder=tmp_path)


def test_a_comparison_pairs_the_agents_and_takes_stored_scorecards(tmp_path):
    found = benchmark.compare(SMALL, ["weighted", "random"], folder=tmp_path, **QUIET)
    (difference,), (first, second) = found.differences, found.scorecards
    assert results(second) == results(run("random"))
    assert difference.mean.score == pytest.approx(first.mean.score - second.mean.score)
    assert difference.worst.score == pytest.approx(first.worst.score - second.worst.score)
    assert difference.mean.low > 0
    stored = [first, tmp_path / "agent-2" / "scorecard.json"]
    assert benchmark.compare(SMALL, stored) == found
    assert (tmp_path / "comparison.svg").read_text("utf-8") == found.to_svg()
    with pytest.raises(ArgumentError, match="weighted is not a quick one"):
        benchmark.compare(SMALL, [first, "random"], quick=True)
    with pytest.raises(ArgumentError, match="other tracks or opponents"):
        benchmark.compare(SMALL, [first, "random"], tracks=["pair"])


def test_a_comparison_hides_no_track_that_one_agent_cannot_play():
    (difference,) = benchmark.compare(SMALL, ["random", ForFour], quick=True, **QUIET).differences
    assert difference.mean is None
    assert difference.tables[-1].not_played.startswith("ForFour: ")


def test_training_seeds_get_students_interval():
    from scipy import stats

    seeds = ["random", agents.Seeded, agents.GlobalChance]
    found = benchmark.aggregate(SMALL, seeds, tracks=["pair"], **QUIET)
    means = [card.mean.score for card in found.scorecards]
    expected = stats.ttest_1samp(means, 0).confidence_interval()
    assert found.mean.score == pytest.approx(np.mean(means))
    assert found.mean.low <= max(expected.low, 0) < min(expected.high, 1) <= found.mean.high
    assert "3 training seeds" in str(found)


@pytest.mark.parametrize(
    ("frozen", "agent", "options", "message"),
    [
        ("cheop", "random", {}, "Did you mean 'cheops'"),
        ("cheops-v9", "random", {}, "Unknown benchmark"),
        (SMALL, "randon", {}, "Did you mean 'random'"),
        (SMALL, "randon", {"tracks": ["pair"]}, "Did you mean 'random'"),
        (SMALL, agents.Raises, {}, "fails at its first move. KeyError"),
        (SMALL, "random", {"tracks": ["pairs"]}, "Did you mean 'pair'"),
        (SMALL, "random", {"opponents": ["weigted"]}, "Did you mean 'weighted'"),
        (SMALL, "random", {"tracks": ["pair"], "opponents": ["mixed"]}, "none of those"),
        (SMALL, "random", {"games": 5}, "Unknown benchmark option 'games'"),
        (SMALL, "random", {"exploit": True}, "should be callable"),
        (SMALL, "random", {"exploit_steps": 0}, "cannot be 0"),
    ],
)
def test_a_mistake_is_named_before_any_game(frozen, agent, options, message, tmp_path):
    with pytest.raises(ArgumentError, match=message):
        run(agent, frozen, folder=tmp_path, **options)
    assert not list(tmp_path.iterdir())


def test_a_mistake_in_the_last_agent_is_named_before_the_first_one_plays(tmp_path):
    with pytest.raises(ArgumentError, match="Did you mean"):
        benchmark.compare(SMALL, [WEIGHTED.spec, "randon"], folder=tmp_path)
    assert not list(tmp_path.iterdir())
