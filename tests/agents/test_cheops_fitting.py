"""The scripts that make the heuristic's and the search's numbers."""

import numpy as np
import pytest

import pharaoh_gym
from cheops_env.ruleset import SCENARIO
from cheops_env.state import Position
from pharaoh_agents.cheops.heuristic import tuning
from pharaoh_agents.cheops.heuristic.planning import forget_plans
from pharaoh_agents.cheops.heuristic.tuned import CATAN, CHEOPS, Weights
from pharaoh_agents.cheops.search import SearchV2, fitting
from pharaoh_agents.cheops.search.elimination import CERTAIN, SearchMemory, as_heuristic
from pharaoh_agents.cheops.search.trait_weights import trait_weights
from pharaoh_agents.cheops.search.value import Trait, evaluate
from pharaoh_gym.native.kernels import entry
from pharaoh_gym.native.structs import struct_at
from tests.cheops.setups import cheops


def test_a_share_follows_its_vector_round_the_seats():
    tuner = tuning.Tuner(cheops())
    assert tuner.win_share(tuner.shipped, np.zeros_like(tuner.shipped), 10, seed=0) > 0.6


def test_tuning_improves_poor_weights():
    tuner = tuning.Tuner(pharaoh_gym.load("catan", players=2, max_offers=0))
    poor = np.zeros_like(tuner.shipped)
    tuned = tuner.tune(poor, generations=12, games=200, seed=0)
    assert tuner.win_share(tuned, poor, 200, seed=1) > 0.57


@entry
def value_of(position, tables, memory):
    world = struct_at(Position, position.ctypes.data)
    forget_plans(as_heuristic(struct_at(SearchMemory, memory.ctypes.data)))
    return evaluate(world, tables[0], world.to_move, memory[0])


@pytest.mark.parametrize("name", ["cheops", "catan"])
def test_the_fitted_model_is_the_one_that_the_search_evaluates(name):
    game = pharaoh_gym.load(name, shuffle=True)
    batch = game.new_batch(8, seed=0)
    for _ in range(300):
        batch.step(batch.agent_actions("heuristic"))
    weights, inputs = trait_weights(game.definition.rules), fitting.inputs_of(game, batch.states)
    for state, fitted in zip(batch, np.exp(fitting.log_chances(weights, inputs)), strict=True):
        position = np.frombuffer(state.fields, np.uint8).copy()
        value = value_of(position, game.definition.tables, SearchV2(game).new_memory())
        assert value / CERTAIN == pytest.approx(fitted[state.to_move], abs=1e-5)


def test_the_fit_finds_the_weights_behind_its_samples():
    weights = trait_weights(SCENARIO)
    inputs = np.random.default_rng(0).normal(0, 0.2, (1000, 4, *weights.shape))
    samples = fitting.Samples(inputs, np.exp(fitting.log_chances(weights, inputs)))
    assert fitting.fit(samples) == pytest.approx(weights, abs=0.01)


@pytest.mark.parametrize(("name", "shipped"), [("cheops", CHEOPS), ("catan", CATAN)])
def test_tuning_prints_source_that_replaces_the_shipped(capsys, name, shipped):
    tuning.main(name, generations=0, rough=False, deals=2)
    printed, names = capsys.readouterr().out, {"Weights": Weights}
    exec(printed, names)
    assert "wins 25.0% against three shipped" in printed
    assert names[name.upper()] == shipped


def test_fitting_prints_source_for_the_traits_that_the_game_has(capsys):
    fitting.main("catan", games=40)
    names = {"Trait": Trait}
    exec(capsys.readouterr().out, names)
    assert names["CATAN"][Trait.POINTS][1] > 0
    assert Trait.LONGEST_ROAD in names["CATAN"]
    assert Trait.BLESSED not in names["CATAN"]
