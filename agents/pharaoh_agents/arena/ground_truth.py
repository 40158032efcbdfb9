"""Judging an entrant's moves, in a game whose true values are known.

A game registers a module in the entry points `pharaoh_gym.ground_truths`, with `is_solved(game)`,
`blunder_rate(agent, game)` and, for a benchmark, `labelled_positions(name, count)`.
"""

import contextlib
from collections.abc import Iterator
from importlib.metadata import entry_points
from typing import Any

from pharaoh_agents.arena.entrants import Entrant
from pharaoh_agents.results import Estimate
from pharaoh_gym import Game, View
from pharaoh_gym.agent.isolation import protected_globals, seed_global_generators
from pharaoh_gym.agent.runner import AGENT_FAILURES, is_agents_fault

_SEED = 0
_NO_ACTION = -1


def ground_truth_of(game: Game) -> Any:
    """The module that the game registers, or None."""
    found = entry_points(group="pharaoh_gym.ground_truths", name=game.name)
    return found[game.name].load() if found else None


def is_solved(game: Game) -> bool:
    truth = ground_truth_of(game)
    return truth is not None and truth.is_solved(game)


def blunder_rate(entrant: Entrant, game: Game) -> Estimate:
    with examined(entrant) as agent:
        found = ground_truth_of(game).blunder_rate(agent, game)
    return Estimate(found.rate, found.low, found.high)


@contextlib.contextmanager
def examined(entrant: Entrant) -> Iterator[Any]:
    """The entrant's agent, seeded, to be asked about single positions."""
    with protected_globals():
        agent = entrant.agent(_SEED)
        seed_global_generators(_SEED)
        yield agent if entrant.is_compiled else _Caught(agent)


class _Caught:
    """Turns an agent's error into an illegal move, which is a blunder."""

    def __init__(self, agent: Any) -> None:
        self._agent = agent

    def act(self, view: View) -> int | str:
        try:
            return self._agent.act(view)
        except AGENT_FAILURES as failure:
            if not is_agents_fault(failure):
                raise
            return _NO_ACTION
