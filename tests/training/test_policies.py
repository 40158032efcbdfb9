import copy

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO

import pharaoh_agents
import pharaoh_gym
from pharaoh_gym.sb3 import make_vec_env
from pharaoh_training import BoardPolicy, MlpPolicy
from pharaoh_training.buffer import Buffer
from tests.training.helpers import positions

GAMES = [
    ("faraon", {}),
    ("faraon", {"players": 4, "stones": 4}),
    ("cheops", {}),
    ("cheops", {"players": 2, "ship_moves": True}),
    ("cheops", {"players": 3, "shuffle": True, "map": "nubia"}),
]


def board_policy(game, **shape):
    settings = {"game": game, **shape}
    model = MaskablePPO(BoardPolicy, make_vec_env(game), policy_kwargs=settings, seed=1)
    with torch.no_grad():  # New layers have no biases and tiny heads, which would hide a fault.
        for parameter in model.policy.parameters():
            parameter += 0.03 * torch.randn_like(parameter)
    return model.policy


def assert_agent_matches(agent, policy, batch):
    with torch.no_grad():
        seen = torch.tensor(batch.observations)
        probabilities = policy.get_distribution(seen, batch.masks).distribution.probs.numpy()
        values = policy.predict_values(seen).numpy()[:, 0]
    for index, seat in enumerate(batch.to_move):
        preferred, value = agent.preferences(batch[index].view(seat))
        np.testing.assert_allclose(preferred, probabilities[index], atol=2e-4)
        assert value == pytest.approx(np.clip(values[index], -1, 1), abs=1e-4)
    chosen = probabilities[np.arange(len(batch)), batch.agent_actions(agent)]
    np.testing.assert_allclose(chosen, probabilities.max(axis=1), atol=2e-4)
    assert probabilities.max(axis=1).std() > 0.01


@pytest.mark.parametrize(("name", "options"), GAMES)
def test_the_compiled_network_gives_the_torch_networks_output(name, options):
    game = pharaoh_gym.load(name, **options)
    policy = board_policy(game)
    agent = pharaoh_agents.load("ppo", game, weights=policy.export())
    assert_agent_matches(agent, policy, positions(game))


@pytest.mark.parametrize(
    "shape", [{"net_arch": [5]}, {"net_arch": [70, 33, 130], "action_width": 128}]
)
def test_it_does_so_at_any_width_and_depth(shape):
    game = pharaoh_gym.load("faraon")
    policy = board_policy(game, encoder=1, **shape)
    agent = pharaoh_agents.load("ppo", game, weights=policy.export())
    assert agent.weights.widths == shape["net_arch"]
    assert_agent_matches(agent, policy, positions(game))


@pytest.mark.parametrize("spec", ["ppo", "ppo-v1"])
@pytest.mark.parametrize("name", ["faraon", "cheops"])
def test_the_shipped_agent_gives_the_torch_networks_output(name, spec):
    game = pharaoh_gym.load(name)
    agent, policy = pharaoh_agents.load(spec, game, temperature=0), board_policy(game)
    policy.adopt(agent.weights)
    assert_agent_matches(agent, policy, positions(game))


@pytest.mark.parametrize("supported", [False, True])
def test_bfloat16_is_used_only_where_the_processor_has_it(monkeypatch, supported):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": supported})
    game = pharaoh_gym.load("faraon")
    policy, seen = board_policy(game), torch.tensor(positions(game).observations)
    exact = policy.predict_values(seen)
    policy.uses_bfloat16 = True
    assert torch.equal(policy.predict_values(seen), exact) is not supported


def test_our_mlp_policy_is_the_stock_one():
    game = pharaoh_gym.load("cheops")
    stock = MaskablePPO("MlpPolicy", make_vec_env(game), seed=1).policy
    ours = MaskablePPO(MlpPolicy, make_vec_env(game), seed=2).policy
    with torch.no_grad():
        stock.action_net.weight *= 100
        stock.action_net.bias += torch.randn_like(stock.action_net.bias)
    ours.load_state_dict(stock.state_dict())
    batch = positions(game)
    sample = [torch.tensor(a) for a in (batch.observations, batch.random_actions(), batch.masks)]
    for policy in (stock, ours):
        sum(part.sum() for part in policy.evaluate_actions(*sample)).backward()
    for got, wanted in zip(
        ours.evaluate_actions(*sample), stock.evaluate_actions(*sample), strict=True
    ):
        torch.testing.assert_close(got, wanted, atol=1e-4, rtol=1e-4)
    for got, wanted in zip(ours.parameters(), stock.parameters(), strict=True):
        torch.testing.assert_close(got.grad, wanted.grad, atol=1e-3, rtol=1e-3)


def test_actions_are_drawn_from_the_policy_with_their_log_probabilities():
    game = pharaoh_gym.load("faraon")
    policy, batch = board_policy(game), positions(game)
    with torch.no_grad():
        policy.layers["logit"].weight *= 20
        seen = torch.tensor(batch.observations[-1:]).repeat(4000, 1)
        masks = batch.masks[-1:].repeat(4000, axis=0)
        actions, _, log_probs = policy(seen, action_masks=masks)
        wanted = policy.get_distribution(seen[:1], masks[:1]).distribution.probs[0]
    torch.testing.assert_close(log_probs.exp(), wanted[actions], atol=1e-4, rtol=1e-3)
    np.testing.assert_allclose(
        np.bincount(actions, minlength=len(wanted)) / 4000, wanted, atol=0.03
    )


@pytest.mark.parametrize("name", ["faraon", "cheops"])
def test_the_board_policy_takes_any_observation_with_no_mask(name):
    game = pharaoh_gym.load(name)
    policy = copy.deepcopy(board_policy(game))
    noise = np.random.default_rng(0).integers(0, 256, (6, game.observation_layout.size), np.uint8)
    noise[::2] &= 1
    actions, _ = policy.predict(noise)
    assert actions.shape == (6,)
    with pytest.raises(pharaoh_gym.ArgumentError, match="rows of"):
        policy.predict_values(torch.tensor(noise[:, 1:]))
    with pytest.raises(pharaoh_gym.ArgumentError, match="normalised"):
        policy.predict_values(torch.tensor(noise / 7))
    with pytest.raises(pharaoh_gym.ArgumentError, match="allows no action"):
        policy.predict(noise, action_masks=np.zeros((6, game.num_actions), bool))


def test_the_buffer_shows_half_its_samples_in_the_mirror():
    game = pharaoh_gym.load("faraon")
    env, batch = make_vec_env(game), positions(game)
    spaces, size = (env.observation_space, env.action_space), len(batch)
    buffer = Buffer(1, *spaces, "cpu", n_envs=size, symmetries=game.symmetries)
    actions, numbers = batch.random_actions(), torch.arange(float(size))
    zeros = np.zeros(size)
    buffer.add(
        batch.observations, actions, zeros, zeros, numbers, numbers, action_masks=batch.masks
    )

    (sample,) = buffer.get()
    mirror = game.board.mirror
    for row, index in enumerate(sample.old_values.long().tolist()):
        state, move = batch[index], batch[index].move_text(actions[index])
        if row < size // 2:
            stored = state.to_dict()
            stored["neutral"] = mirror[stored["neutral"]].tolist()
            stored["owned"] = [square and int(mirror[square]) for square in stored["owned"]]
            state, (verb, *squares) = game.state_from_dict(stored), move.split()
            move = " ".join([verb, *(str(mirror[int(square)]) for square in squares)])
        assert (sample.observations[row].numpy() == state.observe(state.to_move)).all()
        assert (sample.action_masks[row].numpy() == state.mask).all()
        assert sample.actions[row] == state.action(move)
