"""The players that a learner sits among, from whatever a user gave as `opponents`."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pharaoh_gym import checks
from pharaoh_gym.agent import Agent, BatchAgent, CompiledAgent, NamedAgent, load_agent
from pharaoh_gym.agent.policy import IN_PYTHON, Player
from pharaoh_gym.batch import Batch
from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.game import Game
from pharaoh_gym.native.structs import Array

Policy: TypeAlias = Callable[[NDArray[np.uint8], NDArray[np.bool_]], ArrayLike]
Opponent: TypeAlias = str | Agent | BatchAgent | Policy
Opponents: TypeAlias = Opponent | Sequence[Opponent]


class Lineup:
    """An agent for each seat after the learner's. A place is how many seats after it one sits."""

    def __init__(self, opponents: Opponents, game: Game) -> None:
        count = game.num_players - 1
        specs = list(opponents) if isinstance(opponents, list | tuple) else [opponents] * count
        if len(specs) != count:
            raise ArgumentError(
                f"Give one opponent for all, or a list of {count}: one for each seat after the "
                f"learner's. Got a list of {len(specs)}."
            )
        names = dict.fromkeys(spec for spec in specs if isinstance(spec, str))
        self._named = {name: load_agent(name, game) for name in names}
        self._agents = [
            self._named[spec] if isinstance(spec, str) else _checked(spec, game) for spec in specs
        ]
        self.in_python: list[tuple[Any, NDArray[np.int64]]] = []
        """Each agent that compiled code cannot ask, with all the places that it plays."""
        for agent in {id(agent): agent for agent in self._agents}.values():
            if not isinstance(agent, CompiledAgent):
                places = 1 + np.flatnonzero([other is agent for other in self._agents])
                self.in_python.append((agent, places))

    def seed(self, seed: int) -> None:
        """Seed the agents that were given by name. An agent object is its owner's to seed."""
        seeds = np.random.SeedSequence(seed).generate_state(len(self._named), np.uint64)
        for agent, own in zip(self._named.values(), seeds.tolist(), strict=True):
            if isinstance(agent, NamedAgent):
                agent.reset(own)

    def new_players(self) -> tuple[Array, list[Array]]:
        """A `Player` for each place, for one thread, and the memory to keep alive beside them."""
        players, memories = Player.zeros(1 + len(self._agents)), []
        players["policy"] = IN_PYTHON
        for place, agent in enumerate(self._agents, 1):
            if isinstance(agent, CompiledAgent):
                players[place : place + 1], memory = agent.new_player()
                memories.append(memory)
        return players, memories


def ask(agent: Any, batch: Batch, games: NDArray[np.int64]) -> NDArray[np.int64]:
    """A Python agent's actions in `games`. They are integers, but may be illegal."""
    if hasattr(agent, "act_batch"):
        actions = agent.act_batch(*batch.decisions(games))
    elif hasattr(agent, "act"):
        views = [(state := batch[game]).view(state.to_move) for game in games]
        actions = [view._parse(agent.act(view))[0] for view in views]
    else:
        actions = agent(*batch.decisions(games))
    return checks.integers(actions, "An opponent's actions", len(games))


def _checked(agent: Any, game: Game) -> Any:
    if isinstance(agent, type):
        raise ArgumentError(f"An opponent is an agent, not its class. Call {agent.__name__}(...).")
    if not (hasattr(agent, "act") or hasattr(agent, "act_batch") or callable(agent)):
        raise ArgumentError(
            "An opponent is an agent's name, an object with `act` or `act_batch`, or a function "
            f"of (observations, masks), not {agent!r:.80}."
        )
    if isinstance(agent, NamedAgent):
        agent.check_game(game)
    return agent
