"""Self-play with Tianshou's DQN, on the PettingZoo environment of Faraon.

pip install tianshou
python examples/tianshou_self_play.py
"""

import argparse
import logging

import numpy as np
import torch
from tianshou.algorithm import DQN, MultiAgentOffPolicyAlgorithm
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Batch, Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

import faraon_env
from pharaoh_agents import arena

TABLES = 16


def make_env() -> PettingZooEnv:
    return PettingZooEnv(faraon_env.env(stones=3))


class Trained:
    """The policy as an agent for the arena."""

    def __init__(self, policy: DiscreteQLearningPolicy) -> None:
        self.policy = policy

    @torch.no_grad()
    def act_batch(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return self.policy(Batch(obs=Batch(obs=observations, mask=masks), info=None)).act


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--iterations", type=int, default=10)
    arguments = parser.parse_args()

    logging.getLogger("tianshou.data.stats").setLevel("ERROR")  # It warns of a reward per seat.
    torch.manual_seed(1)
    np.random.seed(1)  # noqa: NPY002 - Tianshou explores with NumPy's global generator.
    env = make_env()
    game = env.env.game
    network = Net(
        state_shape=game.observation_layout.size, action_shape=game.num_actions, hidden_sizes=[128]
    )
    for weights in network.model.model[-1].parameters():
        torch.nn.init.zeros_(weights)  # Wins are rare, and random first values would drown them.
    # The multi-agent wrapper never tells a policy that it is training, so eps_training is unused.
    policy = DiscreteQLearningPolicy(
        model=network, action_space=env.action_space, eps_inference=0.9
    )
    learner = DQN(
        policy=policy,
        optim=AdamOptimizerFactory(lr=5e-4),
        gamma=0.95,
        # Whole rounds, or a seat would take its next value from a rival's view.
        n_step_return_horizon=10 * game.num_players,
        target_update_freq=50,
    )
    # An observation is relative to its seat, so one learner serves them all.
    algorithm = MultiAgentOffPolicyAlgorithm(algorithms=[learner] * game.num_players, env=env)
    tables, buffer = DummyVectorEnv([make_env] * TABLES), VectorReplayBuffer(50_000, TABLES)
    training = OffPolicyTrainerParams(
        training_collector=Collector(algorithm, tables, buffer, exploration_noise=True),
        max_epochs=arguments.iterations,
        epoch_num_steps=4000,
        collection_step_num_env_steps=10 * TABLES,
        update_step_num_gradient_steps_per_sample=0.025,
        batch_size=256,
        show_progress=False,
    )
    algorithm.run_training(training)
    print(arena.match(game, [Trained(policy), "random"], games=400, workers=1, blunders=False))


if __name__ == "__main__":
    main()
