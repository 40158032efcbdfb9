"""Asking an agent what it thinks of a position."""

from typing import Any, NamedTuple

import numpy as np

import pharaoh_agents
from pharaoh_gym import ArgumentError, Game, View, registry
from pharaoh_gym.errors import unknown

DEFAULT_ADVISER = "heuristic"


class Advice(NamedTuple):
    ranking: dict[int, float | None]
    """Legal actions with their probabilities, the likeliest first; or one, with `None`."""
    value: float | None
    """From -1 to 1, for the seat to move."""


class Advisers:
    """The agents that can be asked: every registered one, and the one on the command line.

    The page names an adviser, and so must not be able to name a file or a module to load.
    """

    def __init__(self, game: Game, chosen: str | None = None) -> None:
        self._game = game
        self._agents: dict[str, Any] = {}
        self.default = chosen or DEFAULT_ADVISER
        self.names = list(dict.fromkeys([self.default, *registry.agent_names(game.name)]))
        if chosen:
            self._agent(chosen)  # A wrong name fails now, and not at the first question.

    def _agent(self, name: str) -> Any:
        if name not in self.names:
            raise ArgumentError(unknown("adviser", name, self.names))
        if name not in self._agents:
            self._agents[name] = pharaoh_agents.load(name, self._game, seed=0)
        return self._agents[name]

    def ask(self, view: View, name: str | None = None) -> Advice:
        agent, legal = self._agent(name or self.default), view.legal_actions()
        if hasattr(agent, "preferences"):
            probabilities, value = agent.preferences(view)
            shares = np.nan_to_num(np.asarray(probabilities, np.float64)).tolist()
            ranked = sorted(legal, key=lambda action: -shares[action])
            return Advice(
                {action: shares[action] for action in ranked}, float(np.nan_to_num(value))
            )
        if hasattr(agent, "reset"):
            agent.reset(0)  # The same question gets the same answer.
        action = view.action(agent.act(view))
        if action not in legal:
            raise ArgumentError(f"{name or self.default} chose an illegal move.")
        return Advice({action: None}, None)
