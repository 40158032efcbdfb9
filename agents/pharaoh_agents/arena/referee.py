"""Playing a chunk of games: asking the agents, and holding them to the rules."""

import contextlib
import time
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pharaoh_agents.arena.entrants import (
    AGENT_FAILURES,
    Entrant,
    protected_globals,
    seed_global_generators,
)
from pharaoh_agents.arena.outcome import Outcome
from pharaoh_agents.arena.schedule import Chunk, derive_seed
from pharaoh_agents.arena.tables import Tables
from pharaoh_gym import Game, checks


class Terms(NamedTuple):
    """All that a worker needs in order to play any game of a contest."""

    game: Game
    names: Sequence[str]
    specs: Sequence[Any]
    seed: int
    opening_moves: int
    records: bool


class Referee:
    """One process's entrants."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        pairs = zip(terms.names, terms.specs, strict=True)
        self.entrants = [Entrant(name, spec, terms.game) for name, spec in pairs]
        self._players = np.concatenate([entrant.player for entrant in self.entrants])

    def play(self, chunk: Chunk) -> list[Outcome]:
        terms = self.terms
        tables = Tables(terms.game, chunk, terms.seed, terms.opening_moves)
        is_compiled = all(self.entrants[entrant].is_compiled for entrant in chunk[0].seating)
        with contextlib.nullcontext() if is_compiled else protected_globals():
            agents = [] if is_compiled else self._seat_agents(chunk)
            while waiting := tables.advance(self._players):
                for entrant, games in waiting.items():
                    if self.entrants[entrant].is_batched:
                        seat = chunk[0].seating.index(entrant)
                        _ask_together(agents[0][seat], tables, games)
                    else:
                        for index in games:
                            _ask(agents[index], tables, index)
        return [tables.outcome(index, with_moves=terms.records) for index in range(len(chunk))]

    def _seat_agents(self, chunk: Chunk) -> list[list[Any]]:
        """The agent in each seat of each game."""
        seed = derive_seed(self.terms.seed, "agents", chunk[0].number)
        made: dict[tuple[int, int], Any] = {}
        places: Counter[int] = Counter()

        def next_agent(number: int) -> Any:
            entrant, place = self.entrants[number], places[number]
            places[number] += not entrant.is_shared
            if not entrant.is_compiled and (number, place) not in made:
                # Many libraries take no seed of more than 32 bits.
                made[number, place] = entrant.agent(derive_seed(seed, number, place) % 2**32, place)
            return made.get((number, place))

        agents = [[next_agent(number) for number in fixture.seating] for fixture in chunk]
        seed_global_generators(seed)
        return agents


def _ask(agents: list[Any], tables: Tables, index: int) -> None:
    state = tables.state(index)
    view = state.view(state.to_move)
    try:
        start = time.perf_counter_ns()
        move = agents[state.to_move].act(view)
        spent = time.perf_counter_ns() - start
        # Only the action counts: an agent that answers "roll 6 6" does not get to pick its dice.
        tables.answer(index, state.action(move), spent)
    except AGENT_FAILURES as failure:
        tables.forfeit(index, failure)


def _ask_together(agent: Any, tables: Tables, games: list[int]) -> None:
    observations, masks = tables.look(games)
    try:
        start = time.perf_counter_ns()
        answer = agent.act_batch(observations, masks)
        spent = time.perf_counter_ns() - start
        actions = checks.integers(answer, "The result of act_batch", len(games))
        tables.answer(np.array(games), actions, spent // len(games))
    except AGENT_FAILURES as failure:
        if len(games) == 1:
            return tables.forfeit(games[0], failure)
        for index in games:  # Only the games in which it fails are lost.
            _ask_together(agent, tables, [index])
