"""A virtual environment for each other library, and a safe way to run Ray in one."""

import contextlib
import functools
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import pytest

from pharaoh_gym.files import cache_folder

ROOT = Path(__file__).parents[2]
_TIMEOUT = 1200
# Inside a new network namespace there is only the loopback, and that is down at first.
_WITHOUT_NETWORK = ["unshare", "-n", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


@functools.cache
def python_with(library):
    """The Python of `.venv-<library>`, which is made on first use, and when its pins change."""
    folder, pins = ROOT / f".venv-{library}", Path(__file__).parent / f"requirements/{library}.txt"
    python = folder / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    stamp, wanted = folder / "ready", pins.read_text() + (ROOT / "pyproject.toml").read_text()
    if not stamp.exists() or stamp.read_text() != wanted:
        venv.create(folder, with_pip=True, symlinks=sys.platform != "win32")
        install = [python, "-m", "pip", "install", "--quiet", "--no-compile"]
        torch = next(pin for pin in pins.read_text().split() if pin.startswith("torch=="))
        # Torch goes first, or another package may pull in a build with gigabytes of CUDA.
        subprocess.run([*install, torch], check=True)
        subprocess.run([*install, "--requirement", pins, "--editable", ROOT], check=True)
        stamp.write_text(wanted)
    return python


def run(library, *arguments):
    """What `python arguments` prints."""
    return _output([python_with(library), *arguments], {})


def run_with_ray(*arguments):
    """As `run`, with no network: when Ray starts, it asks cloud metadata addresses who it is."""
    has_tools = shutil.which("unshare") and shutil.which("ip")
    if not has_tools or subprocess.run([*_WITHOUT_NETWORK, "true"], capture_output=True).returncode:
        pytest.skip("Ray is started only without a network. That needs `ip` and `unshare -n`.")
    python = python_with("ray")
    with tempfile.TemporaryDirectory() as home:  # Ray's socket paths are too long under tmp_path.
        (Path(home) / "ray_bootstrap_config.yaml").write_text("{}\n")
        variables = {
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_worker_niceness": "0",  # At its own 15, workers starve on a busy machine.
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "PHARAOH_GYM_CACHE": str(cache_folder()),
        }
        return _output([*_WITHOUT_NETWORK, python, *arguments], variables)


def _output(command, variables):
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("RAY_")}
    environment = inherited | {"OMP_NUM_THREADS": "1", "PYTHONUTF8": "1"} | variables
    with subprocess.Popen(
        command,
        cwd=ROOT,
        env=environment,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
    ) as process:
        try:
            output, _ = process.communicate(timeout=_TIMEOUT)
        finally:
            process.kill()
            with contextlib.suppress(AttributeError, OSError):  # And whatever it started.
                os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode == 0, output
    return output
