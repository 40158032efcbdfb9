"""The sample SB3 models, which the released `pharaoh-gym train` wrote under Python 3.11."""

from pathlib import Path

import numpy as np

import pharaoh_gym

POLICIES = ["mlp", "board"]
GAME = pharaoh_gym.load("faraon", stones=4, max_plies=60)


def model_path(policy):
    return Path(__file__).parents[1] / "samples" / f"model-{policy}-v1.zip"


def positions():
    """The observations and masks of games at all stages."""
    batch = GAME.new_batch(24, seed=1)
    for step in range(48):
        batch.step(batch.random_actions(), where=np.arange(24) * 2 > step)
    return batch.observations, batch.masks
