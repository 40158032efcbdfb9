"""Playing a chunk of games: seating its agents, and writing down how each game ended."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from pharaoh_agents.arena.entrants import (
    Entrant,
    counters_of,
    protected_globals,
    seed_global_generators,
)
from pharaoh_agents.arena.outcome import FORFEIT, Fault, Outcome
from pharaoh_agents.arena.schedule import Chunk, Fixture, derive_seed, split_into_chunks
from pharaoh_gym import Game, SeatedBatch, State

Counters: TypeAlias = dict[tuple[int, int], dict[str, int]]
"""How far each agent's own counters rose, under the first game and seat that it had."""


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

    def notes(self, fixture: Fixture, fault: Fault | None) -> dict[str, Any]:
        """What one game's record says beside its moves."""
        notes: dict[str, Any] = {"players": [self.names[who] for who in fixture.seating]}
        if self.opening_moves:
            notes["opening_moves"] = self.opening_moves
        if fault:
            notes["forfeit"] = fault.model_dump()
        return notes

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
        self._reusable: SeatedBatch | None = None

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
        return list(self._outcomes(chunk, *self.finish(chunk)))

    def finish(self, chunk: Chunk) -> tuple[SeatedBatch, Counters]:
        """Play the chunk's games, which the first places hold until the next call."""
        if not all(self.entrants[entrant].is_compiled for entrant in chunk[0].seating):
            with protected_globals():
                return self._finish_in_python(chunk)
        if self._reusable is None or len(self._reusable) < len(chunk):
            self._reusable = self._seat([each.sample for each in self.entrants], len(chunk))
        self._begin(self._reusable, chunk, [fixture.seating for fixture in chunk])
        self._reusable.advance()
        return self._reusable, {}

    def _finish_in_python(self, chunk: Chunk) -> tuple[SeatedBatch, Counters]:
        seed = self.terms.seed_for("agents", chunk[0])
        copies, seatings = self._copies(chunk)
        agents = [self._agent(entrant, place, seed) for entrant, place in copies]
        seated, before = self._seat(agents, len(chunk)), list(map(counters_of, agents))
        self._begin(seated, chunk, seatings)
        seed_global_generators(seed)
        while waiting := seated.advance():
            # One entrant after another: the order decides who draws what from a global generator.
            order = [copies[agent][0] for agent in waiting]
            for agent in sorted(waiting, key=lambda agent: order.index(copies[agent][0])):
                seated.ask(agent)
        counters: dict[tuple[int, int], Any] = {}
        for agent, after in enumerate(map(counters_of, agents)):
            game = next(game for game, seating in enumerate(seatings) if agent in seating)
            rise = {name: count - before[agent].get(name, 0) for name, count in after.items()}
            counters |= {(game, seatings[game].index(agent)): rise} if rise else {}
        return seated, counters

    def _copies(self, chunk: Chunk) -> tuple[list[tuple[int, int]], list[list[int]]]:
        """The agents needed, each an entrant and a place; and the seatings as indices into those.

        An agent that may remember its game gets a copy for each seat of each game.
        """
        copies: dict[tuple[int, int], int] = {}
        places: Counter[int] = Counter()

        def next_copy(entrant: int) -> int:
            key = entrant, places[entrant]
            places[entrant] += not self.entrants[entrant].is_shared
            return copies.setdefault(key, len(copies))

        seatings = [list(map(next_copy, fixture.seating)) for fixture in chunk]
        return list(copies), seatings

    def _agent(self, number: int, place: int, seed: int) -> Any:
        entrant = self.entrants[number]
        if entrant.is_compiled:
            return entrant.sample
        # Many libraries take no seed of more than 32 bits.
        return entrant.agent(derive_seed(seed, number, place) % 2**32, place)

    def _seat(self, agents: list[Any], size: int) -> SeatedBatch:
        batch, opening = self.terms.game.new_batch(size, seed=0), self.terms.opening_moves
        return SeatedBatch(
            batch, agents, opening_moves=opening, forfeits=True, logged=True, timed=True
        )

    def _begin(self, seated: SeatedBatch, chunk: Chunk, seatings: Sequence[Sequence[int]]) -> None:
        terms = self.terms
        seated.begin(
            [terms.start(fixture.deal) for fixture in chunk],
            seatings,
            [terms.seed_for("choices", fixture) for fixture in chunk],
            [derive_seed(terms.seed, "opening", fixture.deal) for fixture in chunk],
        )

    def _outcomes(self, chunk: Chunk, seated: SeatedBatch, counters: Counters) -> Iterator[Outcome]:
        lengths, digests = seated.lengths.tolist(), seated.digests.tolist()
        decisions, nanoseconds = seated.decisions.tolist(), seated.nanoseconds.tolist()
        for game, (number, _, seating) in enumerate(chunk):
            end = seated.batch[game]
            winners, fault = end.winners, None
            if game in seated.faults:
                fault = Fault.of(*seated.faults[game])
                winners = [seat for seat, who in enumerate(seating) if who != seating[fault.seat]]
            counted = [counters.get((game, seat), {}) for seat in range(len(seating))]
            yield Outcome(
                number=number,
                ending=end.ending or FORFEIT,
                winners=winners,
                scores=end.scores,
                length=lengths[game],
                digest=digests[game],
                decisions=decisions[game],
                nanoseconds=nanoseconds[game],
                counters=counted if any(counted) else None,
                fault=fault,
                moves=seated.state(game).history if self.terms.records or fault else None,
            )
