"""`game.rules_text` is true to the game's options."""

import re

import pytest

import pharaoh_gym
from cheops_env.components import CARD_NAMES
from pharaoh_gym import registry
from tests.cheops.setups import ISLAND

STRIP = {
    "format": "pharaoh-gym map",
    "version": 1,
    "name": "strip",
    "robber": "A1",
    "grid": "desert wood:2 brick:3 wool:4 grain:5 ore:9 wood:10 brick:11 wool:12 grain:3 ore:4",
}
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
    ("cheops", "target"): (9, "with 12 points", "with 9 points"),
    ("cheops", "max_turns"): (77, "After 1000 turns", "After 77 turns"),
    ("cheops", "shuffle"): (True, "grain 6:", "Each game deals"),
    ("cheops", "counter_offers"): (True, "(`cancel`).\n\n", "make a counter-offer"),
    ("cheops", "costs"): ({"city": {"wool": 4}}, "costs 2 grain, 3 ore.", "costs 4 wool."),
    ("cheops", "points"): ({"longest_road": 4}, "no longest road", "the longest road 4,"),
    ("cheops", "supply"): ({"cities": 2}, "4 cities", "2 cities"),
    ("cheops", "deck"): ({"monopoly": 0}, "A `monopoly` card", "2 plenty."),
    ("cheops", "discard_limit"): (9, "more than 7", "more than 9"),
    ("cheops", "founding_rounds"): (1, "3, 3, 2, 1, 0", "order 0, 1, 2, 3."),
    ("cheops", "starting_gold"): (0, "starts with 3", "starts with 0"),
    ("catan", "players"): (2, "order 0, 1, 2, 3, 3, 2, 1, 0.", "order 0, 1, 1, 0."),
    ("catan", "map"): (STRIP, "D6 land:", "H1 land:"),
    ("catan", "target"): (9, "with 10 points", "with 9 points"),
    ("catan", "shuffle"): (False, "Each game deals", "D4 desert:"),
    ("catan", "counter_offers"): (False, "make a counter-offer", "(`cancel`).\n\n"),
    ("catan", "points"): ({"longest_road": 0}, "road length", "no longest road"),
}
ALIKE = "max_offers offer_size max_turns founding_rounds discard_limit costs supply deck"
SAID |= {("catan", option): SAID["cheops", option] for option in ALIKE.split()}


def test_every_option_is_tried():
    schemas = {
        name: registry.find_game(name).options_schema for name in ("cheops", "catan", "faraon")
    }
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


def test_catan_deals_its_desert_too():
    assert "desert" not in pharaoh_gym.load("catan").rules_text


@pytest.mark.parametrize(("name", "options"), [("cheops", {"ship_moves": True}), ("catan", {})])
def test_the_examples_in_the_rules_are_moves(name, options):
    game = pharaoh_gym.load(name, counter_offers=True, **options)
    examples = set(re.findall(r"`([^`]+)`", game.rules_text)) - {"any", *CARD_NAMES}
    others = examples - set(game.notations[0].texts)
    assert others == {"offer 2 wool for 1 ore", "counter 1 ore for 1 wool", "discard 2 wool, 1 ore"}
