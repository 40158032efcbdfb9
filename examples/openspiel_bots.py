"""OpenSpiel's MCTS plays Faraon, and its IS-MCTS plays Cheops. This needs the `openspiel` extra.

Run it to play one game of each inside OpenSpiel. The same bots enter the arena:

    pharaoh-gym arena faraon examples/openspiel_bots.py:Mcts weighted
    pharaoh-gym arena cheops examples/openspiel_bots.py:IsMcts:simulations=50 random random random
"""

from typing import Any

import pyspiel
from numpy.random import RandomState
from open_spiel.python.algorithms import ismcts, mcts
from open_spiel.python.bots.uniform_random import UniformRandomBot

from pharaoh_gym.openspiel import BotAgent, SpielGame, SpielState

EXPLORATION = 0.5


class Playouts(mcts.RandomRolloutEvaluator):
    """Values a state by random games in compiled code, where OpenSpiel's own steps in Python."""

    def __init__(self, game: SpielGame, rng: RandomState, count: int = 8) -> None:
        super().__init__()
        self.rng = rng
        self.batch = game.game.new_batch(count, rng.randint(2**31), autoreset=False)

    def evaluate(self, state: SpielState) -> Any:
        self.batch[:] = state.to_state(self.rng.randint(2**31))
        return self.batch.playout().mean(axis=0)


class Mcts(BotAgent):
    def __init__(self, simulations: int = 200, seed: int | None = None) -> None:
        super().__init__(self.bot, seed)
        self.simulations = simulations

    def bot(self, game: SpielGame, seat: int, rng: RandomState) -> Any:
        evaluator = Playouts(game, rng)
        return mcts.MCTSBot(game, EXPLORATION, self.simulations, evaluator, random_state=rng)


class IsMcts(Mcts):
    def bot(self, game: SpielGame, seat: int, rng: RandomState) -> Any:
        evaluator = Playouts(game, rng)
        bot = ismcts.ISMCTSBot(game, evaluator, EXPLORATION, self.simulations, random_state=rng)
        # Its own resampler works too, but takes no seed.
        bot.set_resampler(lambda state, seat: state.resample_from_infostate(seat, rng.uniform))
        return bot


def play(game: SpielGame, searcher: Mcts, seed: int) -> SpielState:
    """One game in OpenSpiel's own way, with the search in seat 0 and random bots in the others."""
    rng = RandomState(seed)
    others = [UniformRandomBot(seat, rng) for seat in range(1, game.num_players())]
    bots, state = [searcher.bot(game, 0, rng), *others], game.new_initial_state()
    while not state.is_terminal():
        if state.is_chance_node():
            outcomes, chances = zip(*state.chance_outcomes(), strict=True)
            state.apply_action(rng.choice(outcomes, p=chances))
        else:
            state.apply_action(bots[state.current_player()].step(state))
    return state


def main() -> None:
    faraon = pyspiel.load_game("pharaoh_faraon")
    cheops = pyspiel.load_game("pharaoh_cheops", {"players": 3, "target": 6, "max_offers": 0})
    for game, searcher in ((faraon, Mcts()), (cheops, IsMcts())):
        state = play(game, searcher, seed=1)
        print(state.to_state())
        print(f"With {type(searcher).__name__} in seat 0, the returns are {state.returns()}.\n")


if __name__ == "__main__":
    main()
