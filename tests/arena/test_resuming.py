import shutil
from pathlib import Path

import pytest

import pharaoh_gym
from pharaoh_gym import ArgumentError, FormatError
from tests.arena import agents
from tests.arena.helpers import play, results

SAMPLE = Path(__file__).parents[1] / "samples" / "arena-journal-v1.jsonl"
RANDOM = ["random", "random"]


def test_an_interrupted_match_plays_only_the_games_that_are_left(tmp_path):
    started, interrupt_at = [], [8]

    class Interrupted(agents.Seeded):
        is_new = True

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


def test_a_finished_match_can_be_given_more_games(tmp_path):
    play(RANDOM, games=6, folder=tmp_path)
    assert results(play(RANDOM, folder=tmp_path)) == results(play(RANDOM))
    assert results(play(RANDOM, games=4, folder=tmp_path)) == results(play(RANDOM, games=4))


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
        ('"version": 1', '"version": 2', "line 1: .*Upgrade"),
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
