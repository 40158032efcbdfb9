"""The release's pickles and saved models open, and go on as they did."""

import json
import pickle
import zipfile
from pathlib import Path

import pytest

import pharaoh_agents
from tests.released import models, pickled

GOLDEN = Path(__file__).with_name("golden")


@pytest.mark.parametrize("case", pickled.CASES)
def test_a_released_pickle_goes_on_as_it_did(case):
    with zipfile.ZipFile(GOLDEN / "pickles.zip") as archive:
        opened = pickle.loads(archive.read(f"{case}.pickle"))
        expected = json.loads(archive.read(f"{case}.json"))
    stored_anew = pickle.dumps(opened)
    _, use = pickled.CASES[case]
    assert use(opened) == expected
    assert use(pickle.loads(stored_anew)) == expected


@pytest.mark.parametrize("policy", models.POLICIES)
def test_a_released_model_plays_as_it_did(policy):
    best = json.loads((GOLDEN / "models.json").read_text("utf-8"))[policy]
    agent = pharaoh_agents.load(models.model_path(policy), models.GAME)
    chosen = zip(agent.act_batch(*models.positions()), best, strict=True)
    assert [(action, among) for action, among in chosen if action not in among] == []
