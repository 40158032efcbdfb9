"""What the tests of the solver and of its agents share."""

import pytest

import pharaoh_gym
from pharaoh_agents.faraon.solver import storage


def faraon(stones=7, **options):
    return pharaoh_gym.load("faraon", stones=stones, **options)


def position(game, neutral, owned=None, **more):
    return game.state_from_dict({"neutral": neutral, "owned": owned, **more})


def random_positions(game, size, plies=150):
    """A batch of games in play, at all stages."""
    batch = game.new_batch(size, seed=1)
    for _ in range(plies):
        batch.step(batch.agent_actions("weighted"))
    return batch


@pytest.fixture(autouse=True)
def table_folder(tmp_path, monkeypatch):
    """Tables go to a folder of the test's own. Kernels stay in the usual cache."""
    monkeypatch.setattr(storage, "cache_folder", lambda: tmp_path)
    return tmp_path / "tables"
