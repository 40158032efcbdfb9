"""What the games cost apart from their steps: memory, and the wait before the first one."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

import pharaoh_gym
from benchmarks.loops.pharaoh_gym import batch
from benchmarks.peers import ROOT, BenchmarkError

LONG_RUN_STEPS = 100_000_000
WARM_STARTS = 5

_FIRST_STEP = """
import sys, time
started = time.perf_counter()
import pharaoh_gym
games = pharaoh_gym.load(sys.argv[1]).new_batch(1024, seed=1)
games.step(games.random_actions())
games.observations, games.masks, games.rewards
print(time.perf_counter() - started)
"""


def record_bytes(game: str) -> int:
    return pharaoh_gym.load(game).state_dtype.itemsize


def memory_growth(game: str, steps: int = LONG_RUN_STEPS) -> int:
    """How many bytes this process gains while a batch takes `steps`, with all its outputs."""
    loop, process = batch(game), psutil.Process()
    loop.advance()
    before, taken = process.memory_info().rss, 0
    while taken < steps:
        taken += loop.advance()
    return process.memory_info().rss - before


def starts(game: str) -> tuple[float, float, bool]:
    """Seconds to the first step, with no cache and cached; and whether compiling was announced."""
    with tempfile.TemporaryDirectory() as cache:
        cold, *warm = [_python(cache, "-c", _FIRST_STEP, game) for _ in range(1 + WARM_STARTS)]
    cached = statistics.median(float(run.stdout) for run in warm)
    return float(cold.stdout), cached, "Compiling" in cold.stderr


def help_page() -> tuple[float, bool]:
    """With an empty cache: the seconds that `pharaoh-gym --help` takes, and whether it compiled."""
    with tempfile.TemporaryDirectory() as cache:
        started = time.perf_counter()
        run = _python(cache, "-m", "pharaoh_app", "--help")
        seconds = time.perf_counter() - started
        return seconds, "Compiling" in run.stderr or any(Path(cache).iterdir())


def _python(cache: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    variables = os.environ | {"PHARAOH_GYM_CACHE": cache}
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True)
    if done.returncode:
        raise BenchmarkError(f"A fresh Python process failed:\n{done.stderr}")
    return done
