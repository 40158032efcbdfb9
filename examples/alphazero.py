"""AlphaZero on Faraon: a network learns from the search that it guides.

Gumbel's sequential halving gives useful targets from 32 simulations, so one core is enough.
"""

import time

import numpy as np
import torch
from torch import Tensor, nn

import pharaoh_gym
from pharaoh_agents.tree import TreeSearch

GAMES, MOVES = 512, 12  # One round of self-play.
WINDOW = 8  # The network learns from this many of the latest rounds.
DISCOUNT, LAMBDA = 0.97, 0.6


class Network(nn.Module):
    def __init__(self, game: pharaoh_gym.Game) -> None:
        super().__init__()
        self.trunk = nn.Sequential(
            nn.Linear(game.observation_layout.size, 256), nn.ReLU(), nn.Linear(256, 128), nn.ReLU()
        )
        self.policy, self.value = nn.Linear(128, game.num_actions), nn.Linear(128, 1)

    def forward(self, observations: object) -> tuple[Tensor, Tensor]:
        hidden = self.trunk(torch.as_tensor(observations).float())
        return self.policy(hidden), self.value(hidden).tanh()[:, 0]

    @torch.no_grad()
    def evaluate(self, observations: object, masks: object) -> tuple[Tensor, Tensor]:
        """All that the search needs. It ignores the logits of illegal actions."""
        return self(observations)


def self_play(search: TreeSearch, batch: pharaoh_gym.Batch) -> list[Tensor]:
    """Play some moves in every game. Returns observations, masks, policies and value targets."""
    moves = []
    for _ in range(MOVES):
        observations, masks, mover = batch.observations, batch.masks, batch.to_move
        found = search.run(batch)
        batch.step(found.actions)
        moves.append((observations, masks, found, batch.rewards[np.arange(len(batch)), mover]))

    # A value target blends the search's value with what happened next. The two seats take turns.
    rows, later = [], np.full(len(batch), np.nan, np.float32)
    for observations, masks, found, rewards in reversed(moves):
        values = found.values[:, 0]
        blend = np.where(np.isnan(later), values, (1 - LAMBDA) * values - LAMBDA * DISCOUNT * later)
        later = np.where(rewards != 0, rewards, blend)
        rows.append([each[found.searched] for each in (observations, masks, found.policies, later)])
    return [torch.as_tensor(np.concatenate(column)) for column in zip(*rows, strict=True)]


def learn(network: Network, optimizer: torch.optim.Optimizer, played: list[Tensor]) -> None:
    """Take a few steps towards the search's policies and values."""
    for rows in torch.randperm(len(played[0])).chunk(16)[:8]:
        observations, masks, policies, targets = (column[rows] for column in played)
        logits, values = network(observations)
        policy_loss = nn.functional.cross_entropy(logits.masked_fill(~masks, -1e4), policies)
        optimizer.zero_grad()
        (policy_loss + 4 * nn.functional.mse_loss(values, targets)).backward()
        optimizer.step()


def play_against(rival: str, network: Network, game: pharaoh_gym.Game, games: int) -> np.ndarray:
    """The search's reward in each game, in half of them from each seat."""
    agent = TreeSearch(game, network.evaluate, 32, seed=1, method="gumbel", discount=DISCOUNT)
    first = game.new_batch(games // 2, seed=2).playout([agent, rival])[:, 0]
    second = game.new_batch(games // 2, seed=3).playout([rival, agent])[:, 1]
    return np.concatenate([first, second])


def train(game: pharaoh_gym.Game, rounds: int, test_games: int = 100) -> Network:
    torch.manual_seed(1)
    network, window = Network(game), []
    optimizer = torch.optim.Adam(network.parameters(), 3e-3, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, rounds)
    search = TreeSearch(
        game, network.evaluate, 32, seed=1, method="gumbel", explore=True, discount=DISCOUNT
    )
    # Two careful players draw, which teaches nothing. So games start where random play has led.
    starts, batch = game.new_batch(GAMES, 1), game.new_batch(GAMES, 1, autoreset=False)
    for done in range(1, rounds + 1):
        for _ in range(25):
            starts.step(starts.random_actions())
        batch.copy_from(starts, np.arange(GAMES))
        window = [*window[1 - WINDOW :], self_play(search, batch)]
        for played in window:
            learn(network, optimizer, played)
        schedule.step()
        if done % 10 == 0:
            rewards = play_against("heuristic", network, game, test_games)
            print(f"Round {done}, {time.process_time():.0f} s: {tally(rewards)}", flush=True)
    return network


def tally(rewards: np.ndarray) -> str:
    return f"won {(rewards > 0).sum()} and lost {(rewards < 0).sum()} of {len(rewards)} games"


if __name__ == "__main__":
    torch.set_num_threads(1)
    faraon = pharaoh_gym.load("faraon", stones=4, max_plies=200)
    trained = train(faraon, rounds=60)
    print(f"Against heuristic it {tally(play_against('heuristic', trained, faraon, 1000))}.")
