"""Folders of 0.1.0 resume with the agents that played them, and with no others."""

import importlib
import json
import shutil
import sys
from pathlib import Path

import pytest

import pharaoh_gym
from pharaoh_agents.arena import migrations
from pharaoh_gym import ArgumentError
from tests.arena.helpers import play

SAMPLES = Path(__file__).parents[1] / "samples" / "arena-v1-parts"
NAMED = json.loads((SAMPLES / "named-agents.json").read_text())


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="The hashes are of 3.11's byte code.")
@pytest.mark.parametrize("name", ["instance", "maker", "closure", "text", "named", "made"])
def test_a_users_agent_resumes_unless_it_has_changed(name, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(SAMPLES)
    entrants, journal = importlib.import_module("entrants"), tmp_path / "games.jsonl"
    shutil.copy(SAMPLES / f"{name}.jsonl", journal)

    def resume(depth):
        agents = {"mine": entrants.MAKERS[name](depth), "rival": "random"}
        return play(agents, entrants.GAME, games=2, folder=tmp_path)

    with pytest.raises(ArgumentError, match="of agent 1 have changed"):
        resume(2)
    assert resume(1).games == 2
    assert journal.read_text() == (SAMPLES / f"{name}.jsonl").read_text()


@pytest.mark.parametrize("stored", NAMED, ids=lambda each: f"{each['game']} {each['entrants'][0]}")
def test_each_of_our_agents_resumes_under_its_pinned_name(stored):
    game = pharaoh_gym.load(stored["game"], **{"stones": 3} if stored["game"] == "faraon" else {})
    name = stored["entrants"][0]
    if name.startswith("llm"):
        pytest.importorskip("openai")
        same, other = (f"{name},fallback={each}" for each in ("random", "forfeit"))
    else:
        same = name if "-v" in name else f"{name}-v{stored['version']}"
        other = "weighted-v1" if name == "random" else "random"

    def change(spec):
        return migrations.changed_part(stored, 0, spec, pharaoh_gym.load_agent(spec, game))

    assert (change(same), change(other)) == (None, "")
