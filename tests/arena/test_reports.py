import csv
import dataclasses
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
    with pytest.raises(ArgumentError, match=r"\.csv, \.json, \.md"):
        report.save(tmp_path / "a.pdf")


def test_random_moves_in_an_agents_place_are_marked_in_every_form(report):
    marked = dataclasses.replace(report.players[4], fallbacks=37, decisions=412)
    shown = dataclasses.replace(report, players=[*report.players[:4], marked, report.players[5]])
    for form in (str, arena.Report.to_markdown, arena.Report.to_latex, arena.Report.to_svg):
        assert "37 of the 412 decisions of Žofie were random" in form(shown)
        assert "were random" not in form(report)
    assert shown.to_rows()[4]["fallbacks"] == shown.to_dict()["players"][4]["fallbacks"] == 37


def test_the_rules_that_were_changed_are_shown_and_stored(report):
    assert "Options: stones=3, max_plies=150" in str(report)
    assert report.to_dict()["options"] == {"players": 2, "stones": 3, "max_plies": 150}
