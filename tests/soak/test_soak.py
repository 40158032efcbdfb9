"""The soak itself: that it can fail, and that it resumes."""

import numpy as np
import pytest

from pharaoh_gym.agent import RandomAgent
from pharaoh_gym.native.kernels import kernel_address
from tests.core.games import game_of
from tests.soak import command, rounds
from tests.soak.kernels import CHECKS, FAULTS, play_checked


@pytest.mark.parametrize(
    ("name", "field", "index", "value", "fault"),
    [
        ("faraon", "owned", 1, 40, "pieces are not conserved"),
        ("faraon", "occupied", (), 0b111111110, "pieces are not conserved"),
        ("cheops", "bank", 2, 18, "resources or gold are not conserved"),
        ("cheops", "known", (3, 0), 1, "the card count is unsound"),
        ("catan", "glimpsed", (0, 1, 2), 1, "the card count is unsound"),
        ("cheops", "deck", 1, 4, "development cards are not conserved"),
        ("cheops", "cards", (2, 4), 1, "development cards are not conserved"),
        ("cheops", "pieces", (1, 2), 1, "pieces are not conserved"),
        ("cheops", "supply", (0, 1), 3, "pieces are not conserved"),
        ("cheops", "phase", (), 5, "no move is legal"),
    ],
)
def test_a_broken_game_is_caught(name, field, index, value, fault):
    game = game_of(name)
    record = game.new_state(0)._position
    record.view(game.state_dtype)[field][0, ...][index] = value
    players = RandomAgent(game, 0).new_player()[0].repeat(game.num_players)
    check, stream, log = kernel_address(CHECKS[name]), np.zeros(1, int), np.zeros(9, np.int16)
    found, moves = play_checked(game.engine, record, players, stream, check, log)
    assert (FAULTS[found], moves) == (fault, 0)


def test_a_record_that_replays_otherwise_is_caught(monkeypatch):
    monkeypatch.setattr(rounds.Record, "final_state", lambda self, seed=0: self.game.new_state())
    with pytest.raises(rounds.SoakError, match=r"seed 3000.*another position"):
        rounds.play_round("faraon", 3, 1)


def test_shuffled_boards_are_checked(monkeypatch):
    monkeypatch.setitem(rounds._OPTIONS, "cheops", {"shuffle": [True], "max_turns": [30]})
    assert rounds.play_round("cheops", 1, 3)["boards"] == 3
    monkeypatch.setattr(rounds, "dealing_faults", lambda *_: ["the kinds changed"])
    with pytest.raises(rounds.SoakError, match=r"shuffle=True.*breaks C37"):
        rounds.play_round("cheops", 1, 3)


def test_a_stopped_soak_resumes_to_the_same_counts(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(command, "GAMES_A_ROUND", 4)
    journal = tmp_path / "soak.jsonl"

    def run():
        command.soak(games=10, threads=2, journal=journal)
        printed = capsys.readouterr()
        return [line.split(", no fault")[0] for line in printed.out.splitlines()], printed.err

    whole, _ = run()
    assert [line.split(",")[0] for line in whole] == [f"{name}: 10 games" for name in CHECKS]
    journal.write_text(journal.read_text()[:-20])
    resumed, notice = run()
    assert resumed == whole
    assert "1 of 9 rounds to play" in notice
