"""Train MaskablePPO briefly on each game, and measure it against random players before and after.

Run it with `make demo`.
"""

from typing import Any, NamedTuple

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from scipy.stats import binomtest
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.vec_env import VecEnv

import pharaoh_gym
from pharaoh_gym.sb3 import VecShapeReward, make_vec_env

GAMMA = 0.99
GAMES_AT_ONCE, STEPS_A_GAME = 64, 64
ROLLOUT = GAMES_AT_ONCE * STEPS_A_GAME
TEST_GAMES = 400
TRAINING_SEED, TEST_SEED = 1, 2


class Experiment(NamedTuple):
    """What to train on, and for how long."""

    env_id: str
    game: pharaoh_gym.Game
    steps: int
    shaping: float
    """The reward for a point of lead in the score; 0 for no shaping."""
    summary: str


EXPERIMENTS = [
    Experiment(
        "faraon_env:Faraon-v0",
        pharaoh_gym.load("faraon"),
        steps=64 * ROLLOUT,
        shaping=0,
        summary="Faraon, against one random player. The only reward is the result.",
    ),
    Experiment(
        "cheops_env:Cheops-v0",
        pharaoh_gym.load("cheops", max_offers=0),
        steps=48 * ROLLOUT,
        shaping=0.2,
        summary="Cheops, against three random players. Player trade is off, and the training\n"
        "rewards are shaped by the lead in points.",
    ),
    Experiment(
        "catan_env:Catan-v0",
        pharaoh_gym.load("catan", max_offers=0, shuffle=False),
        steps=48 * ROLLOUT,
        shaping=0.2,
        summary="Catan on one fixed board, against three random players. Trade and rewards are\n"
        "as in Cheops.",
    ),
]


class Scaled(FlattenExtractor):
    """Divides each entry of an observation by its bound, so that all lie from 0 to 1."""

    def __init__(self, space: gymnasium.spaces.Box) -> None:
        super().__init__(space)
        self.scale = 1 / torch.tensor(space.high).clamp(min=1)

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return observations * self.scale


def new_model(experiment: Experiment) -> MaskablePPO:
    env: VecEnv = make_vec_env(experiment.game, GAMES_AT_ONCE, on_illegal="raise")
    if experiment.shaping:
        env = VecShapeReward(env, weight=experiment.shaping, gamma=GAMMA)
    network: dict[str, Any] = {
        "features_extractor_class": Scaled,
        "net_arch": [64],
        "activation_fn": torch.nn.ReLU,
    }
    return MaskablePPO(
        "MlpPolicy",
        env,
        n_steps=STEPS_A_GAME,
        batch_size=512,
        n_epochs=2,
        learning_rate=3e-3,
        gamma=GAMMA,
        gae_lambda=0.9,
        policy_kwargs=network,
        seed=TRAINING_SEED,
        device="cpu",
    )


def count_wins(model: MaskablePPO, experiment: Experiment, games: int) -> int:
    """Play the same games each time, every one to its end: stopping early favours short games."""
    env = gymnasium.make_vec(
        experiment.env_id, games, game=experiment.game, autoreset_mode="Disabled"
    )
    observations, info = env.reset(seed=TEST_SEED)
    actions, playing, wins = np.zeros(games, np.int64), np.ones(games, np.bool_), 0
    while playing.any():
        masks = info["action_mask"][playing]
        actions[playing], _ = model.predict(observations[playing], action_masks=masks)
        observations, rewards, terminated, truncated, info = env.step(actions)
        playing &= ~(terminated | truncated)
        wins += int((rewards > 0).sum())
    return wins


def describe(wins: int, games: int) -> str:
    low, high = binomtest(wins, games).proportion_ci(method="wilson")
    return f"won {wins / games:6.1%} of {games} games (95% interval {low:.1%} to {high:.1%})"


def run(experiment: Experiment, games: int = TEST_GAMES) -> tuple[int, int]:
    """Train one agent, and return its wins before and after."""
    print(f"\n{experiment.summary}", flush=True)
    model = new_model(experiment)
    before = count_wins(model, experiment, games)
    print(f"Before training: {describe(before, games)}", flush=True)
    model.learn(experiment.steps, progress_bar=True)
    after = count_wins(model, experiment, games)
    print(f"After training:  {describe(after, games)}", flush=True)
    return before, after


def main() -> None:
    torch.set_num_threads(1)  # A network this small gains nothing from more.
    torch.distributions.Distribution.set_default_validate_args(False)
    for experiment in EXPERIMENTS:
        run(experiment)


if __name__ == "__main__":
    main()
