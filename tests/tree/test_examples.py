"""The two examples that learn, at a small size."""

import importlib

import numpy as np
import pytest

import pharaoh_gym
from pharaoh_agents.faraon.solver import load_table
from tests.solver.helpers import table_folder  # noqa: F401


@pytest.fixture
def example(monkeypatch, request):
    monkeypatch.syspath_prepend(request.config.rootpath / "examples")
    return importlib.import_module


def test_alphazero_learns_the_solvers_values(example, monkeypatch):
    alphazero, game = example("alphazero"), pharaoh_gym.load("faraon", stones=2, max_plies=60)
    monkeypatch.setattr(alphazero, "GAMES", 96)
    network, positions = alphazero.train(game, rounds=8), game.new_batch(500, seed=5)
    for _ in range(50):
        positions.step(positions.random_actions())
    _, values = network.evaluate(positions.observations, positions.masks)
    assert np.corrcoef(values, load_table(game).outcomes(positions)[0])[0, 1] > 0.3
    assert alphazero.play_against("random", network, game, 20).sum() > 0


def test_the_graph_network_imitates_on_a_map_that_it_never_saw(example):
    graphs, options = example("graph_network"), {"max_offers": 0, "target": 5}
    network = graphs.train(pharaoh_gym.load("catan", **options), 1, games=80, test_games=4)
    unseen = pharaoh_gym.load("catan", map=graphs.LONG_ISLAND, **options)
    observations, masks, actions = graphs.demonstrations(unseen, 8, seed=0)
    chosen = network(unseen.graph, observations, masks).argmax(dim=1).numpy()
    by_chance = (1 / masks.sum(axis=1)).mean()
    assert (chosen == actions).mean() > by_chance + 0.15
