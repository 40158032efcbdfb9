"""The standard wrappers, arguments and kinds of integer that users bring."""

import pickle
import pydoc

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from sb3_contrib.common.maskable.utils import get_action_masks

import cheops_env
import pharaoh_gym
from pharaoh_gym import ArgumentError, PharaohError
from pharaoh_gym.sb3 import VecShapeReward
from pharaoh_gym.shaping import ShapeReward, VectorShapeReward
from tests.adapters.helpers import KINDS, endings, make, masks_of, reset, step, trace
from tests.released import models

WRAPPERS = {"single": ShapeReward, "vector": VectorShapeReward, "sb3": VecShapeReward}


class Index:
    def __init__(self, number):
        self.number = int(number)

    def __index__(self):
        return self.number


@pytest.mark.parametrize(("repeat_flags", "is_once"), [(False, True), (True, False)])
def test_without_repeated_flags_each_game_is_counted_once(repeat_flags, is_once):
    settings = {"autoreset_mode": "Disabled", "repeat_flags": repeat_flags, "max_plies": 150}
    env = RecordEpisodeStatistics(make("vector", "faraon", 64, **settings))
    reset(env, 1)
    for _ in range(80):
        env.step(masks_of(env).argmax(axis=1))
    assert (env.episode_count == 64) == is_once


def test_shaping_pays_nothing_to_a_game_that_sits_out_unflagged():
    def rewards(repeat_flags):
        settings = {"autoreset_mode": "Disabled", "repeat_flags": repeat_flags, "target": 4}
        env = VectorShapeReward(make("vector", "cheops", opponents="weighted", **settings))
        reset(env, 1)
        return [paid for _, paid in trace(env, 400)]

    once = rewards(False)
    assert once == rewards(True)
    assert not any(once[-1])


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_list_of_seeds_and_a_step_limit_work_as_in_gymnasiums_own_vector(mode):
    settings = {"max_episode_steps": 25, "stones": 3, "opponents": "weighted"}
    ours = make("vector", "faraon", autoreset_mode=mode, **settings)
    sync = {"vectorization_mode": "sync", "vector_kwargs": {"autoreset_mode": mode}}
    theirs = make("vector", "faraon", **sync, **settings)
    for _ in range(2):
        assert np.array_equal(ours.reset(seed=[5, 6, 7, 8])[0], theirs.reset(seed=5)[0])
        ends = np.zeros(2, int)
        for _ in range(140):
            actions = ours.action_masks().argmax(axis=1)
            stepped, expected = ours.step(actions), theirs.step(actions)
            assert all(map(np.array_equal, stepped[:3], expected[:3]))
            assert np.array_equal(stepped[3], expected[3] & ~expected[2])
            ends += np.sum(stepped[2:4], axis=1)
        assert ends.all()


def test_a_step_limit_starts_anew_only_in_the_games_that_are_reset():
    env = make("vector", "cheops", 2, max_episode_steps=5, autoreset_mode="Disabled")
    reset(env, 1)
    trace(env, 3)
    env.reset(options={"reset_mask": np.array([True, False])})
    flags = [env.step(env.action_masks().argmax(axis=1))[3] for _ in range(5)]
    assert np.argmax(flags, axis=0).tolist() == [4, 1]


def test_a_step_limit_truncates_in_sb3():
    env = make("sb3", "cheops", max_episode_steps=7)
    reset(env, 1)
    ended = {(each["episode"]["l"], each["truncated"], each["reward"]) for each in endings(env, 9)}
    assert ended == {(7, True, 0)}


@pytest.mark.parametrize(
    "wrong", [{"max_episode_steps": 0}, {"max_episode_steps": 2.5}, {"repeat_flags": "False"}]
)
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(ArgumentError, match=next(iter(wrong))):
        make("vector", "faraon", **wrong)


@pytest.mark.filterwarnings("ignore:.*(An illegal action|different from the unwrapped)")
def test_a_shaped_environment_passes_the_check_and_is_rebuilt_from_its_spec():
    env = ShapeReward(make("single", "cheops", target=5, max_episode_steps=30), weight=0.5, gamma=1)
    check_env(env, skip_render_check=True)
    specs = env.spec, EnvSpec.from_json(env.spec.to_json()), pickle.loads(pickle.dumps(env)).spec
    reset(env, 1)
    expected = trace(env, 40)
    for twin in map(gymnasium.make, specs):
        reset(twin, 1)
        assert trace(twin, 40) == expected


def test_a_vector_environment_is_rebuilt_from_its_spec():
    env = make("vector", "faraon", max_episode_steps=5, dtype="float32")
    twin = gymnasium.make_vec(env.spec)
    assert np.array_equal(reset(env, 1), reset(twin, 1))
    assert trace(env, 20) == trace(twin, 20)


@pytest.mark.parametrize("kind", KINDS)
def test_our_wrappers_show_the_masks_and_the_game(kind):
    env = make(kind, "cheops")
    wrapped = WRAPPERS[kind](WRAPPERS[kind](env))
    reset(wrapped, 1)
    assert np.array_equal(wrapped.action_masks(), env.action_masks())
    assert wrapped.game == env.game
    if kind != "vector":
        assert np.array_equal(get_action_masks(wrapped), env.action_masks())


@pytest.mark.parametrize("integer", [torch.tensor, np.array, np.uint16, Index])
@pytest.mark.parametrize("kind", KINDS)
def test_any_integer_is_an_action_a_seat_and_a_seed(kind, integer):
    plain, other = make(kind, "faraon", seat=1), make(kind, "faraon", seat=integer(1))
    assert np.array_equal(reset(plain, 3), reset(other, integer(3)))
    actions = masks_of(plain).argmax(axis=1)
    assert np.array_equal(step(plain, actions)[0], step(other, list(map(integer, actions)))[0])
    actions = masks_of(plain).argmax(axis=1)
    assert np.array_equal(step(plain, actions)[0], step(other, torch.tensor(actions))[0])


@pytest.mark.parametrize("integer", [torch.tensor, np.array, np.uint16, Index])
def test_any_integer_is_an_action_in_pettingzoo(integer):
    env = cheops_env.env()
    env.reset(seed=integer(1))
    move = env.game_state.legal_moves()[0]
    env.step(integer(env.game_state.action(move)))
    assert env.game_state.history == [move]


@pytest.mark.parametrize("wrong", [torch.tensor(1.0), torch.tensor(True), np.True_, True])
@pytest.mark.parametrize("kind", KINDS)
def test_a_float_or_a_truth_value_is_no_action(kind, wrong):
    env = make(kind, "faraon")
    reset(env, 1)
    with pytest.raises(PharaohError, match="integer"):
        step(env, [wrong] * 4)


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_model_is_an_opponent(kind):
    path = models.model_path("mlp")
    specs = [path, str(path), pharaoh_gym.load_agent(path, models.GAME), "random"]
    envs = [make(kind, "faraon", opponents=spec, **models.GAME.options) for spec in specs]
    for env in envs:
        reset(env, 1)
    *same, other = (trace(env, 10) for env in envs)
    assert same[0] == same[1] == same[2] != other


def test_help_explains_a_games_env():
    assert "render_mode" in pydoc.render_doc(cheops_env.env)
