"""An OpenSpiel bot as an agent."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pharaoh_gym import checks
from pharaoh_gym.adapters.openspiel.games import SpielGame, to_spiel
from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.state import View


class BotAgent:
    """Plays an OpenSpiel bot wherever an agent plays: in the arena, or as an opponent.

    Each decision gets a new bot, and a world drawn from the seat's view in place of the true
    state. So no bot sees a hidden card, and none remembers anything between its moves.

    Args:
        make_bot: Returns a `pyspiel.Bot`, given the `pyspiel.Game`, the seat to play, and a
            `numpy.random.RandomState` to take its chance from.
        seed: Fixes the worlds and that generator. None draws a fresh one.

    Raises:
        ArgumentError: `make_bot` is not a function.
    """

    def __init__(
        self,
        make_bot: Callable[[SpielGame, int, np.random.RandomState], Any],
        seed: int | None = None,
    ) -> None:
        if not callable(make_bot):
            raise ArgumentError(
                f"BotAgent takes a function of (game, seat, rng) that makes a bot, not "
                f"{make_bot!r:.80}."
            )
        self.make_bot = make_bot
        self.reset(seed)

    def reset(self, seed: int | None = None) -> None:
        """Start the agent's random choices anew.

        Args:
            seed: Fixes them. None draws a fresh one.
        """
        self._rng = np.random.RandomState(np.random.PCG64(checks.seed_bits(seed)))

    def act(self, view: View) -> int:
        """Ask a bot for its move.

        Args:
            view: What the seat to move knows.

        Returns:
            The bot's action.

        Raises:
            ArgumentError: The seat has no move to choose.
        """
        if not isinstance(view, View) or not view.legal_actions():
            raise ArgumentError(f"An agent acts on the view of the seat to move, not {view!r:.80}.")
        world = to_spiel(view.resample(int(self._rng.randint(2**62, dtype=np.int64))))
        world._recalled = {view.seat: view.history}
        return int(self.make_bot(to_spiel(view.game), view.seat, self._rng).step(world))
