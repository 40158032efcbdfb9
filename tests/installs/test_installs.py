"""Installs into new environments. `make test-wheel` runs the first test, and CI with it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.peers import FASTCATAN_1, candidate_pythons, find_python

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
SCRIPT = Path(__file__).with_name("use_everything.py")


def run(*command, cwd, **variables):
    inherited = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run(
        command, cwd=cwd, env=inherited | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(folder, *requirements, base=sys.executable):
    run(base, "-m", "venv", "env", cwd=folder)
    python = folder / "env" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    run(python, "-m", "pip", "install", "--quiet", "--no-compile", *requirements, cwd=folder)
    return python


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built by way of the source archive, which must therefore be whole too."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_works(wheel, tmp_path):
    python = install(tmp_path, "--constraint", ROOT / "constraints.txt", f"{wheel}[web]")
    assert "All works" in run(python, SCRIPT, cwd=tmp_path)

    # Nothing can be made below a file, not even by root.
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "PHARAOH_GYM_CACHE"], str(SCRIPT))
    installed = set((tmp_path / "env").rglob("*"))
    program = "import pharaoh_gym; print(pharaoh_gym.load('faraon').new_state().legal_moves())"
    assert "move 0 13" in run(python, "-B", "-c", program, cwd=tmp_path, **nowhere)
    assert set((tmp_path / "env").rglob("*")) == installed


def test_an_install_from_git_works_with_the_oldest_gymnasium(tmp_path):
    url = ROOT.as_uri().replace("file://", "git+file://localhost")  # An older pip needs a host.
    python = install(tmp_path, f"pharaoh-gym[web] @ {url}", "gymnasium==1.2.2")
    assert "All works" in run(python, SCRIPT, cwd=tmp_path)


def test_catan_beside_fastcatan(wheel, tmp_path):
    """The referee, `alphabeta` and `--outside`. They need a newer Python than the project does."""
    base = find_python(FASTCATAN_1)
    python = install(
        tmp_path, "--constraint", ROOT / "constraints.txt", f"{wheel}[peers]", "pytest", base=base
    )
    assert " passed" in run(python, "-m", "pytest", "tests/peers/beside_fastcatan.py", cwd=ROOT)


@pytest.mark.parametrize("version", ["3.12", "3.13"])
def test_newer_pythons_work_with_the_newest_packages(wheel, tmp_path, version):
    for base in candidate_pythons([version]):
        asked = subprocess.run([base, "--version"], capture_output=True, text=True)
        if asked.stdout.startswith(f"Python {version}."):
            python = install(tmp_path, f"{wheel}[web]", base=base)
            assert f"All works on Python {version}" in run(python, SCRIPT, cwd=tmp_path)
            return
    pytest.skip(f"Python {version} is not installed.")
