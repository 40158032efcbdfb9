"""The games and options that the generic suite runs on, and states from seeded play."""

import functools

import pytest

import pharaoh_gym
from pharaoh_gym.testing import Sampler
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
    "catan": {"max_turns": 60},
    "catan-changed": {
        "players": 3,
        "max_offers": 0,
        "target": 7,
        "shuffle": False,
        "costs": {"road": {"wood": 1}},
        "supply": {"cities": 1},
    },
}
CHEOPS = [label for label in OPTIONS if label.startswith("cheops")]


@functools.cache
def game_of(label):
    return pharaoh_gym.load(label.partition("-")[0], **OPTIONS[label])


def on_games(labels=tuple(OPTIONS)):
    """Run a test with `game` as each of these."""
    return pytest.mark.parametrize("game", [game_of(label) for label in labels], ids=labels)


# Uniform play drowns in trade. These weights bring cities, cards and the pyramid into a game.
SAMPLER = Sampler(
    {"settle": 30, "city": 30, "block": 30, "buy": 5, "road": 3, "ship": 3, "give": 0.3}
)
lively_move, played_game, play_on = SAMPLER.move, SAMPLER.played_game, SAMPLER.play_on
sample_states = functools.cache(SAMPLER.states)
