"""PettingZoo's loop, for its own `connect_four` and for any other game."""

import random
from typing import Any

import numpy as np

from benchmarks.loops import Loop


def episodes(env: Any, as_bools: bool) -> Loop:
    """NumPy searches booleans many times faster than the `int8` that PettingZoo asks for."""
    draw = random.Random(1).random

    def episode() -> int:
        env.reset()
        moves = 0
        for _agent in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                mask = seen["action_mask"]
                legal = np.flatnonzero(mask.view(np.bool_) if as_bools else mask)
                env.step(legal.item(int(draw() * len(legal))))
                moves += 1
        return moves

    env.reset(seed=1)
    seen = env.last()[0]
    observation, mask = seen["observation"], seen["action_mask"]
    return Loop(episode, f"{observation.size:,} `{observation.dtype}`", f"{mask.size:,}")


def connect_four(wrapped: bool = True, as_bools: bool = False) -> Loop:
    from pettingzoo.classic.connect_four.connect_four import env, raw_env

    return episodes(env() if wrapped else raw_env(), as_bools)
