"""The games and options that the generic suite runs on, and states from seeded play."""

import functools
import random
from collections import defaultdict

import pytest

import pharaoh_gym
from tests.cheops.setups import BUILDING_SITE, ISLAND

OPTIONS = {
    "faraon": {},
    "faraon-crowded": {"players": 4, "stones": 3},
    "faraon-short": {"players": 3, "stones": 5, "max_plies": 40},
    "cheops": {},
    "cheops-ships": {"players": 3, "ship_moves": True, "max_offers": 0, "pharaoh_starts": "block"},
    "cheops-short": {"max_offers": 4, "offer_size": 1, "max_turns": 30},
    "cheops-island": {"players": 2, "map": ISLAND, "ship_moves": True, "target": 7},
    "cheops-site": {"players": 3, "map": BUILDING_SITE, "max_offers": 1, "target": 30},
}
CHEOPS = [label for label in OPTIONS if label.startswith("cheops")]


@functools.cache
def game_of(label):
    return pharaoh_gym.load(label.partition("-")[0], **OPTIONS[label])


def on_games(labels=tuple(OPTIONS)):
    """Run a test with `game` as each of these."""
    return pytest.mark.parametrize("game", [game_of(label) for label in labels], ids=labels)


# Uniform play drowns in trade. These weights bring cities, cards and the pyramid into a game.
_WEIGHTS = {"settle": 30, "city": 30, "block": 30, "buy": 5, "road": 3, "ship": 3, "give": 0.3}


def lively_move(state, rng):
    """A legal move: first a verb at random, and then one of its moves."""
    by_verb = defaultdict(list)
    for move in state.legal_moves():
        by_verb[move.split()[0]].append(move)
    (verb,) = rng.choices(list(by_verb), [_WEIGHTS.get(verb, 1) for verb in by_verb])
    return rng.choice(by_verb[verb])


@functools.cache
def played_game(game, seed):
    """Every state of one game. They are shared, so clone one before playing on it."""
    rng, states = random.Random(seed), [game.new_state(seed)]
    while not states[-1].is_over:
        states.append(states[-1].clone())
        states[-1].play(lively_move(states[-1], rng))
    return states


@functools.cache
def sample_states(game):
    """A few states for each sort of decision that three games met, their ends included."""
    by_sort = defaultdict(list)
    for seed in range(3):
        for state in played_game(game, seed):
            moves = state.legal_moves() or ["over"]
            by_sort[moves[0].split()[0], moves[-1].split()[0]].append(state)
    rng, each = random.Random(0), max(3, 40 // len(by_sort))
    return [state for sort in by_sort.values() for state in rng.sample(sort, min(len(sort), each))]


def play_on(state, moves=40):
    """What a fixed way of playing on from `state` leads to, chance included."""
    rng, played = random.Random(0), []
    while len(played) < moves and not state.is_over:
        played.append(state.play(lively_move(state, rng)))
    return played, state.key()
