"""Training loops. They use only what the first release has too, so that it can run them."""

import tempfile
from typing import Any

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import DummyVecEnv

import pharaoh_agents
from benchmarks.loops import Loop
from pharaoh_training import Recipe, train

GAMES = 256
SETTINGS: dict[str, Any] = {"n_steps": 16, "batch_size": 1024, "n_epochs": 2}
LAYERS, TRUNK = [256, 256], [256, 128]


def _learning(model: MaskablePPO, rollouts: int) -> Loop:
    model.set_logger(Logger(None, []))
    steps = rollouts * GAMES * model.n_steps

    def advance() -> int:
        model.learn(steps, reset_num_timesteps=False)
        return steps

    return Loop(advance)


def stock(game: str) -> Loop:
    torch.set_num_threads(1)
    name = f"{game}_env:{game.capitalize()}-v0"
    env = DummyVecEnv([lambda: gymnasium.make(name, opponents="random")] * GAMES)
    layers = {"net_arch": LAYERS}
    return _learning(
        MaskablePPO("MlpPolicy", env, policy_kwargs=layers, seed=0, device="cpu", **SETTINGS), 1
    )


def ours(
    game: str,
    policy: str,
    opponents: str,
    trained: bool = False,
    threads: int = 1,
    device: str = "cpu",
    rollouts: int = 2,
) -> Loop:
    """With `trained`, the learner and its pool begin as the shipped `ppo`."""
    own: dict[str, Any] = {"policy": policy, "device": device, "augment": False}
    own |= {"steps": 1, "evaluation_games": 0, "learning_rate": 1e-5, "final_learning_rate": 1e-5}
    own |= {"tables": [{"games": GAMES, "opponents": opponents}]}
    own |= {"workers": threads} if threads > 1 else {}
    has_start = "start" in Recipe.model_fields  # The first release has not.
    own |= (
        {"start": "ppo"}
        if trained and has_start
        else {"net_arch": LAYERS if policy == "mlp" else TRUNK}
    )
    recipe = Recipe(game=game).changed(SETTINGS | own)
    with tempfile.TemporaryDirectory() as folder:
        model: Any = train(recipe, folder)
    if trained and not has_start:
        model.policy.adopt(pharaoh_agents.load("ppo", recipe.load_game()).weights)
        for stand_in in model.env.stand_ins:
            stand_in.take(model.policy.state_dict())
    return _learning(model, rollouts)
