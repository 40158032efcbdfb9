import csv
import io
import json
from xml.etree import ElementTree

import pytest

from pharaoh_agents import arena
from pharaoh_gym import ArgumentError
from tests.arena.helpers import play

NAMES = ["=1+1", "<b>&[/red]:smile:", "a\x1b[2J\n,\0", "-1e5", "Žofie", "./a.zip"]


@pytest.fixture(scope="module")
def report():
    return play(dict.fromkeys(NAMES, "random"), contest=arena.tournament, games=4)


def test_json_has_the_names_as_given(report):
    players = json.loads(report.to_json())["players"]
    assert [player["name"] for player in players] == NAMES
    assert players[0]["rating"] == report.players[0].rating._asdict()


def test_a_spreadsheet_reads_names_as_text(report):
    rows = list(csv.DictReader(io.StringIO(report.to_csv())))
    names = ["'=1+1", "'<b>&[/red]:smile:", r"a\x1b[2J\n,\x00", "'-1e5", "Žofie", "./a.zip"]
    assert [row["name"] for row in rows] == names
    assert [float(row["rating_low"]) for row in rows] == [p.rating.low for p in report.players]


def test_the_picture_shows_names_as_text_and_every_score(report):
    texts = list(ElementTree.fromstring(report.to_svg()).itertext())
    assert "2 <b>&[/red]:smile:" in texts
    scores = [f"{score.value:.1%}" for row in report.head_to_head for score in row if score]
    assert sorted(text for text in texts if text.endswith("%")) == sorted(scores)


def test_a_terminal_shows_names_as_text(report):
    assert "<b>&[/red]:smile:" in str(report)
    assert r"a\x1b[2J\n" in str(report)
    assert "\x1b" not in str(report)


def test_the_suffix_chooses_the_kind_of_file(report, tmp_path):
    report.save(tmp_path / "new" / "a.SVG")
    assert (tmp_path / "new" / "a.SVG").read_text("utf-8") == report.to_svg()
    with pytest.raises(ArgumentError, match=r"\.csv, \.json, \.svg"):
        report.save(tmp_path / "a.png")
