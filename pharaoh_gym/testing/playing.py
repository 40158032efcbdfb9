"""States from seeded random play, for tests to look at."""

import random
from collections import defaultdict
from collections.abc import Mapping

from pharaoh_gym.game import Game
from pharaoh_gym.state import State


class Sampler:
    """Plays seeded games, and keeps their states. Those are shared: clone one to play on it.

    Args:
        weights: For a move's first word, how likely it is to be chosen. The default is 1. Use it
            where even play would seldom reach some of the rules.
    """

    def __init__(self, weights: Mapping[str, float] | None = None) -> None:
        self._weights = weights or {}
        self._games: dict[tuple[Game, int], list[State]] = {}

    def move(self, state: State, rng: random.Random) -> str:
        """Choose a legal move: a first word by its weight, and then any move with that word.

        Args:
            state: A game in play.
            rng: The source of chance.

        Returns:
            The move's text.
        """
        by_verb = defaultdict(list)
        for move in state.legal_moves():
            by_verb[move.split()[0]].append(move)
        (verb,) = rng.choices(list(by_verb), [self._weights.get(verb, 1) for verb in by_verb])
        return rng.choice(by_verb[verb])

    def played_game(self, game: Game, seed: int) -> list[State]:
        """Play one game to its end.

        Args:
            game: The rules.
            seed: Fixes its chance and its moves.

        Returns:
            Its first state, and the state after each move.
        """
        if (game, seed) not in self._games:
            rng, states = random.Random(seed), [game.new_state(seed)]
            while not states[-1].is_over:
                states.append(states[-1].clone())
                states[-1].play(self.move(states[-1], rng))
            self._games[game, seed] = states
        return self._games[game, seed]

    def states(self, game: Game) -> list[State]:
        """Pick states of all sorts from three games.

        Args:
            game: The rules.

        Returns:
            A few states for each sort of decision that those met, their ends included.
        """
        by_sort = defaultdict(list)
        for seed in range(3):
            for state in self.played_game(game, seed):
                moves = state.legal_moves() or ["over"]
                by_sort[moves[0].split()[0], moves[-1].split()[0]].append(state)
        rng, each = random.Random(0), max(3, 40 // len(by_sort))
        return [one for sort in by_sort.values() for one in rng.sample(sort, min(len(sort), each))]

    def play_on(self, state: State, moves: int = 40) -> tuple[list[str], bytes]:
        """Play on from a state in a fixed way, to compare its future with another's.

        Args:
            state: The game. It is changed.
            moves: How many moves to make at most.

        Returns:
            The moves with their chance outcomes, and the key of the state that they lead to.
        """
        rng, played = random.Random(0), list[str]()
        while len(played) < moves and not state.is_over:
            played.append(state.play(self.move(state, rng)))
        return played, state.key()
