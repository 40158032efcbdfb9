"""A search that cannot cheat: it tries each move in many worlds that fit what its seat knows."""

import numpy as np

import pharaoh_gym


class ResampledSearch:
    """Picks the move with the best mean result when random players finish the game."""

    def __init__(self, worlds: int, seed: int) -> None:
        self.worlds = worlds
        self.rng = np.random.default_rng(seed)

    def act(self, view: pharaoh_gym.View) -> int:
        actions = view.legal_actions()
        if len(actions) == 1:
            return actions[0]
        seed = self.rng.integers(2**32)
        worlds = view.worlds(self.worlds, seed)

        # Every move meets the same hands and dice, so that luck cancels between them.
        trials = view.game.new_batch(len(actions) * self.worlds, seed, autoreset=False)
        trials.copy_from(worlds, np.tile(np.arange(self.worlds), len(actions)))
        trials.step(np.repeat(actions, self.worlds))
        results = trials.playout()[:, view.seat].reshape(len(actions), self.worlds)
        return actions[results.mean(axis=1).argmax()]


def play(game: pharaoh_gym.Game, seat: int, worlds: int, seed: int) -> pharaoh_gym.State:
    """One game of the search, in `seat`, against random players."""
    search, rng = ResampledSearch(worlds, seed), np.random.default_rng(seed)
    state = game.new_state(seed)
    while not state.is_over:
        if state.to_move == seat:
            state.play(search.act(state.view(seat)))
        else:
            state.play(rng.choice(state.legal_actions()))
    return state


if __name__ == "__main__":
    cheops = pharaoh_gym.load("cheops", max_offers=0)
    for seat in range(cheops.num_players):
        ended = play(cheops, seat, worlds=32, seed=seat)
        print(f"The search in seat {seat}: scores {ended.scores}, winners {ended.winners}")
