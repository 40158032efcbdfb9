"""What is particular to Stable-Baselines3."""

import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3.common.vec_env import VecNormalize

from pharaoh_gym import ArgumentError
from pharaoh_gym.sb3 import make_vec_env
from tests.adapters.helpers import first_legal, trace

SMALL = {"n_steps": 8, "batch_size": 32, "n_epochs": 1, "policy_kwargs": {"net_arch": [4]}}


@pytest.mark.filterwarnings("error")
def test_maskable_ppo_trains_on_rollouts_whose_rows_belong_together():
    env = make_vec_env("faraon", 4, seat=0, max_plies=6, on_illegal="raise")
    model = MaskablePPO("MlpPolicy", env, seed=1, **SMALL).learn(32)
    buffer = model.rollout_buffer
    is_start = (buffer.observations == env.game.new_state().observe(0)).all(axis=-1)
    expected = np.arange(8) % 3 == 0
    assert (is_start.reshape(4, 8) == expected).all()
    assert (expected == buffer.episode_starts.T).all()
    assert [episode["l"] for episode in model.ep_info_buffer] == [3] * 8
    assert evaluate_policy(model, env, 4, return_episode_rewards=True) == ([0] * 4, [3] * 4)


def test_a_seed_waits_for_the_reset_and_is_used_once():
    env, twin = make_vec_env("cheops", 4, seed=1), make_vec_env("cheops", 4, seed=1)
    start = env.reset()
    twin.reset()
    env.seed(1)
    assert trace(env, 20) == trace(twin, 20)
    assert (env.reset() == start).all()
    assert (env.reset() != start).any()


def test_an_ending_comes_with_the_new_game_and_the_last_observation():
    env = make_vec_env("faraon", 2, seat=0, max_plies=2)
    start = env.reset()
    observations, rewards, dones, infos = env.step(first_legal(None, env.action_masks()))
    assert (observations == start).all()
    assert (rewards.dtype, dones.tolist()) == (np.float32, [True, True])
    assert infos[0]["TimeLimit.truncated"] is True
    assert env.game.observation_layout["on_squares"].of(infos[0]["terminal_observation"]) > 0
    assert infos[0] is not infos[1]


def test_masks_are_found_through_wrappers():
    env = make_vec_env("cheops", 3, seed=1)
    wrapped = VecNormalize(env)
    wrapped.reset()
    assert is_masking_supported(wrapped)
    assert (get_action_masks(wrapped) == env.action_masks()).all()
    np.testing.assert_equal(env.env_method("action_masks", indices=2), [env.action_masks()[2]])
    assert not env.has_attr("no_such_thing")


def test_what_the_games_do_not_have_is_an_error():
    env = make_vec_env("faraon", 2)
    with pytest.raises(ArgumentError, match="only method"):
        env.env_method("step", 0)
    with pytest.raises(ArgumentError, match="no 'seat' to set"):
        env.set_attr("seat", 1)
    with pytest.raises(ArgumentError, match="indices must be from 0 to 1"):
        env.get_attr("game", 2)
