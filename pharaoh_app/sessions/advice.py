"""Asking an agent what it thinks of a position."""

import functools
from typing import Any, NamedTuple

import numpy as np

import pharaoh_agents
from pharaoh_gym import ArgumentError, Game, PharaohError, View, registry
from pharaoh_gym.errors import unknown

DEFAULT_ADVISER = "heuristic"


def default_agent(game: Game) -> str:
    """Choose the opponent and adviser for a person who names none.

    Args:
        game: The game with its options.

    Returns:
        "heuristic" if the game has one, and otherwise "random".
    """
    return DEFAULT_ADVISER if DEFAULT_ADVISER in registry.agent_names(game.name) else "random"


class Advice(NamedTuple):
    """An agent's opinion of one decision."""

    ranking: dict[int, float | None]
    """First the action that the agent plays. If it has `preferences`, each has its probability
    there, and the other legal actions follow from the likeliest down. Those are its policy's,
    which a search may overrule."""
    value: float | None
    """From -1 to 1, for the seat to move."""


class Advisers:
    """The agents that can be asked: the registered ones, and the one on the command line.

    The page names an adviser, and so must not be able to name a file or a module to load.

    Args:
        game: The game with its options.
        chosen: The default adviser, in any form that `pharaoh_agents.load` takes as text.

    Raises:
        PharaohError: `chosen` is unknown, or cannot play this game.
    """

    def __init__(self, game: Game, chosen: str | None = None) -> None:
        self._game = game
        self._agents: dict[str, Any] = {}
        self.default = chosen or default_agent(game)
        self._known = list(dict.fromkeys([self.default, *registry.agent_names(game.name)]))
        if chosen:
            self.agent(chosen)  # A wrong name fails now, and not at the first question.

    @functools.cached_property
    def names(self) -> list[str]:
        """Those that can play the game with its options, the default first."""
        return list(filter(self._can_play, self._known))

    def _can_play(self, name: str) -> bool:
        try:
            self.agent(name)
        except (PharaohError, ImportError):
            return False
        return True

    def agent(self, name: str) -> Any:
        """Get an adviser, which is made once.

        Args:
            name: One of `names`.

        Returns:
            The agent.

        Raises:
            PharaohError: It is unknown, or cannot play this game.
        """
        if name not in self._known:
            raise ArgumentError(unknown("adviser", name, self.names))
        if name not in self._agents:
            self._agents[name] = pharaoh_agents.load(name, self._game, seed=0)
        return self._agents[name]

    def ask(self, view: View, name: str | None = None) -> Advice:
        """Ask an adviser about a decision.

        Args:
            view: The view of the seat to move.
            name: One of `names`. By default, the first.

        Returns:
            Its opinion.

        Raises:
            PharaohError: The adviser is unknown, cannot play this game, or chose an illegal move.
        """
        agent, legal = self.agent(name or self.default), view.legal_actions()
        if hasattr(agent, "reset"):
            agent.reset(0)  # The same question gets the same answer.
        chosen = view.action(agent.act(view))
        if chosen not in legal:
            raise ArgumentError(f"{name or self.default} chose an illegal move.")
        if not hasattr(agent, "preferences"):
            return Advice({chosen: None}, None)
        probabilities, value = agent.preferences(view)
        shares = np.nan_to_num(np.asarray(probabilities, np.float64)).tolist()
        ranked = sorted(legal, key=lambda action: (action != chosen, -shares[action]))
        return Advice({action: shares[action] for action in ranked}, float(np.nan_to_num(value)))
