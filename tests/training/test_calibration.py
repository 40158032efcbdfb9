import numpy as np
import pytest
from typer.testing import CliRunner

import pharaoh_agents
import pharaoh_gym
from pharaoh_agents.networks import TrainedWeights
from pharaoh_app.cli import build_app
from pharaoh_gym import ArgumentError
from pharaoh_training.calibration import fit_chances, measure_chances
from tests.training.helpers import positions

FARAON = pharaoh_gym.load("faraon", stones=4, max_plies=220)


def test_a_fitted_head_predicts_results_and_changes_no_move():
    agent = pharaoh_agents.load("ppo-v1", FARAON)
    fitted = fit_chances(FARAON, agent.weights, games=400, opening_moves=200)
    found = measure_chances(FARAON, fitted, games=400, opening_moves=200)
    assert found.brier_score("head") < 0.9 * found.results.var()
    assert found.estimates["head"].mean() == pytest.approx(found.results.mean(), abs=0.03)
    batch, after = positions(FARAON, 12), pharaoh_agents.load("ppo-v1", FARAON, weights=fitted)
    old, new = (each.preferences_batch(batch.observations, batch.masks) for each in (agent, after))
    assert all(map(np.array_equal, old, new))
    with pytest.raises(ArgumentError, match="no head for chances"):
        agent.chances_batch(batch, 0)


def test_the_seats_own_chances_sum_to_one_in_cheops():
    game = pharaoh_gym.load("cheops")
    found = measure_chances(game, pharaoh_agents.load("ppo", game).weights, games=12)
    assert found.brier_score("head") < found.results.var()
    assert len(found.sums["head"]) == 4
    assert all(abs(each.mean - 1) < 0.1 for each in found.sums["head"][:3])


def test_chances_are_by_seat_number_and_end_as_the_result():
    game = pharaoh_gym.load("cheops", players=3, max_offers=0)
    agent, state = pharaoh_agents.load("ppo", game), game.new_state(1)
    idle = pharaoh_agents.load("random", game, seed=1)
    while state.scores[2] < 9:
        state.play((agent if state.to_move == 2 else idle).act(state.view(state.to_move)))
    assert agent.chances(state.view(2))[2] > 0.7
    assert agent.chances(state.view(0))[0] < 0.2
    assert agent.chances(state.view(0)).sum() == pytest.approx(1)
    while not state.is_over:
        state.play(agent.act(state.view(state.to_move)))
    assert agent.chances(state.view(1)).tolist() == [0, 0, 1]


def test_the_command_fits_and_draws_and_overwrites_no_weights(tmp_path):
    arguments = ["calibrate", "faraon", "ppo-v1", "-o", "max_plies=30", "--games", "9"]
    arguments += ["--fit", str(tmp_path / "a.safetensors"), "--plot", str(tmp_path / "a.png")]
    assert "The head has a Brier score" in CliRunner().invoke(build_app(), arguments).output
    assert TrainedWeights.load(tmp_path / "a.safetensors").has_chances
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert "exists already" in str(CliRunner().invoke(build_app(), arguments).exception)
