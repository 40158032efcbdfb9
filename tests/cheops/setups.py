"""Short ways to set up and read Cheops positions. Corners are those of the `nile` map."""

import functools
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
