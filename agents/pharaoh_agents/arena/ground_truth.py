"""The entrants' blunder rates, in a game that is solved."""

from typing import Any

from pharaoh_agents.arena.entrants import (
    AGENT_FAILURES,
    Entrant,
    protected_globals,
    seed_global_generators,
)
from pharaoh_agents.arena.statistics import Estimate
from pharaoh_gym import Game, View

_SEED = 0
_NO_ACTION = -1


def is_solved(game: Game) -> bool:
    if game.name != "faraon":  # Other games need not wait for the solver's import.
        return False
    from pharaoh_agents.faraon import blunders

    return blunders.has_table(game)


def blunder_rate(entrant: Entrant, game: Game) -> Estimate:
    from pharaoh_agents.faraon import blunders

    with protected_globals():
        agent = entrant.agent(_SEED)
        seed_global_generators(_SEED)
        found = blunders.blunder_rate(agent if entrant.is_compiled else _Caught(agent), game)
    return Estimate(found.rate, found.low, found.high)


class _Caught:
    """Turns an agent's error into an illegal move, which is a blunder."""

    def __init__(self, agent: Any) -> None:
        self._agent = agent

    def act(self, view: View) -> int | str:
        try:
            return self._agent.act(view)
        except AGENT_FAILURES:
            return _NO_ACTION
