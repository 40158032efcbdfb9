"""`examples/pig`, installed from a copy outside the checkout, as its author would."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pharaoh_gym import authoring

PIG = Path(__file__).parents[2] / "examples" / "pig"
TRAIN = """
import pharaoh_gym, pharaoh_training
from pharaoh_agents import arena

pharaoh_training.train(pharaoh_training.load_recipe("recipe.toml"), "run")
game = pharaoh_gym.load("pig")
report = arena.match(game, ["run/model.zip", "random"], games=2000, workers=1, progress=False)
print(next(each.wins for each in report.players if each.name == "run/model.zip") / 2000)
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Run Python in a folder with the example's tests and recipe, and its package installed."""
    folder = tmp_path_factory.mktemp("outside")
    copy, site = shutil.copytree(PIG, folder / "pig"), folder / "site"
    paths = os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")]))

    def run(*arguments):
        variables = os.environ | {"PYTHONPATH": paths}
        command = [sys.executable, *arguments]
        done = subprocess.run(command, cwd=copy, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run("-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", site, ".")
    shutil.rmtree(copy / "pig_env")
    return run


def test_it_imports_only_stable_modules():
    sources = "".join(path.read_text("utf-8") for path in PIG.glob("pig_env/*.py"))
    imported = set(re.findall(r"(?m)^(?:from|import) (pharaoh_\S+)", sources))
    assert imported == {"pharaoh_gym", "pharaoh_gym.adapters", "pharaoh_gym.authoring"}


def test_the_reference_lists_every_name_for_authors():
    page = (PIG.parents[1] / "docs" / "reference" / "extending.md").read_text("utf-8")
    assert set(authoring.__all__) <= set(re.findall(r"`(\w+)", page))


def test_it_passes_the_generic_suite(run):
    assert " passed" in run("-m", "pytest", "-q", "tests")


def test_the_generic_suite_catches_a_wrong_game(run):
    program = """
import pharaoh_gym, pytest
from pharaoh_gym.testing import GameSuite
from pig_env.definition import Pig

Pig.write_position = lambda self, record: {}
with pytest.raises(AssertionError):
    GameSuite().test_a_position_survives_json(pharaoh_gym.load("pig"))
print("caught")
"""
    assert "caught" in run("-c", program)


def test_a_network_learns_it(run):
    assert float(run("-c", TRAIN).split()[-1]) > 0.68  # Never holding wins 63%.
