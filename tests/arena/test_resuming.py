import functools
import json
import shutil
from pathlib import Path

import pytest

import pharaoh_gym
from pharaoh_agents import arena
from pharaoh_gym import AgentUnavailableError, ArgumentError, FormatError
from tests.arena import agents
from tests.arena.helpers import play, results

SAMPLE = Path(__file__).parents[1] / "samples" / "arena-journal-v1.jsonl"
RANDOM = ["random", "random"]


def test_an_interrupted_match_plays_only_the_games_that_are_left(tmp_path):
    started, interrupt_at = [], [8]

    class Interrupted(agents.Seeded):
        is_new, fingerprint = True, "whenever it is interrupted"

        def act(self, view):
            if self.is_new:
                self.is_new = False
                started.append(view)
                if len(started) in interrupt_at:
                    raise KeyboardInterrupt
            return super().act(view)

    with pytest.raises(KeyboardInterrupt):
        play([Interrupted, "random"], folder=tmp_path)
    started.clear()
    interrupt_at.clear()
    resumed = play([Interrupted, "random"], folder=tmp_path)
    assert len(started) == 20 - 7
    assert results(resumed) == results(play([Interrupted, "random"]))


@pytest.mark.parametrize("entrant", ["random", agents.Batched, agents.Raises])
def test_a_journal_cut_anywhere_resumes_to_the_same_report(entrant, tmp_path):
    whole = results(play([entrant, "random"], folder=tmp_path))
    path = tmp_path / "games.jsonl"
    data = path.read_bytes()
    for size in (data.index(b"\n") + 1, len(data) // 2, len(data) - 1, len(data)):
        path.write_bytes(data[:size])
        assert results(play([entrant, "random"], folder=tmp_path)) == whole
        assert path.read_bytes().count(b"\n") == 21


@pytest.mark.parametrize("entrant", ["random", agents.Batched])
def test_a_match_with_more_or_fewer_games_gives_what_a_fresh_one_would(entrant, tmp_path):
    for games in (6, 20, 4):
        continued = play([entrant, "random"], games=games, folder=tmp_path)
        assert results(continued) == results(play([entrant, "random"], games=games))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 1}, "it has seed 0, and this one 1"),
        ({"game": pharaoh_gym.load("faraon")}, "it has stones 3, and this one 7"),
        ({"entrants": ["random", agents.First]}, "it has entrants"),
        ({"records": True}, "it has records False"),
    ],
)
def test_another_contests_folder_is_refused_and_left_alone(change, message, tmp_path):
    play(RANDOM, folder=tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(ArgumentError, match=message):
        play(**{"entrants": RANDOM} | change, folder=tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_edited_agent_does_not_inherit_the_old_ones_games(tmp_path):
    source = tmp_path / "edited.py"
    source.write_text("class A:\n    def act(self, view): return view.legal_actions()[0]\n")
    play([f"{source}:A", "random"], games=2, folder=tmp_path / "run")
    source.write_text(source.read_text().replace("[0]", "[-1]"))
    with pytest.raises(ArgumentError, match="of agent 1 have changed"):
        play([f"{source}:A", "random"], games=2, folder=tmp_path / "run")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 3', "line 1: .*Upgrade"),
        ('"agents"', '"agent"', "line 1: The record of the agents .* is damaged"),
        ('"format"', "", "line 1: .*cut short"),
        ('"number": 2', '"number": 3', "line 4: .*edited"),
    ],
)
def test_a_damaged_journal_is_refused(old, new, message, tmp_path):
    (tmp_path / "games.jsonl").write_text(SAMPLE.read_text().replace(old, new))
    with pytest.raises(FormatError, match=message):
        play(RANDOM, folder=tmp_path)


def test_the_sample_journal_resumes_and_its_games_still_go_the_same_way(tmp_path):
    shutil.copy(SAMPLE, tmp_path / "games.jsonl")
    assert results(play(RANDOM, games=6, folder=tmp_path)) == results(play(RANDOM, games=6))
    assert (tmp_path / "games.jsonl").read_text().startswith(SAMPLE.read_text())


def test_the_newest_sample_journal_resumes_with_its_agents_only(tmp_path):
    sample = SAMPLE.with_name("arena-journal-v2.jsonl")
    shutil.copy(sample, tmp_path / "games.jsonl")
    with pytest.raises(ArgumentError, match="its parameter 'patience'"):
        play(["heuristic-v1:patience=4", "ppo-v1"], games=2, folder=tmp_path)
    assert play(["heuristic-v1:patience=3", "ppo-v1"], games=2, folder=tmp_path).games == 2
    assert (tmp_path / "games.jsonl").read_text() == sample.read_text()


@pytest.fixture
def released(tmp_path, monkeypatch):
    """Folders that the first release wrote."""
    shutil.copytree(SAMPLE.with_name("arena-v1"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def without_intervals(value, like):
    """`value`, with only the keys that `like` has."""
    if isinstance(like, dict):
        return {k: without_intervals(value[k], like[k]) for k in like if k not in ("low", "high")}
    if isinstance(like, list):
        return [without_intervals(*pair) for pair in zip(value, like, strict=True)]
    return value


def test_a_released_tournament_opens_with_its_report_and_goes_on(released):
    entrants = ["heuristic:patience=20", "mine.py:Mine:tries=2", "weighted"]
    run = functools.partial(play, entrants, contest=arena.tournament)
    old = json.loads(Path("tournament/report.json").read_text())
    new = run(games=4, folder="tournament").to_dict()
    assert without_intervals(new, old) == without_intervals(old, old)
    assert results(run(games=8, folder="tournament")) == results(run(games=8))


def test_a_released_match_of_a_saved_model_goes_on(released):
    pytest.importorskip("sb3_contrib")
    shutil.copy(SAMPLE.with_name("model-mlp-v1.zip"), "model.zip")
    run = functools.partial(play, ["model.zip", "random"], pharaoh_gym.load("faraon"), games=4)
    assert results(run(folder="model")) == results(run())


def test_a_second_run_cannot_write_the_same_folder(tmp_path):
    class Intruder(agents.First):
        def act(self, view):
            with pytest.raises(ArgumentError, match="Another run is writing"):
                play(RANDOM, folder=tmp_path)
            return super().act(view)

    report = play([Intruder, "random"], games=2, folder=tmp_path)
    assert report.players[0].decisions > 0
    assert not report.forfeits


def test_an_agent_that_changes_the_working_folder_disturbs_no_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("away").mkdir()
    Path("wanderer.py").write_text(
        f"import os\nos.chdir({str(tmp_path / 'away')!r})\n"
        "class A:\n    def __init__(self): os.chdir('..')\n"
        "    def act(self, view):\n        os.chdir('..')\n        return view.legal_actions()[0]\n"
    )
    report = play(["wanderer.py:A", "wanderer.py:A"], games=4, folder="run", records=True)
    assert not report.forfeits
    assert Path.cwd() == tmp_path
    assert len(list(Path("run/records").iterdir())) == 4


def test_an_unavailable_agent_stops_the_run_without_a_forfeit_and_its_counts_add_up(tmp_path):
    budget = [300]

    class Paid(agents.First):
        fingerprint = "whatever its budget"

        def __init__(self):
            self.counters = {"calls": 0}

        def act(self, view):
            budget[0] -= 1
            if budget[0] < 0:
                raise AgentUnavailableError("Out of credit.")
            self.counters["calls"] += 1
            return super().act(view)

    with pytest.raises(AgentUnavailableError):
        play([Paid, "random"], folder=tmp_path)
    assert 1 < (tmp_path / "games.jsonl").read_text().count("\n") < 21
    budget[0] = 10**6
    report = play([Paid, "random"], folder=tmp_path, blunders=None)
    paid, rival = report.players
    assert (paid.counters, rival.counters, paid.forfeits) == ({"calls": paid.decisions}, {}, 0)
    assert paid.blunder_rate is None
    assert f"{paid.decisions:,}" in str(report)
    assert "count_calls" in report.to_csv()
