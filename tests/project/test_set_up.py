"""`dev.py` reuses `.venv` only when it can. Here a stub stands in for the long install."""

import re
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest

import dev

ROOT = Path(__file__).parents[2]
PIP = """
import pathlib, sys
with open("installs.txt", "a") as log:
    log.write("x")
sys.exit(pathlib.Path("fail").exists())
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    def create(folder, with_pip, **settings):
        venv.EnvBuilder(**settings).create(folder)
        pip = next(folder.rglob("site-packages")) / "pip"
        pip.mkdir()
        (pip / "__init__.py").touch()
        (pip / "__main__.py").write_text(PIP)

    monkeypatch.setattr(venv, "create", create)
    root = tmp_path / "my checkout"
    root.mkdir()
    for name in ("pyproject.toml", "constraints.txt"):
        (root / name).touch()
    dev.set_up(root)
    (root / ".venv" / "own").touch()
    return root


def outcome(root):
    """How many installs there have been, and whether the first environment still stands."""
    dev.set_up(root)
    return len((root / "installs.txt").read_text()), (root / ".venv" / "own").exists()


def test_a_good_environment_is_kept_and_follows_the_requirements(project):
    assert outcome(project) == (1, True)
    (project / "constraints.txt").write_text("numpy==2")
    assert outcome(project) == (2, True)
    (project / ".venv" / "ready").unlink()  # As in one that the user made.
    assert outcome(project) == (3, True)


def test_another_pythons_environment_is_replaced(project, monkeypatch):
    monkeypatch.setattr(dev, "sys", type("sys", (), vars(sys) | {"version_info": (3, 99)}))
    assert outcome(project) == (2, False)


def test_an_environment_without_its_python_is_replaced(project):
    dev.program(project / ".venv", "python").unlink()
    assert outcome(project) == (2, False)


def test_an_environment_that_the_user_made_is_only_set_aside(project):
    dev.program(project / ".venv", "python").unlink()
    (project / ".venv" / "ready").unlink()
    assert outcome(project) == (2, False)
    assert len(list(project.glob(".venv-*/own"))) == 1


def test_a_moved_environment_is_replaced(project):
    assert outcome(project.rename(project.with_name("moved"))) == (2, False)


def test_a_half_built_environment_is_replaced(project):
    dev.program(project / ".venv", "python").unlink()
    (project / "fail").touch()
    with pytest.raises(SystemExit, match="install failed"):
        dev.set_up(project)
    (project / "fail").unlink()
    (project / ".venv" / "own").touch()
    assert outcome(project) == (3, False)


@pytest.mark.parametrize("version", [(3, 10), (3, 15)])
def test_an_unsupported_python_is_told_so(version):
    program = f"import sys, dev; sys.version_info = {version}; dev.set_up = None; dev.main()"
    done = subprocess.run([sys.executable, "-c", program, "demo"], cwd=ROOT, capture_output=True)
    assert b"needs Python 3.11 to 3.14" in done.stderr


def test_the_makefile_and_the_metadata_agree_with_it():
    tasks = re.search("TASKS := (.*)", (ROOT / "Makefile").read_text())[1].split()
    assert sorted(tasks) == sorted(dev.TASKS)
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert wanted["requires-python"].startswith(f">=3.{dev.OLDEST[1]},")
