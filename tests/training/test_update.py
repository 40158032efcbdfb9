import numpy as np
import pytest
import torch
from stable_baselines3.common.logger import Logger

import pharaoh_agents
from pharaoh_gym import ArgumentError
from pharaoh_training import train
from pharaoh_training.building import build_model, seat_league
from pharaoh_training.run_folder import Progress
from pharaoh_training.samples import inclusion_chances
from pharaoh_training.workers import Team
from tests.training.helpers import positions, tiny


def ready(recipe):
    model = build_model(recipe)
    seat_league(model, recipe, Progress(), {})
    return model


def test_inclusion_follows_the_priorities_up_to_certainty():
    chances = inclusion_chances(np.array([1.0, 100, 2, 1]), 0.5)
    assert chances == pytest.approx([0.25, 1, 0.5, 0.25])


def test_a_share_of_the_samples_is_weighted_to_stand_for_all():
    model = ready(tiny(update_share=0.25, tables=[{"games": 32, "opponents": "self"}]))
    samples = model.league.collect(64)
    drawn = [next(samples.minibatches(10**6, imitates=False)) for _ in range(50)]
    squares = (samples.advantages - samples.advantages.mean()) ** 2 / samples.advantages.var()
    assert all(abs(len(each.rows) - len(squares) / 4) <= 1 for each in drawn)
    assert np.mean([squares[each.rows].mean() for each in drawn]) > 1.5
    weighted = np.mean([each.weights @ squares[each.rows] for each in drawn])
    assert weighted == pytest.approx(1, abs=0.03)


def test_workers_that_share_an_update_reach_the_same_weights():
    changes = []
    for workers in (1, 3):
        model = ready(tiny(batch_size=1000))
        model.set_logger(Logger(None, []))
        model.policy.optimizer = torch.optim.SGD(model.policy.parameters())
        before, model.workers = model.policy.parameters_to_vector(), workers
        changes.append(model.learn(128).policy.parameters_to_vector() - before)
    assert np.linalg.norm(changes[0] - changes[1]) < 0.01 * np.linalg.norm(changes[0])


def test_a_shared_step_of_muon_is_the_same_step():
    results = []
    for workers in (1, 2, 3):
        policy, team = ready(tiny(optimizer="muon")).policy, Team(workers)
        for _ in range(3):
            for parameter in policy.parameters():
                parameter.grad = torch.randn_like(parameter)
            policy.optimizer.step(team=team)
        results.append(policy.parameters_to_vector())
    assert (results[0] != ready(tiny(optimizer="muon")).policy.parameters_to_vector()).all()
    assert all(np.array_equal(results[0], each) for each in results[1:])


@pytest.mark.parametrize("policy", ["board", "mlp"])
def test_a_gradient_is_clipped_as_a_whole_without_its_frozen_parameters(policy):
    model = ready(tiny(policy=policy, batch_size=1000, learning_rate=1, final_learning_rate=1))
    model.set_logger(Logger(None, []))
    model.policy.optimizer, model.max_grad_norm = torch.optim.SGD(model.policy.parameters()), 1e-3
    frozen = max(model.policy.parameters(), key=torch.numel).requires_grad_(False)
    kept, before = frozen.clone(), model.policy.parameters_to_vector()
    change = model.learn(128).policy.parameters_to_vector() - before
    assert np.linalg.norm(change) == pytest.approx(1e-3, rel=1e-3)
    assert frozen.equal(kept)


@pytest.mark.parametrize(
    ("policy", "hidden"),
    [
        ("board", ["trunk_1", "context", "action_1", "action_2"]),
        ("mlp", ["policy_net.0", "value_net.0"]),
    ],
)
def test_muon_takes_the_hidden_layers_and_adam_the_rest(tmp_path, policy, hidden):
    trained = train(tiny(policy=policy, optimizer="muon"), tmp_path).policy
    states = {name: trained.optimizer.state[each] for name, each in trained.named_parameters()}
    by_muon = [name for name, state in states.items() if "momentum" in state]
    assert [name.split(".", 1)[1] for name in by_muon] == [f"{name}.weight" for name in hidden]
    assert all(("exp_avg" in state) != (name in by_muon) for name, state in states.items())


def test_the_head_for_chances_learns_only_from_games_of_the_learner_alone():
    tables = [{"games": 4, "opponents": "self"}, {"games": 12, "options": {"players": 3}}]
    model = ready(tiny(chance_coef=1, tables=tables))
    samples = model.league.collect(20)
    (batch,) = samples.minibatches(10**6, imitates=False)
    totals = samples.targets(batch)["chances"].sum(axis=1)
    assert set(totals.round(4).tolist()) == {0, 1}
    assert 0.2 < totals.mean() < 0.3
    with pytest.raises(ArgumentError, match="no game has 'self' in every seat"):
        tiny(chance_coef=1).check_effects()


def test_the_head_learns_who_wins_and_plays_without_torch(tmp_path):
    tables = [{"games": 128, "opponents": "self", "opening_moves": 30}]
    settings = {"steps": 20_000, "batch_size": 128, "checkpoint_steps": 10**6, "value_lambda": 1}
    recipe = tiny(tables=tables, evaluation_games=0, learning_rate=3e-3, **settings)
    recipe = recipe.changed({"start": "ppo-v2", "chance_coef": 1, "options": {"max_plies": 400}})
    policy, game = train(recipe, tmp_path).policy, recipe.load_game()
    agent = pharaoh_agents.load("ppo", game, weights=str(tmp_path / "ppo.safetensors"))
    batch = positions(game, 48)
    chances = agent.chances_batch(batch, batch.to_move)[np.arange(48), batch.to_move]
    summaries = torch.tensor(agent.judge(batch.observations, batch.masks).summaries)
    wanted = policy.head("chances", policy.trunk(summaries))[:, :2].softmax(dim=1)[:, 0]
    np.testing.assert_allclose(chances, wanted.detach(), atol=1e-4)
    assert np.corrcoef(chances, agent.value_batch(batch, batch.to_move))[0, 1] > 0.7
