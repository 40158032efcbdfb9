"""Short ways to set up and read Cheops positions. Corners are those of the `nile` map."""

import functools
import random
from collections import Counter
from itertools import pairwise

import pharaoh_gym

RESOURCES = ["wood", "brick", "wool", "grain", "ore"]
KINDS = [*RESOURCES, "gold"]

ISLAND = {
    "name": "island",
    "robber": "C3",
    "grid": """
        sea sea     sea     sea     sea     sea
        sea wood:5  brick:6 wool:8  grain:9 sea
        sea ore:4   desert  gold:10 wood:3  sea
        sea grain:6 wool:11 ore:8   brick:9 sea
        sea wood:10 brick:2 grain:4 wool:12 sea
        sea sea     sea     sea     sea     sea
    """,
    "harbours": [
        {"hex": "B2", "side": "W", "trade": "gold"},
        {"hex": "E4", "side": "E", "trade": "any"},
        {"hex": "C5", "side": "SW", "trade": "ore"},
    ],
}
"""A map with no Nile and no site."""

BUILDING_SITE = ISLAND | {"name": "building site", "grid": ISLAND["grid"].replace("ore:8", "site")}
"""With the site in the middle of a small map, even aimless players build the pyramid."""


def large_map():
    """All 256 corners, and 364 sides. Only a map with no edge could give them 384."""
    rng = random.Random(0)
    spans = [
        (3, 12),
        (2, 12),
        (2, 13),
        (1, 13),
        (1, 14),
        (0, 13),
        (1, 13),
        (1, 12),
        (2, 12),
        (2, 10),
    ]

    def land():
        return f"{rng.choice(KINDS)}:{rng.choice([2, 3, 4, 5, 6, 8, 9, 10, 11, 12])}"

    rows = [["."] * first + [land() for _ in range(first, stop)] for first, stop in spans]
    for row in rows[1:-1]:
        row[7] = "nile"
    rows[0][3], rows[5][5] = "desert", "site"
    harbours = [{"hex": "G9", "side": "E", "trade": "any"}]
    grid = "\n".join(map(" ".join, rows))
    return {"name": "large", "robber": "D1", "grid": grid, "harbours": harbours}


@functools.cache
def cheops(**options):
    return pharaoh_gym.load("cheops", **options)


def cards(text):
    """Counts from text such as "2 grain, ore"."""
    counts = Counter()
    for *count, name in (part.split() for part in text.split(",") if part):
        counts[name] += int(count[0]) if count else 1
    return dict(counts)


def chain(*corners):
    """The sides along `corners`."""
    return [list(ends) for ends in pairwise(corners)]


def seat(*settlements, hand="", holds="", **keys):
    """One player of a position. Unlike a new player, they have no gold unless it is listed."""
    return {"settlements": list(settlements), "hand": cards(hand), "cards": cards(holds), **keys}


def position(*seats, phase="main", options=None, game=None, **keys):
    """A state with `seats` first, and nothing for the other players."""
    game = game or cheops(**(options or {}))
    players = [*seats, *[seat()] * (game.num_players - len(seats))]
    return game.state_from_dict({"phase": phase, "players": players, **keys}, seed=0)


def play(state, moves):
    """Play moves such as "roll 3 4, robber C4", and return the state."""
    for move in moves.split(","):
        state.play(move)
    return state


def legal(state, verb):
    """What may follow `verb` in a legal move."""
    moves = (move for move in state.legal_moves() if f"{move} ".startswith(f"{verb} "))
    return {move.removeprefix(verb).strip() for move in moves}


def player(state, number):
    return state.to_dict()["players"][number]


def hand(state, number):
    return player(state, number)["hand"]


def phase(state):
    return state.to_dict()["phase"]


def seen(state, number):
    """The fields of a seat's observation, as lists."""
    fields = state.game.observation_layout.split(state.observe(number))
    return {name: values.tolist() for name, values in fields.items()}
