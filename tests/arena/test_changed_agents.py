"""A folder resumes with the agent that played its games, and with no other."""

import functools
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import pharaoh_agents
from pharaoh_gym import ArgumentError
from tests.arena import agents
from tests.arena.helpers import FARAON, play


class Mine(agents.First):
    def __init__(self, depth=1):
        self.depth = depth


class Slotted:
    __slots__ = ("depth",)

    def __init__(self, depth):
        self.depth = depth

    def act(self, view):
        return view.legal_actions()[0]


class Forgetful(agents.First):
    def __init__(self, model):
        pass


class Busy(agents.First):
    """Nothing that it holds is the same twice, or could be pickled."""

    def __init__(self):
        self.started, self.lock = time.perf_counter_ns(), threading.Lock()
        self.generator, self.me = np.random.default_rng(), self


def subclass(depth):
    return type("Deep", (agents.First,), {"depth": depth})


def closure(depth):
    return lambda observations, masks: masks.argmax(axis=1) + 0 * depth


def resume(agent, folder):
    return play({"mine": agent, "rival": "random"}, games=2, folder=folder)


@pytest.mark.parametrize(
    "make",
    [
        Mine,
        Slotted,
        subclass,
        closure,
        lambda depth: functools.partial(Mine, depth=depth),
        lambda depth: functools.partial(Forgetful, model=depth),
        lambda depth: lambda: Mine(depth),
        lambda depth: Mine({"layers": [np.full(5000, 0.5) + (np.arange(5000) == 2500) * depth]}),
        lambda depth: Mine(pharaoh_agents.load("heuristic", FARAON, patience=depth)),
    ],
)
def test_another_setting_is_refused_and_the_same_one_resumes(make, tmp_path):
    resume(make(1), tmp_path)
    resume(make(1), tmp_path)
    with pytest.raises(ArgumentError, match="of agent 1 have changed"):
        resume(make(3), tmp_path)


def test_the_refusal_names_the_attribute(tmp_path):
    resume(Mine(1), tmp_path)
    with pytest.raises(ArgumentError, match="its attribute 'depth'"):
        resume(Mine(3), tmp_path)


@pytest.mark.parametrize(
    "make",
    [
        Mine,
        lambda path: Mine(str(path)),
        lambda path: functools.partial(Forgetful, model=path),
        lambda path: f"{__file__}:Forgetful:model={path}",
    ],
)
def test_a_replaced_model_file_is_refused(make, tmp_path):
    model = tmp_path / "model.bin"
    model.write_text("first")
    resume(make(model), tmp_path / "run")
    model.write_text("first")
    resume(make(model), tmp_path / "run")
    model.write_text("other")
    with pytest.raises(ArgumentError, match="of agent 1 have changed"):
        resume(make(model), tmp_path / "run")


def test_a_network_that_has_trained_on_is_refused(tmp_path):
    torch = pytest.importorskip("torch")
    network = torch.nn.Linear(3, 3)
    resume(Mine(network), tmp_path)
    resume(Mine(network), tmp_path)
    network.bias.data += 1e-3
    with pytest.raises(ArgumentError, match="its attribute 'depth'"):
        resume(Mine(network), tmp_path)


def test_clocks_locks_and_generators_do_not_keep_an_agent_from_resuming(tmp_path):
    assert resume(Busy, tmp_path).games == resume(Busy, tmp_path).games == 2


def test_an_agent_can_say_what_identifies_it(tmp_path):
    def agent(depth, fingerprint):
        made = Mine(depth)
        made.fingerprint = fingerprint
        return made

    resume(agent(1, "a"), tmp_path)
    resume(agent(2, "a"), tmp_path)
    with pytest.raises(ArgumentError, match="its fingerprint"):
        resume(agent(1, "b"), tmp_path)


PROGRAM = """
import sys
from tests.arena.helpers import play
DEPTH = int(sys.argv[2])

class Mine:
    def __init__(self):
        self.words = {"settle", "city", "road", "claim"}

    def act(self, view):
        return view.legal_actions()[-DEPTH * (view.seat in {"a", "b", 1})]

play([Mine(), "ppo-v1"], games=2, folder=sys.argv[1])
"""


def test_another_process_resumes_unless_a_global_has_changed(tmp_path):
    def run(depth, hash_seed):
        command = [sys.executable, "-c", PROGRAM, tmp_path, str(depth)]
        env, root = os.environ | {"PYTHONHASHSEED": hash_seed}, Path(__file__).parents[2]
        return subprocess.run(command, env=env, cwd=root, capture_output=True, text=True)

    assert run(1, "1").returncode == run(1, "2").returncode == 0
    assert "of agent 1 have changed (its code)" in run(2, "1").stderr
