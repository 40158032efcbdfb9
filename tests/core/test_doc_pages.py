"""The games' doc pages say what the code does, and every rule on them has a test."""

import re
from pathlib import Path

import pytest

import pharaoh_gym
from tests.core.doc_tables import layout_tables
from tests.core.games import on_games

ROOT = Path(__file__).parents[2]
BOTH = ["faraon", "cheops"]
ALL = [*BOTH, "catan"]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def rows_under(name, heading):
    """The cells of the table rows in one section that start with code."""
    section = page(name).partition(f"## {heading}\n")[2].partition("\n#")[0]
    lines = (line for line in section.splitlines() if line.startswith("| `"))
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def names(cell):
    return re.findall(r"`(\w+)`", cell)


@pytest.mark.parametrize(
    ("name", "letter", "rules"), [("faraon", "F", 16), ("cheops", "C", 39), ("catan", "B", 8)]
)
def test_every_rule_has_a_test_named_for_it(name, letter, rules):
    listed = re.findall(r"(?m)^\| ([A-Z]\d+) \|", page(name))
    assert listed == [f"{letter}{number}" for number in range(1, rules + 1)]
    sources = "".join(file.read_text("utf-8") for file in (ROOT / "tests" / name).glob("test_*.py"))
    prefixes = re.findall(r"(?m)^def test_((?:[a-z]\d+_)+)", sources)
    assert set("".join(prefixes).upper().split("_")) - {""} == set(listed)


@on_games(ALL)
def test_the_layout_tables_are_true(game):
    for table in layout_tables(game):
        assert f"\n{table}\n\n" in page(game.name), "python -m tests.core.doc_tables prints it"
    assert f"{game.num_actions:,} actions" in page(game.name)
    assert f"{game.observation_layout.size:,} bytes" in page(game.name)


@on_games(ALL)
def test_the_options_and_their_defaults_are_true(game):
    listed = {names(row[0])[0]: row[1] for row in rows_under(game.name, "Options")}
    defaults = game.definition.options_schema()
    assert listed == {key: f"`{value!r}`".replace("'", '"') for key, value in defaults}


@on_games(BOTH)
def test_the_record_fields_are_true(game):
    rows = rows_under(game.name, "Position fields")
    assert rows
    for fields, shape, _ in rows:
        for name in names(fields):
            assert game.state_dtype[name].shape == tuple(map(int, re.findall(r"\d+", shape))), name


@on_games(BOTH)
def test_every_position_key_is_listed(game):
    position = game.new_state().to_dict()
    later = {"longest_road", "earlier_offers", "glimpsed"} if game.name == "cheops" else ()
    keys = {*later, *position, *position.get("players", [{}])[0]} - {"format", "version", "game"}
    assert {key for row in rows_under(game.name, "Positions") for key in names(row[0])} == keys


@on_games(["faraon"])
def test_the_api_page_names_all_that_is_public(game):
    state = game.new_state()
    public = {*pharaoh_gym.__all__}
    for each in (game, state, state.view(0), game.new_batch(1), state.record()):
        public |= {name for name in dir(each) if not name.startswith("_")}
    assert public <= set(re.findall(r"\w+", " ".join(re.findall(r"`[^`\n]+`", page("api")))))
