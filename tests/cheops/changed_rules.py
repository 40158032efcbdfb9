"""Rule options drawn at random, for the property tests and the soak."""

import pharaoh_gym
from pharaoh_gym import ArgumentError, FormatError
from tests.cheops.setups import KINDS, RESOURCES


def _changes(name, rng):
    def some(choices):
        return {key: rng.choice(values) for key, values in choices.items() if rng.random() < 0.4}

    def price():
        return {kind: rng.randint(1, 2) for kind in rng.sample(kinds, rng.choice([0, 1, 2, 2, 3]))}

    is_cheops = name == "cheops"
    kinds = KINDS if is_cheops else RESOURCES
    items = ["road", "settlement", "city", "card", *(["ship", "block"] * is_cheops)]
    points = {"army": [0, 1, 5], "longest_road": [0, 1, 2, 4]}
    supply = {"settlements": [3, 7, 12], "cities": [0, 2, 12], "roads": [3, 9, 22]}
    numbers = {"discard_limit": [0, 3, 9, 95], "founding_rounds": [1, 2, 3, 4]}
    if is_cheops:
        points |= {"blessing": [0, 1, 6], "curse": [0, -1, -5]}
        supply |= {"ships": [0, 3, 12], "blocks": [0, 4, 30]}
        numbers["starting_gold"] = [0, 1, 7]
    return {
        "counter_offers": rng.random() < 0.5,
        "costs": {item: price() for item in items if rng.random() < 0.3},
        "points": some(points),
        "supply": some(supply),
        "deck": some(dict.fromkeys(["knight", "point", "roads", "plenty", "monopoly"], (0, 1, 9))),
        **some(numbers),
    }


def game_with_changed_rules(name, rng, **options):
    """A game with `options`, and with the first random changes that it does not refuse."""
    pharaoh_gym.load(name, **options)
    while True:
        try:
            return pharaoh_gym.load(name, **_changes(name, rng) | options)
        except (ArgumentError, FormatError):
            continue
