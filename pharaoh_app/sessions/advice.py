"""Asking an agent what it thinks of a position."""

import functools
import time
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

import pharaoh_agents
from pharaoh_gym import ArgumentError, Game, PharaohError, View, registry
from pharaoh_gym.errors import unknown

DEFAULT_ADVISER = "heuristic"

_CLOSE_SHARE = 0.5
"""A move with this much of the likeliest move's probability is as good, to the agent."""
_ASKS_A_MOVE = 8
"""An agent has shown all that it would play once it has been asked this often for each."""
_SECONDS_TO_ASK_AGAIN = 1.0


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
    verdict: Literal["agrees", "differs"] | None = None
    """On the move that was played, if one was named and the agent has a clear opinion of it."""


class Advisers:
    """The agents that can be asked: the registered ones, and the one on the command line.

    The page names an adviser, and so must not be able to name a file or a module to load.

    Args:
        game: The game with its options.
        chosen: The default adviser, in any form that `pharaoh_agents.load` takes as text.
        preferred: If none is chosen, the first of these that can play is the default.

    Raises:
        PharaohError: `chosen` is unknown, or cannot play this game.
    """

    def __init__(
        self, game: Game, chosen: str | None = None, preferred: Sequence[str] = ()
    ) -> None:
        self._game = game
        self._agents: dict[str, Any] = {}
        self._known = [*filter(None, [chosen]), *registry.agent_names(game.name)]
        self.default = chosen or next(filter(self.can_play, preferred), default_agent(game))
        if chosen:
            self.agent(chosen)  # A wrong name fails now, and not at the first question.

    @functools.cached_property
    def names(self) -> list[str]:
        """Those that can play the game with its options, the default first."""
        return list(filter(self.can_play, dict.fromkeys([self.default, *self._known])))

    def can_play(self, name: str) -> bool:
        """Whether there is an adviser of this name for the game with its options."""
        if name not in self._known:
            return False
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

    def ask(self, view: View, name: str | None = None, played: int | None = None) -> Advice:
        """Ask an adviser about a decision. The same question gets the same move.

        Args:
            view: The view of the seat to move.
            name: One of `names`. By default, the first.
            played: An action to give a verdict on.

        Returns:
            Its opinion.

        Raises:
            PharaohError: The adviser is unknown, cannot play this game, or chose an illegal move.
        """
        name = name or self.default
        agent, deadline = self.agent(name), time.monotonic() + _SECONDS_TO_ASK_AGAIN
        advice = _opinion(agent, view, self._move(name, view, 0))
        chosen, share = next(iter(advice.ranking.items()))
        if played is None or played == chosen:
            return advice._replace(verdict=None if played is None else "agrees")
        if share and (advice.ranking[played] or 0) >= _CLOSE_SHARE * share:
            return advice

        # Many agents choose at random among moves that they like equally.
        moves, asked = {chosen}, 1
        while played not in moves and asked < _ASKS_A_MOVE * len(moves):
            if time.monotonic() > deadline:
                return advice
            moves.add(self._move(name, view, asked))
            asked += 1
        if played in moves:
            return _opinion(agent, view, played)._replace(verdict="agrees")
        return advice._replace(verdict="differs")

    def _move(self, name: str, view: View, seed: int) -> int:
        agent = self.agent(name)
        if hasattr(agent, "reset"):
            agent.reset(seed)
        action = view.action(agent.act(view))
        if not view.mask[action]:
            raise ArgumentError(f"{name} chose an illegal move.")
        return action


def _opinion(agent: Any, view: View, chosen: int) -> Advice:
    if not hasattr(agent, "preferences"):
        return Advice({chosen: None})
    probabilities, _ = agent.preferences(view)
    shares = np.nan_to_num(np.asarray(probabilities, np.float64)).tolist()
    ranked = sorted(view.legal_actions(), key=lambda action: (action != chosen, -shares[action]))
    return Advice({action: shares[action] for action in ranked})
