"""Catanatron's games."""

import random

from catanatron import Color, Game, RandomPlayer
from catanatron.game import TURNS_LIMIT

from benchmarks.loops import MID_GAME_MOVES, Loop, repeated


def _new_game(seed: int) -> Game:
    return Game([RandomPlayer(colour) for colour in Color], seed=seed)


def _play(game: Game, most: float = float("inf")) -> int:
    """As `Game.play`, but without its copies and its legality check."""
    moves = 0
    while moves < most and game.winning_color() is None and game.state.num_turns < TURNS_LIMIT:
        game.execute(random.choice(game.state.playable_actions), validate_action=False)
        moves += 1
    return moves


def playouts() -> Loop:
    seeds = random.Random(1)
    return Loop(lambda: _play(_new_game(seeds.randrange(1, 2**31))))


def clones() -> Loop:
    game = _new_game(1)
    _play(game, MID_GAME_MOVES)
    return Loop(repeated(game.copy, 100))
