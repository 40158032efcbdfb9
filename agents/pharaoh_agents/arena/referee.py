"""Playing a chunk of games: asking the agents, and holding them to the rules."""

import contextlib
import time
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pharaoh_agents.arena.entrants import (
    AGENT_FAILURES,
    Entrant,
    protected_globals,
    seed_global_generators,
)
from pharaoh_agents.arena.outcome import Outcome
from pharaoh_agents.arena.schedule import Chunk, Fixture, derive_seed, split_into_chunks
from pharaoh_agents.arena.tables import Tables
from pharaoh_gym import Game, State, checks
from pharaoh_gym.errors import AgentUnavailableError


class Terms(NamedTuple):
    """All that a worker needs in order to play any game of a contest."""

    game: Game
    names: Sequence[str]
    specs: Sequence[Any]
    seed: int
    opening_moves: int = 0
    records: bool = False
    openings: Sequence[Mapping[str, Any]] = ()
    """The positions that the deals start from in turn, in place of the game's own start."""
    shares_choices: bool = False
    """Whether the games of a deal also share the agents' random draws, which pairs them closer."""

    def start(self, deal: int) -> State:
        """A deal's first state."""
        seed = derive_seed(self.seed, "deal", deal)
        if not self.openings:
            return self.game.new_state(seed)
        return self.game.state_from_dict(self.openings[deal % len(self.openings)], seed)

    def seed_for(self, purpose: str, fixture: Fixture) -> int:
        """The seed of the agents' random draws in one game."""
        unit = fixture.deal if self.shares_choices else fixture.number
        return derive_seed(self.seed, purpose, unit)


class Referees:
    """One process's referees for several contests. An entrant that they share is loaded once."""

    def __init__(self, terms: Sequence[Terms]) -> None:
        self._terms = terms
        self._referees: dict[int, Referee] = {}
        self._entrants: dict[Hashable, Entrant] = {}

    def __getitem__(self, contest: int) -> "Referee":
        if contest not in self._referees:
            self._referees[contest] = Referee(self._terms[contest], self._entrants)
        return self._referees[contest]

    def __call__(self, task: tuple[int, Chunk]) -> tuple[int, list[Outcome]]:
        contest, chunk = task
        return contest, self[contest].play(chunk)

    def __reduce__(self) -> tuple[Any, ...]:
        return Referees, (self._terms,)


class Referee:
    """One process's entrants for one contest. Making it checks that they can be loaded."""

    def __init__(self, terms: Terms, loaded: dict[Hashable, Entrant] | None = None) -> None:
        self.terms = terms
        self.entrants: list[Entrant] = []
        loaded = {} if loaded is None else loaded
        for number, (name, spec) in enumerate(zip(terms.names, terms.specs, strict=True)):
            key = number, name, id(spec), terms.game
            if key not in loaded:
                loaded[key] = Entrant(name, spec, terms.game)
            self.entrants.append(loaded[key])
        self._players = np.concatenate([entrant.player for entrant in self.entrants])

    def identity(self) -> dict[str, Any]:
        """All that must be the same for a contest to resume, as plain data."""
        terms, entrants = self.terms, dict(enumerate(self.entrants, 1))
        return {
            "game": f"{terms.game.name}-v{terms.game.version}",
            "options": dict(terms.game.options),
            "entrants": terms.names,
            "agents": {str(number): each.source_hash for number, each in entrants.items()},
            "parts": {str(number): each.part_hashes for number, each in entrants.items()},
            "seed": terms.seed,
            "opening_moves": terms.opening_moves,
            "records": terms.records,
        }

    def chunks(self, fixtures: Iterable[Fixture]) -> Iterator[Chunk]:
        batched = {index for index, entrant in enumerate(self.entrants) if entrant.is_batched}
        return split_into_chunks(fixtures, batched)

    def __reduce__(self) -> tuple[Any, ...]:
        return Referee, (self.terms,)

    def play(self, chunk: Chunk) -> list[Outcome]:
        terms = self.terms
        tables = Tables(terms, chunk)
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
        seed = self.terms.seed_for("agents", chunk[0])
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
    agent, view = agents[state.to_move], state.view(state.to_move)
    try:
        with _counting(agent, tables.counters[index][state.to_move]):
            start = time.perf_counter_ns()
            move = agent.act(view)
            spent = time.perf_counter_ns() - start
        # Only the action counts: an agent that answers "roll 6 6" does not get to pick its dice.
        tables.answer(index, state.action(move), spent)
    except AgentUnavailableError:
        raise
    except AGENT_FAILURES as failure:
        tables.forfeit(index, failure)


def _ask_together(agent: Any, tables: Tables, games: list[int]) -> None:
    observations, masks = tables.look(games)
    try:
        with _counting(agent, tables.counters[games[0]][tables.to_move(games[0])]):
            start = time.perf_counter_ns()
            answer = agent.act_batch(observations, masks)
            spent = time.perf_counter_ns() - start
        actions = checks.integers(answer, "The result of act_batch", len(games))
        tables.answer(np.array(games), actions, spent // len(games))
    except AgentUnavailableError:
        raise
    except AGENT_FAILURES as failure:
        if len(games) == 1:
            return tables.forfeit(games[0], failure)
        for index in games:  # Only the games in which it fails are lost.
            _ask_together(agent, tables, [index])


@contextlib.contextmanager
def _counting(agent: Any, totals: dict[str, int]) -> Iterator[None]:
    """Add to `totals` how far the agent's own `counters` rise."""
    before = _counters(agent)
    try:
        yield
    finally:
        for name, count in _counters(agent).items():
            totals[name] = totals.get(name, 0) + count - before.get(name, 0)


def _counters(agent: Any) -> dict[str, int]:
    counters = getattr(agent, "counters", None)
    if not isinstance(counters, Mapping):
        return {}
    return {str(name): int(n) for name, n in counters.items() if isinstance(n, int | np.integer)}
