"""Nothing that a published score depends on changes, and our recipes leave the held out alone."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from pharaoh_agents import benchmark
from pharaoh_agents.benchmark import faraon_openings, faraon_v1, provenance
from pharaoh_gym.agent import split_spec
from tests.benchmark.fingerprints import NAMES, STORED, fingerprints

RECIPES = sorted((Path(__file__).parents[2] / "training" / "recipes").glob("*.toml"))


@pytest.mark.parametrize("name", NAMES)
def test_the_list_and_its_opponents_play_are_as_they_were(name):
    stored = json.loads(STORED.read_text())[name]
    assert fingerprints(name) == stored, "Keep the old play under its version, and add a new one."


@pytest.mark.parametrize("name", NAMES)
def test_every_opponent_is_pinned_to_a_version(name):
    specs = {each.spec for table in benchmark.find(name).tables() for each in table.opponents}
    specs |= {rung.spec for rung in getattr(benchmark.find(name).ladder, "rungs", ())}
    assert [spec for spec in specs if not re.search(r"-v\d+$", split_spec(spec)[0])] == []


def test_faraons_openings_can_be_chosen_again():
    stored = json.loads(faraon_v1.OPENINGS.read_text())
    for table in faraon_v1.BENCHMARK.tables():
        assert faraon_openings.choose(table, 3) == stored[table.name][:3]


def strings_in(value):
    if isinstance(value, str):
        return [value]
    members = value.values() if isinstance(value, dict) else value if type(value) is list else ()
    return [text for member in members for text in strings_in(member)]


def held_out_in(recipe):
    lists = [benchmark.find(name) for name in NAMES if name.startswith(recipe["game"])]
    opponents = {o for each in lists for table in each.tables() for o in table.opponents}
    allowed = [each for each in opponents if not each.is_held_out]

    def is_held_out(spec):
        alike = [o for o in opponents if o.is_held_out and provenance.names(spec, o, allowed)]
        # A network of another version is another agent.
        return any("ppo" not in each.spec or spec.startswith(each.name) for each in alike)

    return list(filter(is_held_out, strings_in(recipe)))


@pytest.mark.parametrize("path", RECIPES, ids=lambda path: path.stem)
def test_no_recipe_names_a_held_out_opponent(path):
    assert held_out_in(tomllib.loads(path.read_text("utf-8"))) == []


def test_a_held_out_opponent_in_a_recipe_would_be_found():
    named = ["heuristic", "heuristic:style=ore", "heuristic:style=pyramid", "search:nodes=5"]
    assert held_out_in({"game": "cheops", "tables": [{"opponents": named}]}) == named[2:]
    assert held_out_in({"game": "cheops", "start": "ppo-v1"}) == ["ppo-v1"]
    assert held_out_in({"game": "faraon", "a": "search:nodes=300", "b": "search"}) == ["search"]
