"""Each environment deals a new board for each episode, and its seed fixes them all."""

import gymnasium
import numpy as np
import pytest

import cheops_env
from tests.cheops.setups import cheops

OPTIONS = {"shuffle": True, "players": 3, "max_turns": 2}
LAYOUT = cheops(**OPTIONS).observation_layout


def pettingzoo(seed):
    env = cheops_env.env(**OPTIONS)
    env.reset(seed=seed)
    while True:
        seen, _, _, truncated, _ = env.last()
        assert env.observation_space(env.agent_selection).contains(seen)
        yield seen["observation"], truncated
        if truncated:
            env.reset()
        else:
            env.step(seen["action_mask"].argmax())


def single(seed):
    env = gymnasium.make("cheops_env:Cheops-v0", opponents="heuristic", **OPTIONS)
    (seen, info), truncated = env.reset(seed=seed), False
    while True:
        assert env.observation_space.contains(seen)
        yield seen, truncated
        if truncated:
            (seen, info), truncated = env.reset(), False
        else:
            seen, _, _, truncated, info = env.step(info["action_mask"].argmax())


def vector(seed):
    envs = gymnasium.make_vec(
        "cheops_env:Cheops-v0", 2, opponents="weighted", autoreset_mode="NextStep", **OPTIONS
    )
    envs.reset(seed=seed)
    while True:
        seen, _, _, truncated, _ = envs.step(envs.action_masks().argmax(axis=1))
        assert envs.observation_space.contains(seen)
        yield seen[1], truncated[1]


def sb3(seed):
    envs = pytest.importorskip("pharaoh_gym.sb3").make_vec_env("cheops", 2, seed=seed, **OPTIONS)
    envs.reset()
    while True:
        seen, _, done, infos = envs.step(np.argmax(envs.env_method("action_masks"), axis=1))
        yield infos[1]["terminal_observation"] if done[1] else seen[1], done[1]


def boards(steps):
    """The boards that each of three episodes shows."""
    episodes, shown = [], set()
    while len(episodes) < 3:
        observation, is_last = next(steps)
        shown.add(observation[LAYOUT["terrain"].start :].tobytes())
        if is_last:
            episodes, shown = [*episodes, shown], set()
    return episodes


@pytest.mark.parametrize("play", [pettingzoo, single, vector, sb3])
def test_an_episode_keeps_one_board_and_the_next_has_another(play):
    first, again, other = (boards(play(seed)) for seed in (1, 1, 2))
    assert first == again
    assert [len(episode) for episode in first + other] == [1] * 6
    assert len(set().union(*first, *other)) == 6
