"""`game.rules_text` is true to the game's options."""

import re

import pytest

import pharaoh_gym
from pharaoh_gym import registry
from tests.cheops.setups import ISLAND

SAID = {
    ("faraon", "players"): (3, "for 2 players", "for 3 players"),
    ("faraon", "stones"): (4, "All 7 stones", "All 4 stones"),
    ("faraon", "max_plies"): (77, "after 1000 actions", "after 77 actions"),
    ("cheops", "players"): (2, "order 0, 1, 2, 3, 3, 2, 1, 0, 0,", "order 0, 1, 1, 0, 0, 1."),
    ("cheops", "map"): (ISLAND, "nile:", "B2 wood 5:"),
    ("cheops", "max_offers"): (0, "up to 2 offers", "do not trade with each other"),
    ("cheops", "offer_size"): (5, "1 to 3 cards a side", "1 to 5 cards a side"),
    ("cheops", "pharaoh_starts"): ("block", "Once a building stands", "Once a player has laid"),
    ("cheops", "ship_moves"): (True, "Ships never move", "you may lift a ship"),
    ("cheops", "target"): (9, "has 12 points", "has 9 points"),
    ("cheops", "max_turns"): (77, "After 1000 turns", "After 77 turns"),
    ("cheops", "shuffle"): (True, "grain 6:", "Each game deals"),
}


def test_every_option_is_tried():
    schemas = {name: registry.find_game(name).options_schema for name in ("cheops", "faraon")}
    assert set(SAID) == {(name, key) for name in schemas for key in schemas[name].model_fields}


@pytest.mark.parametrize(("name", "option"), SAID)
def test_the_text_follows_an_option(name, option):
    value, usual, changed = SAID[name, option]
    default = pharaoh_gym.load(name).rules_text
    chosen = pharaoh_gym.load(name, **{option: value}).rules_text
    assert (usual in default, changed in default) == (True, False)
    assert (usual in chosen, changed in chosen) == (False, True)


def test_a_shuffled_game_names_no_hex_that_a_deal_may_change():
    text = pharaoh_gym.load("cheops", shuffle=True).rules_text
    hexes = set(re.findall(r"^[A-Z]+\d+ ([^:]+):", text, re.MULTILINE))
    assert hexes == {"land", "desert", "sea", "nile", "delta", "site"}


def test_the_examples_in_the_rules_are_moves():
    game = pharaoh_gym.load("cheops", ship_moves=True)
    examples = set(re.findall(r"`([^`]+)`", game.rules_text)) - {"any", "point"}
    others = examples - set(game.notations[0].texts)
    assert others == {"offer 2 wool for 1 ore", "discard 2 wool, 1 ore"}
