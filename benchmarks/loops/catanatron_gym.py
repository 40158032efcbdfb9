"""Catanatron's Gymnasium environment, without wrappers."""

import random

from catanatron import Color, RandomPlayer
from catanatron_gym.envs import CatanatronEnv

from benchmarks.loops import Loop


def one_seat() -> Loop:
    enemies = [RandomPlayer(colour) for colour in Color if colour != Color.BLUE]
    env = CatanatronEnv({"enemies": enemies})

    def episode() -> int:
        _, info = env.reset()
        choices, is_over = 0, False
        while not is_over:
            choices += len(info["valid_actions"]) > 1
            _, _, terminated, truncated, info = env.step(random.choice(info["valid_actions"]))
            is_over = terminated or truncated
        return choices

    observation, _ = env.reset(seed=1)
    return Loop(episode, f"{observation.size:,} `{observation.dtype}`", f"{env.action_space.n}")
