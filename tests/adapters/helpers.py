"""One way to drive all three single-seat environments, so that a test covers each of them."""

import gymnasium
import numpy as np
import pytest

import cheops_env  # noqa: F401
import faraon_env  # noqa: F401

KINDS = ["single", "vector", "sb3"]
SHORT = {"faraon": {"stones": 3}, "cheops": {"target": 4, "max_offers": 0}}


def first_legal(observations, masks):
    return masks.argmax(axis=1)


def last_legal(observations, masks):
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


def random_legal(masks, rng):
    return (masks * rng.uniform(1, 2, masks.shape)).argmax(axis=-1)


def make(kind, name, size=4, **settings):
    if kind == "single":
        return gymnasium.make(f"{name.title()}-v0", **settings)
    if kind == "vector":
        return gymnasium.make_vec(f"{name.title()}-v0", size, **settings)
    return pytest.importorskip("pharaoh_gym.sb3").make_vec_env(name, size, **settings)


def reset(env, seed):
    if isinstance(env, gymnasium.Env | gymnasium.vector.VectorEnv):
        return np.atleast_2d(env.reset(seed=seed)[0])
    env.seed(seed)
    return env.reset()


def masks_of(env):
    return np.atleast_2d(env.unwrapped.action_masks())


def step(env, actions):
    """The observations, the rewards, and a dict for each episode that ended."""
    if isinstance(env, gymnasium.Env):
        observation, reward, terminated, truncated, info = env.step(actions[0])
        ended = []
        if terminated or truncated:
            ended = [info | {"reward": reward, "truncated": truncated, "last": observation}]
            observation, _ = env.reset()
        return observation[None], np.array([reward]), ended
    if isinstance(env, gymnasium.vector.VectorEnv):
        observations, rewards, terminated, truncated, info = env.step(actions)
        info |= info.pop("final_info", {})
        ended = [
            {key: values[game] for key, values in info.items() if not key.startswith("_")}
            | {"reward": rewards[game], "truncated": truncated[game], "last": observations[game]}
            for game in np.flatnonzero(terminated | truncated)
        ]
        return observations, rewards, ended
    observations, rewards, dones, infos = env.step(actions)
    ended = [
        infos[game]
        | {"reward": rewards[game], "truncated": infos[game]["TimeLimit.truncated"]}
        | {"last": infos[game]["terminal_observation"]}
        for game in np.flatnonzero(dones)
    ]
    return observations, rewards, ended


def trace(env, steps, seed=0):
    """All that random legal play sees in some steps, as plain data."""
    rng, seen = np.random.default_rng(seed), []
    for _ in range(steps):
        observations, rewards, _ = step(env, random_legal(masks_of(env), rng))
        seen.append((observations.tobytes(), rewards.tolist()))
    return seen


def endings(env, count):
    rng, found = np.random.default_rng(0), []
    while len(found) < count:
        found += step(env, random_legal(masks_of(env), rng))[2]
    return found
