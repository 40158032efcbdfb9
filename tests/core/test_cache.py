"""The kernel cache, from outside: each test runs new processes."""

import os
import subprocess
import sys

import pytest

KERNELS = """
import toy_settings
from pharaoh_gym.native.kernels import entry, kernel

from .helpers import scaled


@entry
def answer(number: int) -> int:
    return scaled(number) + toy_settings.OFFSET


class First:
    @entry
    def value() -> int:
        return 1


class Second:
    @entry
    def value() -> int:
        return 2
"""
HELPERS = """
from pharaoh_gym.native.kernels import kernel


@kernel
def scaled(number: int) -> int:
    return number * {factor}
"""
ASK = "from toy.kernels import *; print(answer(5), First.value(), Second.value())"


class Toy:
    """A tiny package of kernels, with a cache of its own."""

    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        (folder / "toy").mkdir()
        self.write("toy/__init__.py", "")
        self.write("toy/kernels.py", KERNELS)
        self.write("toy/helpers.py", HELPERS.format(factor=2))
        self.write("toy_settings.py", "OFFSET = 0")

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def start(self, code=ASK):
        return start(["-B", "-c", code], self.folder, PHARAOH_GYM_CACHE=str(self.cache))

    def run(self, code=ASK):
        return finish(self.start(code))


def start(arguments, folder, **variables):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, *arguments]
    return subprocess.Popen(command, cwd=folder, env=os.environ | variables, **pipes)


def finish(process):
    """What the process printed, and whether it compiled."""
    try:
        printed, errors = process.communicate(timeout=300)
    finally:
        process.kill()
    assert process.returncode == 0, errors
    return printed.strip(), "Compiling" in errors


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path)


def test_processes_may_compile_at_once_and_the_next_compiles_nothing(toy):
    results = [finish(process) for process in [toy.start() for _ in range(3)]]
    assert {printed for printed, _ in results} == {"10 1 2"}
    assert any(compiled for _, compiled in results)
    assert toy.run() == ("10 1 2", False)
    assert len(list(toy.cache.glob("kernels/*"))) == 4


def test_a_change_in_an_imported_file_is_noticed_also_after_a_reload(toy):
    edit_and_reload = (
        "import importlib, pathlib, toy.kernels, toy_settings\n"
        "print(toy.kernels.answer(5))\n"
        "pathlib.Path('toy_settings.py').write_text('OFFSET = 100')\n"
        "importlib.reload(toy_settings)\n"
        "print(importlib.reload(toy.kernels).answer(5))"
    )
    assert toy.run(edit_and_reload) == ("10\n110", True)
    toy.write("toy/helpers.py", HELPERS.format(factor=3))
    assert toy.run() == ("115 1 2", True)


def test_only_what_a_kernel_is_made_of_compiles_it_anew(toy):
    reads_a_file = "import numpy\nOFFSET = numpy.loadtxt('offsets.txt', int, ndmin=1)[0]\n"
    toy.write("offsets.txt", "1")
    toy.write("toy_settings.py", reads_a_file)
    helpers = HELPERS.format(factor=2).replace("    return", '    """Twice."""\n    return')
    toy.write("toy/helpers.py", helpers)
    assert toy.run() == ("11 1 2", True)
    toy.write("toy/helpers.py", "# New.\nUNUSED = 1\n" + helpers.replace("Twice", "Doubled"))
    assert toy.run() == ("11 1 2", False)
    toy.write("offsets.txt", "7")
    assert toy.run() == ("17 1 2", True)


def test_the_longest_unused_entries_go_when_the_cache_is_full(toy):
    (toy.cache / "kernels").mkdir(parents=True)
    for age, name in enumerate(["recent", "old"], 1):
        with (toy.cache / "kernels" / name).open("wb") as file:
            file.truncate(6 * 10**6)
        os.utime(file.name, (0, 10**9 - age))
    toy.run("from pharaoh_gym.native import cache; cache.MAX_CACHE_BYTES = 10**7\n" + ASK)
    left = {path.name for path in toy.cache.glob("kernels/*")}
    assert len(left) == 5
    assert "recent" in left


def test_damaged_entries_are_compiled_and_written_anew(toy):
    toy.run()
    damages = [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:600] + bytes(byte ^ 1 for byte in data[600:900]) + data[900:],
        lambda data: b"\x80\x04" + data[::-1],
    ]
    damaged = {}
    for entry, damage in zip(sorted(toy.cache.glob("kernels/*")), damages, strict=True):
        damaged[entry] = damage(entry.read_bytes())
        entry.write_bytes(damaged[entry])
    assert toy.run() == ("10 1 2", True)
    assert all(entry.read_bytes() != data for entry, data in damaged.items())


def test_kernels_work_where_nothing_can_be_written(toy):
    toy.cache = toy.folder / "toy_settings.py" / "cache"  # Not even root can write inside a file.
    assert toy.run() == ("10 1 2", True)


BOTH_GAMES = """
import pharaoh_gym
from numba.core import event

with event.install_recorder("numba:run_pass") as compiler_passes:
    for name in pharaoh_gym.game_names():
        game = pharaoh_gym.load(name, players={players})
        state = game.state_from_dict(game.new_state(1).resample(0).to_dict())
        state.play(state.legal_moves()[0])
        state.view(0).observation, state.scores, state.rewards
        batch = game.new_batch(2, seed=1)
        batch.observations, batch.masks
        batch.step(batch.random_actions())
        batch.playout()
print(len(compiler_passes.buffer))
"""


def test_a_second_process_compiles_nothing_even_with_other_options(tmp_path):
    finish(start(["-c", BOTH_GAMES.format(players=2)], tmp_path))
    assert finish(start(["-c", BOTH_GAMES.format(players=3)], tmp_path)) == ("0", False)


WORKERS = """
import multiprocessing
import pharaoh_gym

def play_out(batch=None):
    batch = inherited if batch is None else batch
    batch.playout()
    return batch.final_observations.tobytes(), batch.moves_played.tolist()

if __name__ == "__main__":
    inherited = pharaoh_gym.load("cheops", max_turns=20).new_batch(4, seed=1, threads=2)
    inherited.step(inherited.random_actions())  # Its threads are running when the workers start.
    results = []
    for method in {"fork", "spawn"} & set(multiprocessing.get_all_start_methods()):
        with multiprocessing.get_context(method).Pool(1) as pool:
            results.append(pool.apply(play_out, [] if method == "fork" else [inherited]))
    print(results == [play_out()] * len(results))
"""


def test_a_batch_plays_the_same_in_fork_and_spawn_workers(tmp_path):
    (tmp_path / "workers.py").write_text(WORKERS)
    assert finish(start(["workers.py"], tmp_path))[0] == "True"


FORK_DURING_A_COMPILE = """
import multiprocessing, threading, time
from numba.core.compiler_lock import global_compiler_lock
import pharaoh_gym

def compile_slowly():
    with global_compiler_lock:
        has_begun.set()
        time.sleep(1)

def count_moves():
    return len(pharaoh_gym.load("faraon").new_state().legal_moves())

pharaoh_gym.load("faraon")
has_begun = threading.Event()
threading.Thread(target=compile_slowly).start()
has_begun.wait()
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(count_moves).get(timeout=120) == count_moves())
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="This system cannot fork.")
def test_a_worker_that_is_forked_while_a_thread_compiles_can_compile(tmp_path):
    assert finish(start(["-c", FORK_DURING_A_COMPILE], tmp_path))[0] == "True"
