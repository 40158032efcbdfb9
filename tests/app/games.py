"""Games to try the app on."""

import functools

import numpy as np

import pharaoh_agents
import pharaoh_gym
from pharaoh_agents.faraon.solver import solve, storage
from pharaoh_app.sessions.live import LiveGame
from pharaoh_app.sessions.players import page_names

MARKUP = "<img src=x id=evil>\x1b[2J"


def seat(state, *players, **settings):
    """A live game at `state`, or at the last of a list of them."""
    states = state if isinstance(state, list) else [state]
    return LiveGame(states, players, page_names(players), seed=1, **settings)


def play_out(state):
    player = pharaoh_agents.load("random", state.game, seed=1)
    while not state.is_over:
        state.play(player.act(state.view(state.to_move)))
    return state


@functools.cache
def _founded(players):
    """Nobody has a harbour."""
    state = pharaoh_gym.load("cheops", players=players).new_state(seed=1)
    harbours = {f"settle {corner}" for corner in np.nonzero(state.game.board.corner_harbours)[0]}
    while state.legal_moves() != ["roll"]:
        state.play(next(move for move in state.legal_moves() if move not in harbours))
    return state


def cheops(*hands, cards=(), phase="main", seed=1):
    """Seat 0's first turn, with one of the `hands` for each seat, which nobody has counted."""
    founded = _founded(len(hands))
    position = founded.to_dict()
    for number, player in enumerate(position["players"]):
        player.update(hand=hands[number], known={}, cards=dict(*cards[number : number + 1]))
    position.update(phase=phase, rolled=None, deck=None)
    return founded.game.state_from_dict(position, seed)


def catan(*players, **options):
    """The main phase of seat 0, with these entries of a position for the seats."""
    game = pharaoh_gym.load("catan", players=len(players), shuffle=False, **options)
    return game.state_from_dict({"phase": "main", "players": list(players)}, 1)


def about_to_roll_seven(*hands):
    for seed in range(200):
        state = cheops(*hands, phase="roll", seed=seed)
        if sum(map(int, state.clone().play("roll").split()[1:])) == 7:
            return state
    raise AssertionError("No seed rolls a 7.")


def solved_faraon(tmp_path, monkeypatch):
    """A small game, whose table is kept out of the user's cache."""
    monkeypatch.setattr(storage, "cache_folder", lambda: tmp_path)
    game = pharaoh_gym.load("faraon", stones=2, max_plies=300)
    solve(game)
    return game


def faraon(neutral, stones=7):
    """Seat 0 is to move, with neutral stones on these squares."""
    game = pharaoh_gym.load("faraon", stones=stones)
    return game.state_from_dict(game.new_state().to_dict() | {"neutral": neutral})


def at_the_rim(hand):
    """Seat 0 can lay blocks."""
    game = pharaoh_gym.load("cheops", players=2)
    rim = int(np.flatnonzero(game.board.corner_is_rim)[0])
    players = [{"settlements": [rim], "hand": hand}, {"settlements": [71]}]
    return game.state_from_dict({"phase": "main", "players": players})


class Agreeable:
    """Accepts any offer that it can, and otherwise makes the first legal move."""

    def act(self, view):
        return view.legal_moves()[0]


AGREEABLE = f"{__name__}:Agreeable"


class Opinionated:
    """Gives three quarters to the last legal action, and the rest to the first."""

    def act(self, view):
        return view.legal_actions()[-1]

    def preferences(self, view):
        shares, legal = np.zeros(view.game.num_actions), view.legal_actions()
        shares[legal[0]] += 0.25
        shares[legal[-1]] += 0.75
        return shares, -0.5


OPINIONATED = f"{__name__}:Opinionated"


class Searching(Opinionated):
    """Overrules its policy, and values a seat by the resources in its hand."""

    def act(self, view):
        return view.legal_actions()[0]

    def value(self, view):
        return min(int(view.fields["hands"][view.seat].sum()) / 5 - 1, 1)


SEARCHING = f"{__name__}:Searching"
