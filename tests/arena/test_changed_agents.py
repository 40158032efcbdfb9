"""A folder resumes with the agent that played its games, and with no other."""

import functools
import os
import re
import subprocess
import sys
import threading
import time
from pathlib import Path

import numba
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


class Declared(Forgetful):
    fingerprint = "a"


class Busy(agents.First):
    """Nothing that it holds is the same twice, or could be pickled."""

    def __init__(self):
        self.started, self.lock = time.perf_counter_ns(), threading.Lock()
        self.generator, self.me = np.random.default_rng(), self


def subclass(depth):
    return type("Deep", (agents.First,), {"depth": depth})


def closure(depth):
    return lambda observations, masks: masks.argmax(axis=1) + 0 * depth


def ask(messages, model):
    return "Pardon?"


def closure_over_a_dict(depth):
    settings = {"depth": depth}
    return lambda observations, masks: masks.argmax(axis=1) + 0 * settings["depth"]


def cached(depth):
    return Mine(functools.cache(lambda: depth))


def compiled(depth):
    return Mine(numba.njit(lambda x: x + depth))


class Client:
    """As an HTTP library's, with an address and connections that cannot be read."""

    __module__ = "http.client"

    def __init__(self, depth):
        self.base_url, self._connection = f"http://localhost/{depth}", (each for each in ())

    def __deepcopy__(self, memo):
        return self


def resume(agent, folder):
    return play({"mine": agent, "rival": "random"}, games=2, folder=folder)


@pytest.mark.parametrize(
    "make",
    [
        Mine,
        Slotted,
        subclass,
        closure,
        closure_over_a_dict,
        lambda depth: pharaoh_agents.TextAgent(functools.partial(ask, model=depth)),
        cached,
        compiled,
        lambda depth: Mine(Client(depth)),
        lambda depth: Mine(re.compile("a" * depth)),
        lambda depth: type("Listed", (agents.First,), {"depths": [depth]}),
        lambda depth: Mine(pharaoh_agents.load({1: "random", 3: "weighted"}[depth], FARAON)),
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


def test_a_named_folder_whose_files_changed_is_refused_but_may_hold_the_run(tmp_path):
    (tmp_path / "layers").mkdir()
    (tmp_path / "layers" / "1.bin").write_text("first")
    resume(Mine(str(tmp_path)), tmp_path / "run")
    resume(Mine(str(tmp_path)), tmp_path / "run")
    (tmp_path / "layers" / "1.bin").write_text("other")
    with pytest.raises(ArgumentError, match="its attribute 'depth'"):
        resume(Mine(str(tmp_path)), tmp_path / "run")


def test_an_agent_that_writes_to_a_folder_that_it_names_resumes_once_declared(tmp_path):
    (tmp_path / "log.txt").write_text("first")
    resume(f"{__file__}:Declared:model={tmp_path}", tmp_path / "run")
    (tmp_path / "log.txt").write_text("other")
    resume(f"{__file__}:Declared:model={tmp_path}", tmp_path / "run")
    with pytest.raises(ArgumentError, match="its parameters"):
        resume(f"{__file__}:Declared:model=other", tmp_path / "run")


def test_what_play_adds_to_a_shared_log_makes_no_other_agent(tmp_path):
    log = []

    class Logs(agents.First):
        def act(self, view):
            log.append(view.seat)
            return super().act(view)

    for games in (2, 4, 6):
        assert play([Logs, "random"], games=games, folder=tmp_path).games == games
    log[0] = "edited"
    with pytest.raises(ArgumentError, match="its code"):
        play([Logs, "random"], folder=tmp_path)


def test_an_agent_that_cannot_be_read_is_refused_until_it_is_declared(tmp_path):
    class Sealed(agents.First):
        def __init__(self):
            self.session = (each for each in ())

    with pytest.warns(UserWarning, match="cannot be resumed: its attribute 'session' holds a gen"):
        resume(Sealed, tmp_path / "a")
    with pytest.warns(UserWarning, match="cannot"), pytest.raises(ArgumentError, match="`fingerp"):
        resume(Sealed, tmp_path / "a")
    Sealed.fingerprint = "model a"
    assert resume(Sealed, tmp_path / "b").games == resume(Sealed, tmp_path / "b").games == 2


def test_the_names_of_our_classes_are_no_part_of_an_agent(tmp_path, request):
    rival = pharaoh_agents.load("heuristic", FARAON)
    entrants = [Mine(rival), "heuristic:patience=3"]
    play(entrants, games=2, folder=tmp_path)
    for kind in (type(rival), type(rival.parameters), type(FARAON)):
        request.addfinalizer(functools.partial(setattr, kind, "__qualname__", kind.__qualname__))
        kind.__qualname__ = "Renamed"
    assert play(entrants, games=4, folder=tmp_path).games == 4


def test_a_pinned_version_is_the_same_agent_as_the_bare_name(tmp_path):
    play(["weighted", "heuristic:patience=3"], games=2, folder=tmp_path)
    assert play(["weighted-v1", "heuristic-v1:patience=3"], games=4, folder=tmp_path).games == 4
    with pytest.raises(ArgumentError, match=r"agent 2 have changed \(its parameter 'patience'"):
        play(["weighted", "heuristic"], folder=tmp_path)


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
