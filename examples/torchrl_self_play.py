"""Self-play with TorchRL's PPO loss, on the PettingZoo environment of Faraon.

pip install torchrl
python examples/torchrl_self_play.py
"""

import argparse

import numpy as np
import torch
from tensordict import TensorDict
from tensordict.nn import InteractionType, TensorDictModule
from torch import nn
from torchrl.envs import PettingZooWrapper
from torchrl.modules import MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss

import faraon_env
from pharaoh_agents import arena

MOVES_AN_ITERATION = 2000
DISCOUNT = 0.97


class Network(nn.Sequential):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(nn.Linear(inputs, 128), nn.ReLU(), nn.Linear(128, outputs))

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return super().forward(observations.float())


class Trained:
    """The actor as an agent for the arena."""

    def __init__(self, actor: ProbabilisticActor) -> None:
        self.actor = actor

    @torch.no_grad()
    def act_batch(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        seen = {("observation", "observation"): observations, "action_mask": masks}
        return self.actor(TensorDict(seen, len(masks)))["action"].numpy()


@torch.no_grad()
def play(env: PettingZooWrapper, actor: ProbabilisticActor) -> TensorDict:
    """One game's moves, each with what the game paid to the seat that made it."""
    steps = env.rollout(10**6, lambda td: td.set("seats", actor(td["seats"])), trust_policy=True)
    moves_left = torch.arange(len(steps)).flip(0).view(-1, 1, 1)
    steps["seats", "value_target"] = steps[-1]["next", "seats", "reward"] * DISCOUNT**moves_left
    # Every step has a row for each seat, and "mask" marks the one that moved.
    return steps["seats"][steps["seats", "mask"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--iterations", type=int, default=10)
    arguments = parser.parse_args()

    torch.manual_seed(1)
    table = faraon_env.env(stones=3)
    env = PettingZooWrapper(
        table, group_map={"seats": table.possible_agents}, use_mask=True, seed=1
    )
    inputs, seen = table.game.observation_layout.size, [("observation", "observation")]
    actor = ProbabilisticActor(
        TensorDictModule(Network(inputs, table.game.num_actions), seen, ["logits"]),
        in_keys={"logits": "logits", "mask": "action_mask"},
        distribution_class=MaskedCategorical,
        default_interaction_type=InteractionType.RANDOM,
        return_log_prob=True,
    )
    critic = TensorDictModule(Network(inputs, 1), seen, ["state_value"])
    objective = ClipPPOLoss(actor, critic, normalize_advantage=True)
    optimiser = torch.optim.Adam(objective.parameters(), lr=3e-3)

    for iteration in range(1, arguments.iterations + 1):
        games = []
        while sum(map(len, games)) < MOVES_AN_ITERATION:
            games.append(play(env, actor))
        moves = torch.cat(games)
        with torch.no_grad():
            moves["advantage"] = moves["value_target"] - critic(moves)["state_value"]
        for _ in range(4):
            for rows in torch.randperm(len(moves)).chunk(8):
                losses = objective(moves[rows])
                loss = losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
        print(f"Iteration {iteration}: {len(games)} games, loss {loss.item():.4f}")

    entrants = [Trained(actor), "random"]
    print(arena.match(table.game, entrants, games=400, workers=1, blunders=False))


if __name__ == "__main__":
    main()
