"""PPO from every seat in a plain torch loop. `Rollouts` keeps each seat's trajectory apart."""

import torch
from torch import Tensor, nn
from torch.distributions import Categorical

import pharaoh_gym
from pharaoh_gym.data import Rollouts


class Network(nn.Module):
    def __init__(self, game: pharaoh_gym.Game) -> None:
        super().__init__()
        inputs, outputs = game.observation_layout.size, game.num_actions + 1
        self.layers = nn.Sequential(nn.Linear(inputs, 64), nn.ReLU(), nn.Linear(64, outputs))

    def forward(self, observations: object, masks: object) -> tuple[Categorical, Tensor]:
        outputs = self.layers(torch.as_tensor(observations).float())
        logits = outputs[:, 1:].masked_fill(~torch.as_tensor(masks), -1e8)
        return Categorical(logits=logits, validate_args=False), outputs[:, 0]

    @torch.no_grad()
    def act_batch(self, observations: object, masks: object) -> Tensor:
        """This makes it an agent, for playouts, the arena and the benchmark."""
        return self(observations, masks)[0].logits.argmax(dim=1)


def train(game: pharaoh_gym.Game, rounds: int) -> Network:
    torch.manual_seed(1)
    network = Network(game)
    optimizer = torch.optim.Adam(network.parameters(), 5e-3)
    # Each other seat is the learner's too in three games of four.
    rollouts = Rollouts(game, 64, {"self": 3, "random": 1}, seed=1)
    for _ in range(rounds):
        for _ in range(16):
            with torch.no_grad():
                policy, values = network(rollouts.observations, rollouts.masks)
                actions = policy.sample()
            rollouts.step(actions, values, log_probs=policy.log_prob(actions))

        played = rollouts.take(gamma=0.95, gae_lambda=0.8)
        columns = played.actions, played.extras["log_probs"], played.advantages, played.returns
        for rows in torch.randperm(len(played)).chunk(4):
            actions, before, advantages, returns = (torch.as_tensor(c)[rows] for c in columns)
            policy, values = network(played.observations[rows], played.masks[rows])
            ratio = (policy.log_prob(actions) - before).exp()
            gain = torch.min(ratio * advantages, ratio.clamp(0.8, 1.2) * advantages)
            loss = 0.5 * (values - returns).square() - gain - 0.002 * policy.entropy()
            optimizer.zero_grad()
            loss.mean().backward()
            optimizer.step()
    return network


if __name__ == "__main__":
    faraon = pharaoh_gym.load("faraon", stones=3, max_plies=100)
    rewards = faraon.new_batch(500, seed=2).playout([train(faraon, rounds=200), "random"])
    print(f"It wins {(rewards[:, 0] > 0).mean():.0%} of its games against random.")
