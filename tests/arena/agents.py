"""Agents for the arena's tests. Worker processes import them from here."""

import os
import random
import sys

import numpy as np

from pharaoh_gym.agent import CompiledAgent
from pharaoh_gym.agent.policy import Memory
from pharaoh_gym.engine import Choices, Header
from pharaoh_gym.native.kernels import kernel


class First:
    def act(self, view):
        return view.legal_moves()[0]


class GlobalChance:
    def act(self, view):
        actions = view.legal_actions()
        return random.choice([actions[np.random.randint(len(actions))], actions[-1]])  # noqa: NPY002


class Seeded:
    version = "2b"

    def __init__(self, seed):
        self.generator = np.random.default_rng(seed)

    def act(self, view):
        return self.generator.choice(view.legal_actions())


class Batched:
    def __init__(self, seed):
        self.generator = np.random.default_rng(seed)

    def act_batch(self, observations, masks):
        return (masks * (1 + self.generator.random(masks.shape))).argmax(axis=1)


class Raises:
    def act(self, view):
        raise KeyError("lost")


class Exits:
    def act(self, view):
        sys.exit("bye")


class Crashes:
    def act(self, view):
        os._exit(3)


class Chatty(First):
    def __init__(self):
        print("made")

    def act(self, view):
        print("thinking")
        return super().act(view)


@kernel
def _choose_nothing(game: Header, tables: int, legal: Choices, mind: Memory) -> int:
    return -1


class CompiledIllegal(CompiledAgent):
    policy = staticmethod(_choose_nothing)


class Interrupts:
    def act(self, view):
        raise KeyboardInterrupt
