"""The releases' pickles and saved models open, and go on as they did."""

import json
import pickle
import pkgutil
import zipfile
from pathlib import Path

import pytest

import pharaoh_agents
import pharaoh_training  # noqa: F401
from pharaoh_gym.migrations import names
from tests.released import models, pickled, pickled_later

GOLDEN = Path(__file__).with_name("golden")
CASES = {"b82ce58": pickled.CASES, "85b5cc9": pickled_later.CASES}


@pytest.mark.parametrize(("release", "case"), [(key, case) for key in CASES for case in CASES[key]])
def test_a_released_pickle_goes_on_as_it_did(release, case):
    with zipfile.ZipFile(GOLDEN / release / "pickles.zip") as archive:
        opened = pickle.loads(archive.read(f"{case}.pickle"))
        expected = json.loads(archive.read(f"{case}.json"))
    stored_anew = pickle.dumps(opened)
    _, use = CASES[release][case]
    assert use(opened) == expected
    assert use(pickle.loads(stored_anew)) == expected


def test_every_stored_name_leads_to_its_object():
    for module, moves in names._moves.items():
        for old, new in moves.items():
            assert pickle.loads(f"c{module}\n{old}\n.".encode()) is pkgutil.resolve_name(new)


@pytest.mark.parametrize("policy", models.POLICIES)
def test_a_released_model_plays_as_it_did(policy):
    best = json.loads((GOLDEN / "models.json").read_text("utf-8"))[policy]
    agent = pharaoh_agents.load(models.model_path(policy), models.GAME)
    chosen = zip(agent.act_batch(*models.positions()), best, strict=True)
    assert [(action, among) for action, among in chosen if action not in among] == []
