import numpy as np
import pytest

import pharaoh_agents
import pharaoh_gym
from pharaoh_agents.cheops.network_parts import PARTS
from pharaoh_agents.networks import TrainedWeights, encoder_for, encoding, weights
from pharaoh_agents.networks.provenance import stages_of
from pharaoh_gym import FormatError
from pharaoh_training import stored_recipe, train
from tests.training.helpers import positions, tiny

STILL = {"learning_rate": 0, "final_learning_rate": 0, "steps": 64, "evaluation_games": 0}


def test_a_run_starts_from_the_weights_of_an_encoder_that_its_own_extends(tmp_path, monkeypatch):
    def wider(game):
        second = PARTS.encoders[1](game)
        return second._replace(summary_size=second.summary_size + 8, extends=(second.kernel,))

    for module in (encoding, weights):
        parts = PARTS._replace(encoders=[*PARTS.encoders[:2], wider])
        monkeypatch.setattr(module, "parts_of", lambda _game, parts=parts: parts)
    recipe = tiny("cheops", **STILL).changed({"start": "ppo-v2", "encoder": 3})
    game, grown = recipe.load_game(), train(recipe, tmp_path).policy.export()
    assert len(grown.tensors["trunk_1"]) == encoder_for(game, 2).summary_size + 8
    batch = positions(game, 12)
    old, new = (
        pharaoh_agents.load("ppo-v2", game, **given).preferences_batch(
            batch.observations, batch.masks
        )
        for given in ({}, {"weights": grown})
    )
    assert all(map(np.array_equal, old, new))


@pytest.mark.parametrize(("name", "start"), [("faraon", "ppo-v1"), ("catan", "outsider")])
def test_a_widened_start_plays_as_before_and_then_uses_its_new_units(tmp_path, name, start):
    wider = {"start": start, "net_arch": [300, 160], "action_width": 128}
    recipe = tiny(name, **STILL).changed(wider)
    game, still = recipe.load_game(), train(recipe, tmp_path / "still").policy.export()
    assert (still.widths, still.action_width) == ([300, 160], 128)
    batch = positions(game, 12)
    old, new = (
        pharaoh_agents.load(start, game, **given).preferences_batch(batch.observations, batch.masks)
        for given in ({}, {"weights": still})
    )
    assert all(map(np.array_equal, old, new))

    moving = recipe.changed({"learning_rate": 1e-3, "steps": 256})
    moved = train(moving, tmp_path / "moved").policy.export()
    for tensor, first_new in ("trunk_2", 256), ("value", 128), ("logit", 64):
        assert not still.tensors[tensor][first_new:, :64].any()
        assert moved.tensors[tensor][first_new:, :64].any()


def test_weights_of_an_unrelated_encoder_are_refused(tmp_path):
    with pytest.raises(
        FormatError, match="encoder 1, which is not the start of cheops's encoder 2"
    ):
        train(tiny("cheops").changed({"start": "ppo-v1", "encoder": 2}), tmp_path)
    with pytest.raises(FormatError, match="read cheops's encoder 2"):
        train(tiny().changed({"start": "ppo-v2", "start_game": "cheops"}), tmp_path)


def test_weights_tell_of_all_their_stages_also_after_a_resume(tmp_path):
    train(tiny(**STILL).changed({"start": "ppo-v1"}), tmp_path / "a")
    start = str(tmp_path / "a/ppo.safetensors")
    second = tiny(tables=[{"games": 8, "opponents": "weighted"}], **STILL)
    train(second.changed({"start": start}), tmp_path / "b")
    train(stored_recipe(tmp_path / "b").changed({"steps": 128}), tmp_path / "b", resume=True)
    first, *later = stages_of(TrainedWeights.load(tmp_path / "b/ppo.safetensors").about)
    shipped = pharaoh_agents.load("ppo-v1", pharaoh_gym.load("faraon")).weights
    assert (first["steps"], first["teacher"]) == (shipped.about["steps"], "search:nodes=1000")
    assert [(each["start"], each["steps"], each["opponents"]) for each in later] == [
        ("ppo-v1", 64, ["pool", "random"]),
        (start, 128, ["weighted"]),
    ]
