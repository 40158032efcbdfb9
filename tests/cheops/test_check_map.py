"""`pharaoh-gym check-map`."""

import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import pharaoh_gym
from pharaoh_app import cli
from pharaoh_gym import pictures
from tests.cheops.setups import cheops

SAMPLE = Path(__file__).parents[1] / "samples" / "map.toml"


@pytest.fixture
def check_map(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["pharaoh-gym", "check-map", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        return stopped.value.code, capsys.readouterr().out

    return run


def test_it_draws_the_map_and_reports_the_games_that_it_played(check_map):
    status, printed = check_map("nile", "--games", 130, "--seed", 5, "-o", "players=3")
    assert status == 0
    assert str(cheops(players=3).new_state()) in printed
    assert "143 corners: 133 on land, 40 start, 6 rim" in printed

    batch, ends = cheops(players=3).new_batch(100, seed=5, autoreset=False), []
    for count in (100, 30):
        batch.playout("heuristic")
        ends += list(batch)[:count]
        batch.reset()
    won = [[(seat in end.winners) / len(end.winners) for seat in range(3)] for end in ends]
    shares = re.findall(r"seat \d +([\d.]+)%", printed)
    assert list(map(float, shares)) == pytest.approx(100 * np.mean(won, axis=0), abs=0.06)
    assert f"{Counter(end.ending for end in ends)['target'] / 130:.1%}  a player" in printed


def test_under_shuffle_it_draws_the_seeds_board_and_plays_on_many(check_map, tmp_path):
    game, picture = cheops(shuffle=True), tmp_path / "map.svg"
    arguments = "--games", 40, "--seed", 5, "--picture", picture
    status, printed = check_map("nile", "-o", "shuffle=true", *arguments)
    assert status == 0
    assert str(game.new_state(5)) in printed
    assert picture.read_text("utf-8") == pictures.to_svg(game.new_state(5), labels=True)
    assert "40 games, each on a new shuffled board" in printed
    won = game.new_batch(40, seed=5).playout("heuristic").clip(0).mean(axis=0)
    shares = re.findall(r"seat \d +([\d.]+)%", printed)
    assert list(map(float, shares)) == pytest.approx(100 * won, abs=0.06)


def test_a_map_for_catan_is_checked_as_it_is_written(check_map, tmp_path):
    start = pharaoh_gym.load("catan", shuffle=False).new_state()
    start.map.save(tmp_path / "mine.toml")
    for arguments in (["island"], [tmp_path / "mine.toml", "--game", "catan"]):
        status, printed = check_map(*arguments, "--games", 3, "--agent", "random")
        assert (status, str(start) in printed) == (0, True)
        assert "54 corners\n72 sides\n" in printed
        assert "pyramid" not in printed
    assert "add --game catan" in check_map(tmp_path / "mine.toml", "--games", 0)[1]


def test_it_notes_what_a_map_lacks_and_games_that_never_end(check_map):
    status, printed = check_map(SAMPLE, "--games", 3, "-o", "max_turns=1")
    assert status == 0
    assert "nobody can build the pyramid" in printed
    assert "100.0%  cut off" in printed
    assert "Share of the wins" not in printed


def test_it_saves_a_picture_and_prints_a_name_as_text(check_map, tmp_path):
    typed = tmp_path / "map.toml"
    typed.write_text(SAMPLE.read_text().replace('"island"', '"[red]\\u001b[2J"'))
    status, printed = check_map(typed, "--games", 0, "--picture", tmp_path / "map.png")
    assert (status, "\x1b" in printed, "[red]" in printed) == (0, False, True)
    with Image.open(tmp_path / "map.png") as picture:
        assert picture.format == "PNG"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.toml"], "Cannot read missing.toml"),
        (["nile", "-o", "player=3"], "Did you mean 'players'"),
        (["nile", "-o", "map=nile"], "leave out the option 'map'"),
        (["nile", "--agent", "heuristc"], "Did you mean 'heuristic'"),
        (["nile", "--game", "catan"], "is not for Catan"),
        (["nile", "--game", "faraon"], "Only catan and cheops"),
        (["nile", "--picture", "map.bmp"], "an .svg or a .png"),
    ],
)
def test_a_mistake_gets_a_message(check_map, arguments, message):
    assert message in check_map(*arguments)[0]
