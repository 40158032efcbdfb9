"""Self-play with RLlib's PPO: one masked policy in every seat, on one machine or on a cluster.

pip install "ray[rllib]" torch
python examples/rllib_multi_agent.py --game cheops --address auto --runners 32
"""

import argparse
from typing import Any

import numpy as np
import pettingzoo
import ray
import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv
from ray.tune import register_env
from torch import nn

import pharaoh_gym
from pharaoh_agents import arena

SMALL_GAMES = {"faraon": {"stones": 3}, "cheops": {"max_offers": 0, "target": 5}}
WIDTH = 128


class MaskedPolicy(TorchRLModule, ValueFunctionAPI):
    def setup(self) -> None:
        inputs = self.observation_space["observation"].shape[0]
        self.trunk = nn.Sequential(nn.Linear(inputs, WIDTH), nn.ReLU())
        self.logits = nn.Linear(WIDTH, self.action_space.n)
        self.value = nn.Linear(WIDTH, 1)

    def masked_logits(self, observations: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
        return self.logits(self.trunk(observations.float())).masked_fill(masks == 0, -1e9)

    def _forward(self, batch: dict[str, Any], **_: Any) -> dict[str, torch.Tensor]:
        seen = batch[Columns.OBS]
        logits = self.masked_logits(seen["observation"], seen["action_mask"])
        return {Columns.ACTION_DIST_INPUTS: logits}

    def compute_values(self, batch: dict[str, Any], embeddings: Any = None) -> torch.Tensor:
        return self.value(self.trunk(batch[Columns.OBS]["observation"].float())).squeeze(-1)

    @torch.no_grad()
    def act_batch(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """This method is all that the arena needs."""
        logits = self.masked_logits(torch.from_numpy(observations), torch.from_numpy(masks))
        return torch.distributions.Categorical(logits=logits).sample().numpy()


def make_env(config: dict[str, Any]) -> PettingZooEnv:
    import cheops_env  # noqa: F401 - Each worker must register the games for itself.
    import faraon_env  # noqa: F401

    name = config["game"]
    return PettingZooEnv(pettingzoo.make("aec", f"pharaoh/{name}-v0", **SMALL_GAMES[name]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--game", choices=SMALL_GAMES, default="faraon")
    parser.add_argument("--iterations", type=int, default=10)
    parser.add_argument("--runners", type=int, default=1, help="processes that play games")
    parser.add_argument("--address", help="a Ray cluster; by default, one starts on this machine")
    arguments = parser.parse_args()

    ray.init(arguments.address)
    register_env("pharaoh", make_env)
    algorithm = (
        PPOConfig()
        .environment("pharaoh", env_config={"game": arguments.game}, disable_env_checking=True)
        .env_runners(num_env_runners=arguments.runners, sample_timeout_s=600)
        # An observation is relative to its seat, so one policy serves them all.
        .multi_agent(policies={"shared"}, policy_mapping_fn=lambda *_, **__: "shared")
        .rl_module(rl_module_spec=RLModuleSpec(MaskedPolicy))
        .training(lr=2e-3, gamma=0.95, train_batch_size_per_learner=4000)
        .training(minibatch_size=250, num_epochs=4, use_kl_loss=False)
        .debugging(seed=1)
        .build_algo()
    )
    for iteration in range(1, arguments.iterations + 1):
        result = algorithm.train()
        moves, loss = result["num_env_steps_sampled_lifetime"], result["learners"]["shared"]
        print(f"Iteration {iteration}: {moves:,.0f} moves, loss {loss['total_loss']:.4f}")

    game = pharaoh_gym.load(arguments.game, **SMALL_GAMES[arguments.game])
    entrants = [algorithm.get_module("shared")] + ["random"] * (game.num_players - 1)
    print(arena.match(game, entrants, games=400, workers=1, blunders=False))
    algorithm.stop()


if __name__ == "__main__":
    main()
