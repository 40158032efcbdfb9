import base64
import io
import json
import shlex
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import numpy as np
import pytest
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger

import pharaoh_agents
import pharaoh_gym
from pharaoh_agents.networks import TrainedWeights
from pharaoh_app.options import load_game
from pharaoh_gym import ArgumentError, FormatError
from pharaoh_gym.files import lock_folder
from pharaoh_training import callbacks, load_recipe, stored_recipe, train
from pharaoh_training.reporting import arena_command, train_with_report
from pharaoh_training.run_folder import RunFolder, recipe_to_resume
from tests.training.helpers import tiny

ROOT = Path(__file__).parents[2]


class Watch(BaseCallback):
    """Calls `look(model)` between each rollout and its update, and keeps what it returns."""

    def __init__(self, look):
        super().__init__()
        self.look, self.seen = look, []

    def _on_rollout_end(self):
        self.seen.append(self.look(self.model))

    def _on_step(self):
        return True


def win_rates(folder):
    return [each["win_rate"] for each in json.loads((folder / "evaluations.json").read_text())]


def test_ppo_learns_faraon_from_nothing(tmp_path):
    settings = {"n_steps": 16, "batch_size": 256, "n_epochs": 2, "learning_rate": 2e-3}
    recipe = tiny(
        steps=30_000, tables=[{"games": 64}], evaluation_games=200, gamma=0.95, **settings
    )
    recipe = recipe.changed({"checkpoint_steps": 10**6})
    train(
        recipe.changed({"steps": 1, "learning_rate": 0, "final_learning_rate": 0}), tmp_path / "a"
    )
    train(recipe, tmp_path / "b")
    assert win_rates(tmp_path / "a")[-1] < 0.7 < 0.85 < win_rates(tmp_path / "b")[-1]


def test_lookahead_teaches_faraon(tmp_path):
    lesson = {"teacher": "lookahead", "imitation_steps": 16_384, "batch_size": 256, "gamma": 0.94}
    recipe = tiny(steps=16_384, tables=[{"games": 128, "opponents": "self"}], **lesson)
    train(recipe.changed({"evaluation_games": 200, "checkpoint_steps": 10**6}), tmp_path)
    assert win_rates(tmp_path)[-1] > 0.3  # New weights win next to none in so few plies.


def test_lookahead_teaches_a_game_of_three_and_hands_over_to_ppo(tmp_path):
    settings = {"teacher": "lookahead", "imitation_steps": 16_384, "batch_size": 256, "gamma": 0.94}
    recipe = tiny(steps=16_640, tables=[{"games": 128}], learning_rate=1e-5, **settings)
    options = {"players": 3, "stones": 3, "max_plies": 150}
    changes = {"options": options, "evaluation_games": 120, "checkpoint_steps": 10**6}
    train(recipe.changed(changes), tmp_path)
    assert win_rates(tmp_path)[-1] > 0.7


def test_the_command_takes_an_option_at_its_default(tmp_path):
    (tmp_path / "r.toml").write_text('game = "cheops"\nsteps = 1\nevaluation_games = 4\n')
    options = ["-o", "shuffle=false", "-o", "max_turns=8", "--folder", tmp_path / "run"]
    command = [sys.executable, "-m", "pharaoh_app", "train", tmp_path / "r.toml", *options]
    subprocess.run(command, capture_output=True, check=True)
    assert stored_recipe(tmp_path / "run").load_game() == pharaoh_gym.load("cheops", max_turns=8)


def test_imitation_teaches_cheops(tmp_path):
    recipe = tiny("cheops", steps=30_000, imitation_steps=30_000, tables=[{"games": 64}])
    settings = {"batch_size": 128, "evaluation_games": 60, "checkpoint_steps": 10**6}
    train(recipe.changed(settings | {"options": {"max_turns": 300, "max_offers": 0}}), tmp_path)
    assert win_rates(tmp_path)[-1] > 0.7


@pytest.mark.parametrize("policy", ["board", "mlp"])
def test_a_run_leaves_a_whole_folder_whose_agents_play(tmp_path, policy):
    recipe = tiny("cheops", policy=policy, imitation_steps=128, shaping=0.1, bfloat16=True)
    train(recipe, tmp_path)
    assert len(win_rates(tmp_path)) == 2
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert "torch" in json.loads((tmp_path / "versions.json").read_text())
    assert any((tmp_path / "tensorboard").iterdir())
    game = stored_recipe(tmp_path).load_game()
    assert game == recipe.load_game()
    state = game.new_state(1)
    files = ["model.zip", "ppo.safetensors"] if policy == "board" else ["model.zip"]
    for name in files:
        agent = pharaoh_agents.load(str(tmp_path / name), game)
        assert agent.act(state.view(0)) in state.legal_actions()


@pytest.mark.parametrize(("workers", "share"), [(1, 1), (2, 1), (2, 0.25)])
def test_a_seed_repeats_a_run(tmp_path, workers, share):
    first, second, other = (
        train(
            tiny(seed=seed, workers=workers, update_share=share, optimizer="muon"),
            tmp_path / str(i),
        ).policy.parameters_to_vector()
        for i, seed in enumerate([1, 1, 2])
    )
    assert (first == second).all()
    assert (first != other).any()


def test_a_users_own_policy_and_callback_are_used(tmp_path):
    class Own(MaskableActorCriticPolicy):
        pass

    watch = Watch(lambda model: (type(model.policy), model.policy.net_arch))
    train(
        tiny(imitation_steps=128),
        tmp_path,
        policy=Own,
        policy_kwargs={"net_arch": [7]},
        callbacks=[watch],
    )
    assert watch.seen == [(Own, [7])] * 4


def test_shaping_fades_and_imitation_ends(tmp_path):
    watch = Watch(
        lambda model: (model.league.groups[0].rollouts.shaping_weight, model.is_imitating)
    )
    recipe = tiny("cheops", shaping=0.2, shaping_steps=256, imitation_steps=128)
    train(recipe, tmp_path, callbacks=[watch])
    assert watch.seen == [(0.2, True), (0.1, False), (0, False), (0, False)]


def test_the_pools_seats_get_past_weights(tmp_path):
    def look(model):
        opponent = model.league.groups[1].snapshots["pool"].agent.weights.record
        return model.policy.export().record.tobytes(), opponent.tobytes()

    watch = Watch(look)
    train(tiny(steps=2048, pool_size=3), tmp_path, callbacks=[watch])
    learner = [own for own, _ in watch.seen]
    ages = [now - learner.index(opponent) for now, (_, opponent) in enumerate(watch.seen)]
    assert min(ages) == 0
    assert 2 <= max(ages) <= 5


@pytest.mark.parametrize(("optimizer", "moment"), [("adam", "exp_avg"), ("muon", "momentum")])
def test_resuming_restores_the_policy_the_optimiser_and_the_pool(tmp_path, optimizer, moment):
    first = train(tiny(optimizer=optimizer), tmp_path)

    def look(model):
        moments = model.policy.optimizer.state[model.policy.layers["trunk_1"].weight][
            moment
        ].clone()
        return model.num_timesteps, model.policy.parameters_to_vector(), moments

    watch = Watch(look)
    second = train(tiny(steps=768, optimizer=optimizer), tmp_path, resume=True, callbacks=[watch])
    steps, weights, moments = watch.seen[0]
    assert (steps, second.num_timesteps) == (640, 768)
    assert (weights == look(first)[1]).all()
    assert torch.equal(moments, look(first)[2])
    assert len(RunFolder(tmp_path).restore(second.policy).pool) == len(win_rates(tmp_path)) == 3


def test_a_run_is_never_overwritten_or_resumed_as_another(tmp_path):
    train(tiny(), tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    with pytest.raises(ArgumentError, match="already holds a run"):
        train(tiny(), tmp_path)
    with pytest.raises(FormatError, match="another policy"):
        train(tiny(policy="mlp"), tmp_path, resume=True)
    with pytest.raises(ArgumentError, match="net_arch cannot change"):
        train(tiny(net_arch=[8]), tmp_path, resume=True)
    with lock_folder(tmp_path), pytest.raises(ArgumentError, match="run"):
        train(tiny(steps=768), tmp_path, resume=True)
    with pytest.raises(ArgumentError, match="another game"):
        train(tiny("cheops"), tmp_path, resume=True)
    assert before == {path: path.read_bytes() for path in tmp_path.glob("*.*")}


def test_a_folder_under_the_home_folder_is_guarded_too(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    train(tiny(steps=16), "~/run")
    assert stored_recipe("~/run").steps == 16
    with pytest.raises(ArgumentError, match="already holds a run"):
        train(tiny(), "~/run")


@pytest.mark.parametrize("resume", [False, True])
def test_results_with_no_checkpoint_are_not_overwritten(tmp_path, resume):
    (tmp_path / "ppo.safetensors").write_text("kept")
    with pytest.raises(ArgumentError, match="no checkpoint"):
        train(tiny(), tmp_path, resume=resume)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


def test_resuming_checks_the_named_recipe_and_the_sizes(tmp_path):
    train(tiny(steps=16), tmp_path)
    assert recipe_to_resume(tmp_path, tiny(), {"steps": 32}).steps == 32
    with pytest.raises(ArgumentError, match="differs from this recipe in steps, gamma"):
        recipe_to_resume(tmp_path, tiny(gamma=0.5), {})
    with pytest.raises(ArgumentError, match="of faraon, not of cheops"):
        recipe_to_resume(tmp_path, tiny("cheops"), {})
    with pytest.raises(ArgumentError, match="may be up to"):
        train(tiny(n_steps=100_000, tables=[{"games": 64}]), tmp_path, resume=True)


def test_a_rollout_stops_where_the_imitation_or_the_run_ends(tmp_path):
    watch = Watch(lambda model: (model.num_timesteps, model.is_imitating))
    train(tiny(steps=200, imitation_steps=48), tmp_path, callbacks=[watch])
    assert watch.seen == [(48, True), (176, False), (208, False)]


@pytest.mark.parametrize("failing", ["draw_curve", "evaluate"])
def test_a_failure_at_a_checkpoint_loses_no_steps(tmp_path, monkeypatch, failing):
    with monkeypatch.context() as patch:
        patch.setattr(callbacks, failing, lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            train(tiny(steps=128), tmp_path)
    watch = Watch(lambda model: model.num_timesteps)
    train(tiny(steps=128), tmp_path, resume=True, callbacks=[watch])
    assert watch.seen == []
    assert TrainedWeights.load(tmp_path / "ppo.safetensors").about["steps"] == 128


def test_the_report_prints_on_a_console_that_lacks_a_letter(tmp_path, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.setattr(sys, "stdout", console)
    train_with_report(tiny(steps=16), tmp_path / "běh")
    console.seek(0)
    assert "b\\u011bh" in console.read()


def test_the_suggested_match_has_the_options_of_the_run():
    options = {"players": 3, "map": "sinai", "shuffle": True, "points": {"army": 1}}
    recipe = load_recipe("cheops", options=options)
    for each in (recipe, recipe.with_all_options()):
        words = shlex.split(arena_command(each, Path("my run")))
        assert words[2:6] == ["cheops", str(Path("my run/ppo.safetensors")), *["heuristic"] * 2]
        assert load_game("cheops", words[7::2]) == recipe.load_game()
    assert "-o" not in arena_command(load_recipe("cheops").with_all_options(), Path("run")).split()


def test_the_command_resumes_after_it_is_killed(tmp_path):
    folder, command = tmp_path / "run", [sys.executable, "-m", "pharaoh_app", "train"]
    arguments = [ROOT / "tests/samples/recipe-v1.toml", "--folder", folder, "--steps", "1000000000"]
    with subprocess.Popen([*command, *arguments], stdout=subprocess.DEVNULL) as process:
        while not (folder / "evaluations.json").exists() and process.poll() is None:
            time.sleep(0.05)
        process.kill()
    done = RunFolder(folder).evaluations()
    goal = done[-1].steps + 2048
    arguments = ["--resume", "--folder", folder, "--steps", str(goal)]
    output = subprocess.run(
        [*command, *arguments], capture_output=True, text=True, check=True
    ).stdout
    evaluations = RunFolder(folder).evaluations()
    assert evaluations[: len(done)] == done
    assert evaluations[-1].steps == goal
    assert "against random" in output


def test_a_last_minibatch_of_one_sample_trains(tmp_path):
    recipe = tiny(tables=[{"games": 25}], n_steps=41, batch_size=1024, steps=3075)
    assert np.isfinite(train(recipe, tmp_path).policy.parameters_to_vector()).all()


@pytest.mark.parametrize("policy", ["board", "mlp"])
def test_weights_that_are_not_finite_never_replace_good_ones(tmp_path, policy):
    def spoil(model):
        next(model.policy.parameters()).data.fill_(np.nan)
        list(model.policy.parameters())[-1].data.fill_(np.nan)

    train(tiny(policy=policy), tmp_path)
    kept = [*tmp_path.glob("*.safetensors"), tmp_path / "model.zip"]
    before = [path.read_bytes() for path in kept]
    with pytest.raises(ArgumentError, match="no longer finite"):
        train(tiny(policy=policy, steps=1024), tmp_path, resume=True, callbacks=[Watch(spoil)])
    assert before == [path.read_bytes() for path in kept]


def test_a_saved_model_holds_no_byte_code(tmp_path):
    train(tiny(), tmp_path)
    stored = json.loads(zipfile.ZipFile(tmp_path / "model.zip").read("data"))
    pickles = [each[":serialized:"] for each in stored.values() if ":serialized:" in str(each)]
    assert len(pickles) > 5
    assert not any(b"CodeType" in base64.b64decode(each) for each in pickles)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="There is no GPU.")
@pytest.mark.parametrize("policy", ["board", "mlp"])
def test_a_run_on_a_gpu_learns_and_resumes(tmp_path, policy):
    recipe = tiny(policy=policy, device="cuda", imitation_steps=128, workers=2)
    first = train(recipe, tmp_path).policy.parameters_to_vector()
    model = train(recipe.changed({"steps": 768}), tmp_path, resume=True)
    assert model.policy.device.type == "cuda"
    assert (model.policy.parameters_to_vector() != first).any()


@pytest.mark.parametrize("sample", ["run-v1", "run-v2", "run-v3"])
def test_each_versions_run_folder_resumes(tmp_path, sample):
    shutil.copytree(ROOT / "tests/samples" / sample, tmp_path, dirs_exist_ok=True)
    model = train(stored_recipe(tmp_path).changed({"steps": 384}), tmp_path, resume=True)
    assert model.num_timesteps == 384
    assert [each.steps for each in RunFolder(tmp_path).evaluations()] == [256, 384]


@pytest.mark.parametrize("game", ["cheops", "faraon"])
def test_the_script_trains_and_reports(tmp_path, game):
    script = [sys.executable, ROOT / f"training/train_{game}.py"]
    small = ["steps=1", "n_steps=2", "evaluation_games=4", "evaluate_against="]
    done = subprocess.run(
        [*script, *small], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert "heuristic" in done.stdout
    assert (tmp_path / "runs" / game / "ppo.safetensors").is_file()


def test_a_trained_model_learns_on_with_a_new_count_of_steps(tmp_path):
    model = train(tiny(evaluation_games=0), tmp_path)
    model.set_logger(Logger(None, []))
    assert model.learn(128).num_timesteps == 128
