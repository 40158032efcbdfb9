"""Self-play on a batch: one policy plays every seat, and learns from each seat's own result.

The policy is only a preference for each action, trained by REINFORCE. A network would take
`batch.observations` as well, in the same loop.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

import pharaoh_gym


class Experience(NamedTuple):
    """A row for each decision."""

    masks: NDArray[np.bool_]
    actions: NDArray[np.int64]
    games: NDArray[np.int64]
    seats: NDArray[np.int64]
    returns: NDArray[np.float32]


def play_games(
    batch: pharaoh_gym.Batch, preferences: NDArray[np.float64], rng: np.random.Generator
) -> Experience:
    """Play every game of a batch without autoreset to its end."""
    results = np.zeros((len(batch), batch.game.num_players), np.float32)
    decisions = []
    while not batch.is_over.all():
        masks, games = batch.masks, np.flatnonzero(batch.num_legal > 1)
        actions = masks.argmax(axis=1)  # A forced move needs no policy, and teaches nothing.
        noisy = preferences + rng.gumbel(size=masks[games].shape)
        actions[games] = np.where(masks[games], noisy, -np.inf).argmax(axis=1)
        decisions.append((masks[games], actions[games], games, batch.to_move[games]))
        batch.step(actions)
        results += batch.rewards

    # A game may end on anyone's move, so a return is looked up by the seat that decided.
    masks, actions, games, seats = map(np.concatenate, zip(*decisions, strict=True))
    return Experience(masks, actions, games, seats, results[games, seats])


def gradient(preferences: NDArray[np.float64], played: Experience) -> NDArray[np.float64]:
    chances = softmax(np.where(played.masks, preferences, -np.inf), axis=1)
    chosen = np.bincount(played.actions, played.returns, minlength=len(preferences))
    return chosen - played.returns @ chances


def train(game: pharaoh_gym.Game, rounds: int, size: int = 32) -> NDArray[np.float64]:
    rng, preferences = np.random.default_rng(1), np.zeros(game.num_actions)
    batch = game.new_batch(size, seed=1, autoreset=False)
    for _ in range(rounds):
        preferences += 0.1 * gradient(preferences, play_games(batch, preferences, rng))
        batch.reset()
    return preferences


if __name__ == "__main__":
    faraon = pharaoh_gym.load("faraon", stones=3, max_plies=200)
    best = np.argsort(-train(faraon, rounds=40))[:5]
    print("Favourite moves:", ", ".join(map(faraon.new_state().move_text, best)))
