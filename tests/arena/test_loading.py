import copy
import sys

import pytest

import pharaoh_agents
import pharaoh_gym
from pharaoh_gym import ArgumentError, FormatError

SOURCE = """
class Plain:
    def act(self, view):
        return view.legal_actions()[0]

class Fussy(Plain):
    def __init__(self, seed, game, depth=1, label=""):
        self.given = game, seed, depth, label

class Batched:
    version = 7
    def act_batch(self, observations, masks):
        return masks.argmax(axis=1)

class Idle:
    pass
"""


@pytest.fixture
def game(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(SOURCE)
    (tmp_path / "broken.py").write_text("1 / 0")
    (tmp_path / "my agents").mkdir()
    (tmp_path / "my agents" / "mine.py").write_text(SOURCE.replace("[0]", "[-1]"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield pharaoh_gym.load("faraon")
    sys.modules.pop("mine", None)


@pytest.mark.parametrize(
    ("spec", "index"),
    [("mine:Plain", 0), ("mine.py:Plain", 0), ("my agents/mine.py:Plain", -1), ("mine:Batched", 0)],
)
def test_a_users_class_is_found_and_acts(game, spec, index):
    view = game.new_state(1).view(0)
    assert pharaoh_agents.load(spec, game).act(view) == view.legal_actions()[index]


def test_a_constructor_gets_what_it_names(game):
    agent = pharaoh_agents.load("mine:Fussy:depth=3,label=x.zip", game, seed=5)
    assert agent.given == (game, 5, 3, "x.zip")
    assert pharaoh_agents.load(type(agent), game, 6, depth=2).given == (game, 6, 2, "")
    assert pharaoh_agents.load(agent, game) is agent


def test_a_batch_agent_keeps_its_attributes_when_copied(game):
    agent = copy.deepcopy(pharaoh_agents.load("mine:Batched", game))
    assert isinstance(agent, pharaoh_gym.BatchAgent)
    assert agent.version == 7


def test_an_edited_file_is_read_anew(game, tmp_path):
    view = game.new_state(1).view(0)
    before = pharaoh_agents.load("mine.py:Plain", game)
    (tmp_path / "mine.py").write_text(SOURCE.replace("[0]", "[1]"))
    after = pharaoh_agents.load("mine.py:Plain", game)
    assert [before.act(view), after.act(view)] == view.legal_actions()


def test_a_name_is_seeded(game):
    view = game.new_state(1).view(0)
    agents = [pharaoh_agents.load("random", game, seed) for seed in (1, 1, 2)]
    first, same, other = ([agent.act(view) for _ in range(20)] for agent in agents)
    assert first == same != other


@pytest.mark.parametrize(
    ("spec", "error", "message"),
    [
        ("randum", ArgumentError, "Did you mean 'random'"),
        ("random:nodes", ArgumentError, "name=value"),
        ("mine:Plian", ArgumentError, "Did you mean 'Plain'"),
        ("mine:Idle", ArgumentError, "needs act"),
        ("mine:Plain:depth=2", ArgumentError, "Cannot make Plain"),
        ("mine.py", ArgumentError, "mine.py:MyAgent"),
        ("absent:Plain", ArgumentError, "No module named 'absent'"),
        ("absent.py:Plain", ArgumentError, "no file absent.py"),
        ("broken:Plain", ArgumentError, "ZeroDivisionError"),
        ("absent.zip", FormatError, "no saved model"),
        (3, ArgumentError, "3 is none"),
    ],
)
def test_a_mistake_is_named(game, spec, error, message):
    with pytest.raises(error, match=message):
        pharaoh_agents.load(spec, game)
