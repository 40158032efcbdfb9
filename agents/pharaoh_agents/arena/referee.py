"""Playing a chunk of games: seating its agents, and writing down how each game ended."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from pharaoh_agents.arena.entrants import (
    Entrant,
    counters_of,
    protected_globals,
    seed_global_generators,
)
from pharaoh_agents.arena.outcome import FORFEIT, Fault, Outcome
from pharaoh_agents.arena.schedule import Chunk, Fixture, derive_seed, split_into_chunks
from pharaoh_agents.arena.setup import ContestSetup
from pharaoh_gym import SeatedBatch

Counters: TypeAlias = dict[tuple[int, int], dict[str, int]]
"""How far each agent's own counters rose, under the first game and seat that it had."""


class Referees:
    """One process's referees for several contests. An entrant that they share is loaded once."""

    def __init__(self, setup: Sequence[ContestSetup]) -> None:
        self._setup = setup
        self._referees: dict[int, Referee] = {}
        self._entrants: dict[Hashable, Entrant] = {}

    def __getitem__(self, contest: int) -> "Referee":
        if contest not in self._referees:
            self._referees[contest] = Referee(self._setup[contest], self._entrants)
        return self._referees[contest]

    def __call__(self, task: tuple[int, Chunk]) -> tuple[int, list[Outcome]]:
        contest, chunk = task
        return contest, self[contest].play(chunk)

    def __reduce__(self) -> tuple[Any, ...]:
        return Referees, (self._setup,)


class Referee:
    """One process's entrants for one contest. Making it checks that they can be loaded."""

    def __init__(self, setup: ContestSetup, loaded: dict[Hashable, Entrant] | None = None) -> None:
        self.setup = setup
        self.entrants: list[Entrant] = []
        loaded = {} if loaded is None else loaded
        for number, (name, spec) in enumerate(zip(setup.names, setup.specs, strict=True)):
            key = number, name, id(spec), setup.game
            if key not in loaded:
                loaded[key] = Entrant(name, spec, setup.game)
            self.entrants.append(loaded[key])
        self._reusable: SeatedBatch | None = None

    def chunks(self, fixtures: Iterable[Fixture]) -> Iterator[Chunk]:
        batched = {index for index, entrant in enumerate(self.entrants) if entrant.is_batched}
        return split_into_chunks(fixtures, batched)

    def __reduce__(self) -> tuple[Any, ...]:
        return Referee, (self.setup,)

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
        seed = self.setup.seed_for("agents", chunk[0])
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
        batch, opening = self.setup.game.new_batch(size, seed=0), self.setup.opening_moves
        return SeatedBatch(
            batch, agents, opening_moves=opening, forfeits=True, logged=True, timed=True
        )

    def _begin(self, seated: SeatedBatch, chunk: Chunk, seatings: Sequence[Sequence[int]]) -> None:
        setup = self.setup
        seated.begin(
            [setup.start(fixture.deal) for fixture in chunk],
            seatings,
            [setup.seed_for("choices", fixture) for fixture in chunk],
            [derive_seed(setup.seed, "opening", fixture.deal) for fixture in chunk],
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
                moves=seated.state(game).history if self.setup.records or fault else None,
            )
