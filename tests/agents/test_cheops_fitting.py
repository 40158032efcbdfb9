"""The scripts that make the heuristic's and the search's numbers."""

import numpy as np
import pytest

from cheops_env.state import Position
from pharaoh_agents.cheops.heuristic import tuning
from pharaoh_agents.cheops.heuristic.planning import forget_plans
from pharaoh_agents.cheops.heuristic.tuned import CHEOPS as BALANCED
from pharaoh_agents.cheops.heuristic.tuned import Weights
from pharaoh_agents.cheops.search import Search, fitting
from pharaoh_agents.cheops.search.elimination import CERTAIN, SearchMemory, as_heuristic
from pharaoh_agents.cheops.search.value import Trait, evaluate
from pharaoh_gym.native.kernels import entry
from pharaoh_gym.native.structs import struct_at
from tests.cheops.setups import cheops


def test_the_tuned_vector_is_the_shipped_style():
    assert tuning.as_weights(tuning.SHIPPED) == BALANCED


def test_a_share_follows_its_entrant_round_the_seats():
    poor = np.zeros_like(tuning.SHIPPED)
    shares = tuning.win_shares(cheops(), [poor, tuning.SHIPPED, poor, poor], 10, seed=0)
    assert shares[1] > 0.6
    assert shares.sum() == pytest.approx(1)


def test_tuning_improves_poor_weights():
    game, poor = cheops(players=2, max_offers=0), np.zeros_like(tuning.SHIPPED)
    tuned = tuning.tune(game, poor, generations=8, games=80, seed=0)
    assert tuning.win_shares(game, [tuned, poor], 100, seed=1)[0] > 0.6


@entry
def value_of(position, tables, memory):
    world = struct_at(Position, position.ctypes.data)
    forget_plans(as_heuristic(struct_at(SearchMemory, memory.ctypes.data)))
    return evaluate(world, tables[0], world.to_move, memory[0])


def test_the_fitted_model_is_the_one_that_the_search_evaluates():
    game = cheops(shuffle=True)
    batch = game.new_batch(8, seed=0)
    for _ in range(300):
        batch.step(batch.agent_actions("heuristic"))
    chances = np.exp(fitting.log_chances(fitting.SHIPPED, fitting.inputs_of(game, batch.states)))
    for state, fitted in zip(batch, chances, strict=True):
        position = np.frombuffer(state.fields, np.uint8).copy()
        value = value_of(position, game.definition.tables, Search(game).new_memory())
        assert value / CERTAIN == pytest.approx(fitted[state.to_move], abs=1e-5)


def test_the_fit_finds_the_weights_behind_its_samples():
    inputs = np.random.default_rng(0).normal(0, 0.2, (1000, 4, *fitting.SHIPPED.shape))
    samples = fitting.Samples(inputs, np.exp(fitting.log_chances(fitting.SHIPPED, inputs)))
    assert fitting.fit(samples) == pytest.approx(fitting.SHIPPED, abs=0.01)


def test_the_scripts_print_source_that_replaces_the_shipped(capsys):
    tuning.main(generations=0, rough=False, deals=2)
    fitting.main(games=40)
    printed, names = capsys.readouterr().out, {"Trait": Trait, "Weights": Weights}
    exec(printed, names)
    assert "wins 25.0% against three shipped" in printed
    assert names["BALANCED"] == BALANCED
    assert list(names["TRAIT_WEIGHTS"]) == list(Trait)
    assert names["TRAIT_WEIGHTS"][Trait.POINTS][1] > 0
