"""`pharaoh-gym play` and `pharaoh-gym replay`, as people type them."""

import re
import signal
import subprocess
import sys

import httpx
import pytest
from PIL import Image
from typer.testing import CliRunner

import pharaoh_gym
from pharaoh_agents.faraon.solver import storage
from pharaoh_app.cli import build_app
from pharaoh_gym import ArgumentError, FormatError, Record
from tests.app.games import MARKUP, OPINIONATED, catan, cheops, play_out, solved_faraon


@pytest.fixture(autouse=True)
def _keep_signals():
    handler = signal.getsignal(signal.SIGTERM)
    yield
    signal.signal(signal.SIGTERM, handler)


def run(command, *typed):
    lines = "".join(f"{line}\n" for line in typed)
    return CliRunner().invoke(build_app(), command, input=lines, catch_exceptions=False).output


def test_a_terminal_game_is_saved_and_goes_on():
    typed = ["move 0 99", "9", "hint", "2", "undo", "MOVE 0 13", "quit"]
    shown = run("play faraon you random --terminal --seed 1 --save game.json", *typed)
    for words in ("Unknown move", "numbered from 1 to 2", "heuristic would play: move 0 1"):
        assert words in shown
    first = Record.load("game.json")
    assert (first.moves[0], len(first.moves)) == ("move 0 13", 2)
    assert first.notes == {"players": ["you", "random"]}

    saved = re.search("Saved to (.*)", run("play game.json --terminal", "1"))[1]
    assert Record.load(saved).moves[:2] == first.moves
    assert len(Record.load(saved).moves) == 4
    assert Record.load("game.json").moves == first.moves


def test_a_whole_terminal_game_of_cheops(tmp_path):
    shown = run("play cheops you heuristic --terminal --seed 1 -o target=5", *["1"] * 500)
    assert "Seat 1 (heuristic) won: the target is reached." in shown
    (saved,) = tmp_path.iterdir()
    assert f"Saved to {saved}" in shown
    assert Record.load(saved).final_state().is_over


def test_the_terminal_keeps_hidden_cards_and_names_as_text():
    state = cheops({"wool": 1, "grain": 1, "ore": 1}, {})
    state.play("buy monopoly")
    state.record(players=[MARKUP, "b"]).save("game.json")
    shown = run("replay game.json --terminal --seat 1 --agent random", "", "")
    assert "bought a development card, and paid 1 wool, 1 grain, 1 ore." in shown
    assert "monopoly" not in shown.lower()
    assert "\x1b" not in shown
    shown = run(f"replay game.json --terminal --seat 1 --agent {OPINIONATED}", "seat 9", "all")
    assert "from 0 to 1, not 9" in shown
    assert "(Monopoly)" in shown
    assert re.search(r"give ore \(75%\), end \(25%\)", shown)


def test_a_terminal_replay_marks_blunders_only_with_a_table(tmp_path, monkeypatch):
    game = solved_faraon(tmp_path, monkeypatch)
    record = play_out(game.new_state()).record()
    record.save("game.json")
    steps = [""] * len(record.moves)
    assert "A blunder." in run("replay game.json --terminal --agent random", *steps)
    monkeypatch.setattr("pharaoh_agents.faraon.solver.cache.QUICK_STONES", 0)
    monkeypatch.setattr("pharaoh_agents.faraon.ground_truth._COSTS", {2: "a moment"})
    monkeypatch.setattr(storage, "cache_folder", lambda: tmp_path / "empty")
    assert "A blunder." not in run("replay game.json --terminal --agent random", *steps)


def test_replay_writes_a_gif():
    Record(pharaoh_gym.load("faraon"), ("move 0 13",)).save("game.json")
    run("replay game.json --gif game.gif")
    with Image.open("game.gif") as gif:
        assert gif.n_frames == 2


@pytest.mark.parametrize(
    ("command", "error", "message"),
    [
        ("play chops", ArgumentError, "Did you mean 'cheops'"),
        ("play faraon you", ArgumentError, "2 to 4 players"),
        ("play faraon you heuristc", ArgumentError, "Did you mean 'heuristic'"),
        ("play faraon you random -o players=3", ArgumentError, "has 3 seats"),
        ("play faraon --agent oracle", ArgumentError, "Unknown faraon agent 'oracle'"),
        ("play game.json", ArgumentError, "names no players"),
        ("play game.json you you -o stones=3", ArgumentError, "keeps its options"),
        ("play faraon --save game.json/new.json", ArgumentError, "cannot be written to"),
        ("play lost.json", FormatError, "Cannot read lost.json"),
        ("replay game.json --seat 2", ArgumentError, "from 0 to 1, not 2"),
    ],
)
def test_a_mistake_gets_a_message(command, error, message):
    Record(pharaoh_gym.load("faraon"), ()).save("game.json")
    with pytest.raises(error, match=message):
        run(f"{command} --terminal")


def test_a_file_that_holds_another_game_is_kept(tmp_path):
    Record(pharaoh_gym.load("faraon"), ("move 0 14",)).save("game.json")
    shown = run("play faraon you you --terminal --save game.json", "move 0 13")
    assert Record.load("game.json").moves == ("move 0 14",)
    assert Record.load("game-2.json").moves == ("move 0 13",)
    assert f"Saved to {tmp_path / 'game-2.json'}" in shown


def test_a_game_may_go_on_in_its_own_file():
    run("play faraon you you --terminal --save game.json", "1")
    run("play game.json --terminal --save game.json", "1")
    assert len(Record.load("game.json").moves) == 2


def test_a_persons_save_stays_while_they_play_on():
    run("play faraon you you --terminal --save game.json", "1", "save", "1", "1")
    assert len(Record.load("game.json").moves) == 1
    assert len(Record.load("game-2.json").moves) == 3


def test_a_resumed_game_of_two_people_waits_before_it_shows_a_hand():
    cheops({"ore": 3}, {}).record(players=["you", "you"]).save("game.json")
    assert (
        run("play game.json --terminal", "quit").strip() == "Press Enter when Seat 0 (you) is here."
    )


def test_between_two_people_no_hand_stays_in_the_scrollback(monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    cheops({"ore": 3}, {"wool": 2}).record(players=["you", "you"]).save("game.json")
    screens = run("play game.json --terminal", "", "end", "", "quit").split("\x1b[3J")
    hands = [re.findall(r"hand: (3 ore|2 wool)", screen) for screen in screens]
    assert list(filter(None, hands)) == [["3 ore"], ["2 wool"]]
    assert not any("Press Enter" in screen.partition("hand:")[2] for screen in screens)
    assert hands[-1] == []


def test_the_terminal_takes_a_whole_offer():
    cheops({"ore": 3}, {}).record(players=["you", "random"]).save("game.json")
    shown = run("play game.json --terminal", "offer 9 ore for 1 wool", "offer 2 ore for 1 wool")
    assert "is illegal" in shown
    assert "Seat 0 (you) offered 2 ore for 1 wool." in shown


def test_the_terminal_takes_a_whole_counter_offer():
    state = catan({"hand": {"wood": 2}}, {"hand": {"wool": 1}})
    for move in ("give wood", "want ore", "offer"):
        state.play(move)
    state.record(players=["you", "you"]).save("game.json")
    shown = run("play game.json --terminal", "", "counter 1 wool for 2 wood", "", "deal 1")
    assert "Offer 1: Seat 0 (you) offered 1 wood for 1 ore\n  Seat 1 (you) countered" in shown
    assert "traded with Seat 1 (you): 2 wood for 1 wool." in shown


def test_a_shuffled_game_goes_on_with_its_board():
    run("play cheops you you --terminal -o shuffle=true --seed 3 --save game.json", "1")
    dealt = Record.load("game.json").final_state().map
    run("play game.json --terminal --save later.json", "", "1")
    assert Record.load("later.json").final_state().map == dealt
    assert dealt != pharaoh_gym.load("cheops").new_state().map


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal.")
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGHUP"])
def test_stopping_the_server_saves_the_game(tmp_path, ending):
    command = [sys.executable, "-m", "pharaoh_app", "play", "faraon", "you", "you", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://\S+", process.stdout.readline())[0]
            with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
                shown = client.post("/api/show", json={}).json()
                move = {"revision": shown["revision"], "moves": ["move 0 13"]}
                client.post("/api/play", json=move)
            process.send_signal(signal.Signals[ending])
            if ending == "SIGTERM":
                assert "Saved to" in process.communicate(timeout=60)[0]
                assert process.returncode == 0
        finally:
            process.kill()
    (saved,) = tmp_path.glob("faraon-*.json")
    assert Record.load(saved).moves == ("move 0 13",)
