"""Training loops."""

import tempfile
from typing import Any

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import DummyVecEnv

from benchmarks.loops import Loop
from pharaoh_training import Recipe, train

GAMES = 256
SETTINGS: dict[str, Any] = {"n_steps": 16, "batch_size": 1024, "n_epochs": 2}
LAYERS = [256, 256]
SELF_PLAY_GAMES = 1024
SELF_PLAY_ROLLOUTS = 4
"""In one turn. A single one is too short to time well."""


def _learning(model: MaskablePPO, rollouts: int = 1) -> Loop:
    model.set_logger(Logger(None, []))
    steps = rollouts * model.n_envs * model.n_steps

    def advance() -> int:
        model.learn(steps, reset_num_timesteps=False)
        return steps

    return Loop(advance)


def stock(game: str) -> Loop:
    torch.set_num_threads(1)
    name = f"{game}_env:{game.capitalize()}-v0"
    env = DummyVecEnv([lambda: gymnasium.make(name, opponents="random")] * GAMES)
    layers = {"net_arch": LAYERS}
    model = MaskablePPO("MlpPolicy", env, policy_kwargs=layers, seed=0, device="cpu", **SETTINGS)
    return _learning(model)


def _ours(recipe: Recipe, rollouts: int = 1) -> Loop:
    """The rate is so low that the policy, on which the work depends, hardly changes."""
    still = {"learning_rate": 1e-5, "final_learning_rate": 1e-5, "imitation_steps": 0}
    with tempfile.TemporaryDirectory() as folder:
        model = train(recipe.changed(still | {"steps": 1, "evaluation_games": 0}), folder)
    return _learning(model, rollouts)


def mlp(game: str) -> Loop:
    own = {"policy": "mlp", "net_arch": LAYERS, "augment": False, "tables": [{"games": GAMES}]}
    return _ours(Recipe(game=game).changed(SETTINGS | own))


def self_play(game: str, update_share: float = 1, threads: int = 1, device: str = "cpu") -> Loop:
    """The board network, from the weights of `ppo-v2`, with the settings of `cheops-long`."""
    settings = {"start": "ppo-v2", "optimizer": "muon", "n_steps": 40, "batch_size": 4096}
    settings |= {"tables": [{"games": SELF_PLAY_GAMES, "opponents": "self"}], "augment": False}
    chosen = {"bfloat16": True, "update_share": update_share, "workers": threads, "device": device}
    return _ours(Recipe(game=game).changed(settings | chosen), SELF_PLAY_ROLLOUTS)
