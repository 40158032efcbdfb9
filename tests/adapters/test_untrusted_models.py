"""A shared model is played without running anything from its files."""

import base64
import json
import pickle
import zipfile
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

import pharaoh_gym
from pharaoh_gym import FormatError
from pharaoh_gym.sb3 import make_vec_env
from pharaoh_training import BoardPolicy
from tests.released import models

GAME = models.GAME


class Touches:
    """Unpickling it makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def with_entry(source, target, key, content):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        files = {name: old.read(name) for name in old.namelist()}
        entry = {key: {":serialized:": base64.b64encode(content).decode()}}
        data = json.dumps(json.loads(files["data"]) | entry)
        for name, stored in (files | ({key: content} if "." in key else {"data": data})).items():
            new.writestr(name, stored)
    return target


def plays_as(model, spec, scale=lambda observations, masks: observations):
    observations, masks = models.positions()
    expected, _ = model.predict(scale(observations, masks), action_masks=masks, deterministic=True)
    agent = pickle.loads(pickle.dumps(pharaoh_gym.load_agent(spec, GAME)))
    return len(set(expected)) > 3 and np.array_equal(agent.act_batch(observations, masks), expected)


def test_no_entry_of_a_model_is_run(tmp_path):
    source, mark = models.model_path("mlp"), tmp_path / "mark"
    keys = [*json.loads(zipfile.ZipFile(source).read("data")), "env"]
    refused = set()
    for key in [*keys, "policy.pth", "policy.optimizer.pth"]:
        path = with_entry(source, tmp_path / "model.zip", key, pickle.dumps(Touches(mark), 2))
        try:
            pharaoh_gym.load_agent(path, GAME)
        except FormatError:
            refused.add(key)
        assert not mark.exists(), key
    needed = {"policy_class", "policy_kwargs", "observation_space", "action_space", "_last_obs"}
    assert refused == needed | {"policy.pth"}

    path = with_entry(source, tmp_path / "model.zip", "extra", pickle.dumps(Touches(mark)))
    pharaoh_gym.load_agent(f"{path}:trust=true", GAME)
    assert mark.exists()


def test_nothing_in_a_normalize_file_is_run(tmp_path):
    mark, path = tmp_path / "mark", tmp_path / "scaling.pkl"
    spec = f"{models.model_path('mlp')}:normalize={path}"
    env = VecNormalize(make_vec_env(GAME, dtype="float32"))
    env.extra = Touches(mark)
    env.save(path)
    pharaoh_gym.load_agent(spec, GAME)
    path.write_bytes(pickle.dumps(Touches(mark)))
    with pytest.raises(FormatError, match=r"touch.*trust=true"):
        pharaoh_gym.load_agent(spec, GAME)
    assert not mark.exists()


@pytest.mark.parametrize(
    ("policy", "settings"),
    [
        ("MlpPolicy", {"activation_fn": torch.nn.ReLU, "optimizer_class": torch.optim.AdamW}),
        ("MlpPolicy", {"features_extractor_class": FlattenExtractor, "net_arch": [np.int64(9)]}),
        (BoardPolicy, {"game": GAME}),
    ],
)
def test_an_ordinary_model_needs_no_trust(policy, settings, tmp_path):
    env = make_vec_env(GAME)
    model = MaskablePPO(policy, env, lambda left: left / 99, policy_kwargs=settings, seed=1)
    model.save(tmp_path / "model.zip")
    assert plays_as(model, tmp_path / "model.zip")


def test_a_model_of_dict_observations_plays_with_its_scaling(tmp_path):
    env = gymnasium.make("faraon_env:Faraon-v0", game=GAME)
    mask = gymnasium.spaces.MultiBinary(GAME.num_actions)
    space = gymnasium.spaces.Dict([("observation", env.observation_space), ("action_mask", mask)])
    seen = gymnasium.wrappers.TransformObservation(
        env, lambda own: {"observation": own, "action_mask": env.action_masks()}, space
    )
    scaled = VecNormalize(DummyVecEnv([lambda: seen]), norm_obs_keys=["observation"])
    model = MaskablePPO("MultiInputPolicy", scaled, n_steps=64, n_epochs=1, seed=1).learn(64)
    model.save(tmp_path / "model.zip")
    scaled.save(tmp_path / "scaling.pkl")
    assert plays_as(
        model,
        f"{tmp_path / 'model.zip'}:normalize={tmp_path / 'scaling.pkl'}",
        lambda own, masks: scaled.normalize_obs({"observation": own, "action_mask": masks}),
    )


def test_a_model_with_a_class_of_its_own_needs_trust(tmp_path):
    class Halved(FlattenExtractor):
        def forward(self, observations):
            return observations / 2

    settings = {"features_extractor_class": Halved}
    model = MaskablePPO("MlpPolicy", make_vec_env(GAME), policy_kwargs=settings, seed=1)
    model.save(path := tmp_path / "model.zip")
    with pytest.raises(FormatError, match=r"code of its own.*trust=true"):
        make_vec_env(GAME, opponents=path)
    observations, masks = models.positions()
    expected, _ = model.predict(observations, action_masks=masks, deterministic=True)
    trusted = pharaoh_gym.load_agent(f"{path}:trust=true", GAME)
    assert np.array_equal(trusted.act_batch(observations, masks), expected)
