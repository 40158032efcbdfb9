import threading

import numpy as np
import pytest
import torch

import pharaoh_agents
import pharaoh_gym
from pharaoh_agents.networks import TrainedWeights
from pharaoh_gym import ArgumentError
from pharaoh_training import stored_recipe, train, train_challenger
from pharaoh_training.building import build_model, seat_league
from pharaoh_training.loss import Loss
from pharaoh_training.run_folder import Progress, RunFolder
from tests.training.helpers import tiny

MINE = """
class First:
    asked = 0

    def act(self, view):
        First.asked += 1
        return view.legal_actions()[0]
"""


@pytest.mark.parametrize(
    ("game", "policy"), [("cheops", "board"), ("faraon", "board"), ("faraon", "mlp")]
)
def test_an_update_sees_each_decision_as_it_was_made(game, policy):
    recipe = tiny(game, policy=policy, n_steps=40, tables=[{"games": 8, "opponents": "self"}] * 2)
    model = build_model(recipe)
    with torch.no_grad():  # A new policy is nearly uniform, which would hide a fault.
        for parameter in model.policy.parameters():
            parameter += 0.15 * torch.randn_like(parameter)
    seat_league(model, recipe, Progress(), {})
    model.league.collect(3)  # The next rollout then begins with decisions of this one.
    samples = model.league.collect(40)
    model.league.collect(200)  # It must not take the memory that `samples` still needs.
    (batch,) = samples.minibatches(10_000, imitates=False)
    # With these targets, the terms of an imitation's loss give away the outputs.
    samples._kept["advice"], samples.returns[:] = samples._kept["chosen"], -100
    log_probs, values = [], []
    for decision in batch.split(len(batch.rows)):
        losses = Loss.zeros()
        losses["imitates"] = True
        samples.gradient(model.policy, decision._replace(weights=np.ones(1)), losses)
        log_probs.append(-losses["imitation_loss"].item())
        values.append(losses["value_loss"].item() ** 0.5 - 100)
    np.testing.assert_allclose(log_probs, samples.log_probs[batch.rows], atol=2e-3, rtol=1e-3)
    np.testing.assert_allclose(values, samples.values[batch.rows], atol=2e-3, rtol=1e-3)
    assert samples.log_probs.std() > 0.1


def test_one_board_network_trains_on_many_maps_and_an_mlp_on_one(tmp_path):
    tables = [{"games": 8}, {"games": 8, "options": {"map": "aswan", "shuffle": True}}]
    assert train(tiny("cheops", tables=tables), tmp_path / "a").n_envs == 16
    with pytest.raises(ArgumentError, match="group 2 has another map"):
        train(tiny("cheops", tables=tables, policy="mlp"), tmp_path / "b")
    tables[1]["optional"] = True
    assert train(tiny("cheops", tables=tables, policy="mlp"), tmp_path / "b").n_envs == 8


def test_a_class_and_a_model_file_are_teacher_opponent_and_start(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    first, model = f"{tmp_path / 'mine.py'}:First", str(tmp_path / "a/model.zip")
    copying = {"teacher": first, "steps": 4096, "imitation_steps": 4096, "evaluate_against": []}
    taught = train(tiny(policy="mlp", imitation_learning_rate=0.03, **copying), tmp_path / "a")
    batch = taught.league.groups[0].rollouts.batch
    agrees = batch.agent_actions(model) == batch.masks.argmax(axis=1)
    assert agrees.mean() > 0.4

    still = {"learning_rate": 0, "final_learning_rate": 0}
    tables = [{"games": 8, "opponents": {first: 1, model: 1}}]
    again = train(tiny(policy="mlp", start=model, tables=tables, **still), tmp_path / "b")
    assert (again.policy.parameters_to_vector() == taught.policy.parameters_to_vector()).all()


def test_a_run_starts_from_a_shipped_network(tmp_path):
    recipe = tiny(learning_rate=0, final_learning_rate=0).changed({"start": "ppo-v1"})
    trained = train(recipe, tmp_path).policy.export()
    assert trained.record == pharaoh_agents.load("ppo-v1", recipe.load_game()).weights.record
    longer = stored_recipe(tmp_path).changed({"steps": 640})
    assert train(longer, tmp_path, resume=True).policy.export().record == trained.record


def test_challengers_are_trained_at_checkpoints_and_take_their_seats(tmp_path):
    tables = [{"games": 16, "opponents": "challenger"}]
    model = train(tiny(tables=tables, challenger_steps=256), tmp_path)
    seated = model.league.groups[0].snapshots["challenger"].agent.weights.record
    own = model.policy.export().record
    model.policy.load_state_dict(RunFolder(tmp_path).restore(model.policy).challenger)
    assert seated == model.policy.export().record != own


def test_a_challenger_learns_from_every_decision():
    assert tiny(update_share=0.25).for_challenger(1000).update_share == 1


def test_both_directions_are_evaluated(tmp_path):
    settings = {"learning_rate": 0, "final_learning_rate": 0, "evaluation_games": 100}
    train(tiny(steps=1, **settings).changed({"start": "ppo-v1"}), tmp_path)
    (result,) = RunFolder(tmp_path).evaluations()
    assert result.conceded_high < 0.2 < 0.8 < result.low


def test_a_challenger_trains_against_any_agent_and_goes_on_after_a_stop(tmp_path):
    class Last:
        asked = 0

        def act_batch(self, observations, masks):
            self.asked += len(masks)
            return masks.shape[1] - 1 - np.argmax(masks[:, ::-1], axis=1)

    game, target = pharaoh_gym.load("faraon", stones=3), Last()
    path = train_challenger(game, target, tmp_path, steps=1000)
    asked = target.asked
    assert asked > 500
    assert train_challenger(game, target, tmp_path, steps=1000) == path
    assert target.asked < asked + 50
    assert game.new_batch(50, seed=1).playout([path, "random"])[:, 0].mean() > 0.5


def test_a_challenger_starts_from_its_target_and_from_many_openings(tmp_path):
    game = pharaoh_gym.load("faraon", stones=3, max_plies=200)
    first, second = (
        TrainedWeights.load(
            train_challenger(game, "ppo-v1", tmp_path / str(seed), steps=96, seed=seed)
        )
        for seed in (0, 1)
    )
    target = pharaoh_agents.load("ppo-v1", game).weights
    for weights in (first, second):
        assert 0 < abs(weights.tensors["trunk_1"] - target.tensors["trunk_1"]).max() < 0.01
    assert first.record != second.record
    assert [each.opening_moves for each in stored_recipe(tmp_path / "0").tables] == [6, 30, 150]


def test_a_challenger_of_lookahead_weights_keeps_their_way_of_playing(tmp_path):
    game = pharaoh_gym.load("faraon", stones=3, max_plies=200)
    weights = TrainedWeights.load(train_challenger(game, "ppo-v2", tmp_path, steps=96))
    assert weights.usual_temperature == 0.2
    assert stored_recipe(tmp_path).ent_coef == 0


def test_workers_share_the_games_but_never_an_agent_in_python(tmp_path):
    class Noting:
        threads = frozenset()

        def act_batch(self, observations, masks):
            Noting.threads |= {threading.current_thread()}
            return masks.argmax(axis=1)

    tables = [{"games": 25, "opponents": "self"}, {"games": 5, "opponents": "mine"}]
    model = train(tiny(tables=tables, workers=3), tmp_path, agents={"mine": Noting()})
    assert [len(group.rollouts) for group in model.league.groups] == [9, 8, 8, 5]
    assert [group.is_compiled() for group in model.league.groups] == [True, True, True, False]
    assert Noting.threads == {threading.current_thread()}
