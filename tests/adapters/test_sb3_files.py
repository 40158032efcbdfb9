"""Saved models load, whichever Python saved them."""

import base64
import json
import pickle
import platform
import zipfile
from pathlib import Path

import cloudpickle
import gymnasium
import pytest

from pharaoh_gym import FormatError
from pharaoh_gym.sb3 import load_model, make_vec_env
from tests.released import models

# Calling it crashes Python 3.11. The tests say that 3.10 saved it, which is foreign to them all.
FOREIGN = (Path(__file__).parents[1] / "samples" / "schedule-python-3.13.pickle").read_bytes()


def saved(folder, python, **entries):
    """The sample model as that Python would have saved it, with these pickles."""
    with zipfile.ZipFile(models.model_path("mlp")) as old:
        files = {name: old.read(name) for name in old.namelist() if name != "system_info.txt"}
    stored = {key: {":serialized:": base64.b64encode(v).decode()} for key, v in entries.items()}
    files["data"] = json.dumps(json.loads(files["data"]) | stored)
    files |= {"system_info.txt": f"- Python: {python}\n"} if python else {}
    with zipfile.ZipFile(folder / "model.zip", "w") as new:
        for name, content in files.items():
            new.writestr(name, content)
    return folder / "model.zip"


def choices(model):
    observations, masks = models.positions()
    return model.predict(observations, action_masks=masks, deterministic=True)[0].tolist()


@pytest.mark.parametrize("python", ["3.10.13", None])
def test_another_pythons_schedules_are_never_run(python, tmp_path):
    path = saved(tmp_path, python, learning_rate=FOREIGN, lr_schedule=FOREIGN, clip_range=FOREIGN)
    assert choices(load_model(path)) == choices(load_model(models.model_path("mlp")))

    env = make_vec_env(models.GAME, 8)
    with pytest.warns(UserWarning, match="replaces its clip_range\\."):
        model = load_model(path, env, learning_rate=0.01)
    assert model.learn(64).policy.optimizer.param_groups[0]["lr"] == 0.01


def test_a_model_that_was_saved_over_bytes_goes_on_over_floats():
    path = models.model_path("mlp")
    env = gymnasium.make("faraon_env:Faraon-v0", game=models.GAME)
    model = load_model(path, env, learning_rate=0.01)
    assert choices(model) == choices(load_model(path))
    assert model.learn(8).rollout_buffer.observations.dtype == "float32"
    with pytest.raises(FormatError, match="spaces do not match"):
        load_model(path, gymnasium.make("cheops_env:Cheops-v0"))


def test_this_pythons_schedule_is_kept(tmp_path):
    schedule = cloudpickle.dumps(lambda remaining: remaining / 8)
    entries = {"learning_rate": schedule, "lr_schedule": schedule}
    assert load_model(saved(tmp_path, platform.python_version(), **entries)).lr_schedule(1) == 1 / 8


def test_a_policy_in_another_pythons_byte_code_is_refused_unless_it_is_given(tmp_path):
    path = saved(tmp_path, "3.10.13", policy_class=FOREIGN)
    with pytest.raises(FormatError, match="policy_class as the byte code"):
        load_model(path)
    sample = load_model(models.model_path("mlp"))
    mended = load_model(path, custom_objects={"policy_class": sample.policy_class})
    assert choices(mended) == choices(sample)


def test_a_wrong_file_is_named(tmp_path):
    with pytest.raises(FormatError, match="No such file"):
        load_model(tmp_path / "model.zip")
    path = saved(tmp_path, None, policy_class=pickle.dumps(dict))
    with pytest.raises(FormatError, match="cannot be loaded as a MaskablePPO"):
        load_model(path)
    path.write_bytes(path.read_bytes()[:999])
    with pytest.raises(FormatError, match="cut short"):
        load_model(path)
