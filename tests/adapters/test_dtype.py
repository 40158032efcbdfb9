"""Observations as floats, and normalising them."""

import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecNormalize

import cheops_env
from pharaoh_gym import ArgumentError
from pharaoh_gym.sb3 import VecShapeReward
from tests.adapters.helpers import KINDS, make, masks_of, random_legal, reset, step

OPTIONS = {"players": 2, "max_turns": 4}


def observations_of(env):
    """All that it hands out in a few episodes."""
    rng, seen, ends = np.random.default_rng(0), list(reset(env, 1)), 0
    while ends < 5:
        observations, _, ended = step(env, random_legal(masks_of(env), rng))
        seen += [*observations, *(each.get("final_obs", each["last"]) for each in ended)]
        ends += len(ended)
    return seen


@pytest.mark.parametrize("dtype", ["float32", np.float32])
@pytest.mark.parametrize(
    ("kind", "settings"),
    [*((kind, {}) for kind in KINDS), ("vector", {"autoreset_mode": "SameStep"})],
)
def test_floats_have_the_same_values_and_fit_their_space(kind, settings, dtype):
    env = make(kind, "cheops", dtype=dtype, **OPTIONS, **settings)
    floats = observations_of(env)
    assert np.array_equal(
        floats, observations_of(make(kind, "cheops", dtype="uint8", **OPTIONS, **settings))
    )
    space = getattr(env, "single_observation_space", env.observation_space)
    assert {each.dtype for each in floats} == {space.dtype} == {np.dtype("float32")}
    assert all(each in space for each in floats)
    assert np.array_equal(space.high, env.game.observation_layout.high)


def test_pettingzoo_gives_floats_too():
    env = cheops_env.env(dtype="float32")
    env.reset(seed=1)
    seen = env.last()[0]
    assert seen["observation"].dtype == env.state().dtype == env.state_space.dtype == np.float32
    assert seen in env.observation_space("player_0")
    assert np.array_equal(seen["observation"], env.game_state.observe(0))


@pytest.mark.parametrize("dtype", ["int8", "flaot32", float, None, 3, [("a",)]])
@pytest.mark.parametrize("kind", KINDS)
def test_another_dtype_is_refused(kind, dtype):
    with pytest.raises(ArgumentError, match='"uint8" or "float32"'):
        make(kind, "faraon", dtype=dtype)


def learner(kind, dtype, **settings):
    env = make(kind, "faraon", dtype=dtype)
    normalised = VecNormalize(env if kind == "sb3" else DummyVecEnv([lambda: env]), **settings)
    return MaskablePPO("MlpPolicy", normalised, n_steps=8, batch_size=8, n_epochs=1)


@pytest.mark.parametrize("kind", ["sb3", "single"])
def test_normalised_observations_are_stored_whole_or_refused(kind):
    stored = learner(kind, "float32").learn(8).rollout_buffer.observations
    assert stored.min() < 0
    assert (stored % 1).any()
    assert learner(kind, "uint8", norm_obs=False).learn(8).num_timesteps >= 8
    with pytest.raises(ArgumentError, match='dtype="float32"'):
        learner(kind, "uint8").learn(8)


def test_by_default_normalised_observations_from_other_processes_are_stored_whole():
    env = VecNormalize(SubprocVecEnv([lambda: make("single", "faraon")], start_method="fork"))
    model = MaskablePPO("MlpPolicy", env, n_steps=8, batch_size=8, n_epochs=1).learn(8)
    env.close()
    assert model.rollout_buffer.observations.min() < 0


def test_shaping_reads_floats_but_refuses_scaled_ones():
    def rewards(env):
        env.seed(1)
        env.reset()
        return [env.step(masks_of(env).argmax(axis=1))[1].tolist() for _ in range(8)]

    floats, plain = (make("sb3", "cheops", dtype=dtype) for dtype in ("float32", "uint8"))
    shaped = rewards(VecShapeReward(floats))
    assert np.any(shaped)
    assert shaped == rewards(VecShapeReward(plain))
    with pytest.raises(ArgumentError, match="inside the one that scales"):
        rewards(VecShapeReward(VecNormalize(floats)))
