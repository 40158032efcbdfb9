import zipfile

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecNormalize

import pharaoh_agents
import pharaoh_gym
from pharaoh_gym import FormatError
from pharaoh_gym.sb3 import make_vec_env
from tests.arena.helpers import FARAON, play, results


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    network = {"net_arch": {"pi": [16], "vf": [8]}, "share_features_extractor": False}
    model = MaskablePPO("MlpPolicy", make_vec_env(FARAON, 2), policy_kwargs=network, seed=1)
    path = tmp_path_factory.mktemp("models") / "my model.zip"
    model.save(path)
    return model, path


def test_a_saved_model_plays_as_it_predicts(saved):
    model, path = saved
    batch = FARAON.new_batch(50, seed=1)
    for _ in range(20):
        batch.step(batch.random_actions())
    expected, _ = model.predict(batch.observations, action_masks=batch.masks, deterministic=True)
    agent = pharaoh_agents.load(path, FARAON)
    assert len(set(expected)) > 5
    assert np.array_equal(agent.act_batch(batch.observations, batch.masks), expected)
    assert agent.act(batch[3].view(batch[3].to_move)) == expected[3]


def test_a_sampling_model_follows_its_seed_and_spares_the_global_one(saved):
    batch, spec = FARAON.new_batch(50, seed=1), f"{saved[1]}:deterministic=false"
    before = torch.get_rng_state()
    first, same, other = (
        pharaoh_agents.load(spec, FARAON, seed).act_batch(batch.observations, batch.masks).tolist()
        for seed in (1, 1, 2)
    )
    assert first == same != other
    assert torch.equal(torch.get_rng_state(), before)
    assert results(play([spec, "random"])) == results(play([spec, "random"]))
    assert not play([spec, "random"]).forfeits


def test_a_wrong_file_is_refused_with_the_reason(saved, tmp_path):
    with pytest.raises(FormatError, match="another game or map"):
        pharaoh_agents.load(saved[1], pharaoh_gym.load("cheops"))
    (tmp_path / "cut.zip").write_bytes(saved[1].read_bytes()[:1000])
    with pytest.raises(FormatError, match="cut short"):
        pharaoh_agents.load(tmp_path / "cut.zip", FARAON)
    zipfile.ZipFile(tmp_path / "empty.zip", "w").close()
    with pytest.raises(FormatError, match="cannot be loaded as a MaskablePPO"):
        pharaoh_agents.load(tmp_path / "empty.zip", FARAON)


def test_a_model_that_saw_scaled_values_plays_only_with_its_scaling(tmp_path):
    env = VecNormalize(make_vec_env(FARAON, 4, seed=1, dtype="float32"))
    model = MaskablePPO("MlpPolicy", env, n_steps=16, n_epochs=1, seed=1).learn(64)
    model.save(path := tmp_path / "model.zip")
    env.save(scaling := tmp_path / "vecnormalize.pkl")
    with pytest.raises(FormatError, match=r"scaled observations.*normalize="):
        pharaoh_agents.load(path, FARAON)
    batch = FARAON.new_batch(50, seed=1)
    for _ in range(8):
        batch.step(batch.random_actions())
    seen, masks = batch.observations, batch.masks
    expected, _ = model.predict(env.normalize_obs(seen), action_masks=masks, deterministic=True)
    assert (batch.agent_actions(f"{path}:normalize={scaling}") == expected).all()
    assert (batch.agent_actions(f"{path}:normalize=none") != expected).any()
    agent = pharaoh_agents.load(path, FARAON, normalize=env.normalize_obs)
    assert (agent.act_batch(seen, masks) == expected).all()
    with pytest.raises(FormatError, match="does not fit"):
        pharaoh_agents.load(path, FARAON, normalize=lambda values: values[:, :3])
    assert make_vec_env(FARAON, 2, opponents=f"{path}:normalize={scaling}").reset().any()
