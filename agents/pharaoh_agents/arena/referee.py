"""Playing a chunk of games: seating its agents, and writing down how each game ended."""

import functools
import json
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from pharaoh_agents.arena.entrants import Entrant, counters_of
from pharaoh_agents.arena.fingerprint import chosen_parameters
from pharaoh_agents.arena.outcome import FORFEIT, Fault, Outcome
from pharaoh_agents.arena.schedule import Chunk, Fixture, derive_seed, split_into_chunks
from pharaoh_agents.arena.setup import ContestSetup
from pharaoh_gym import SeatedBatch, checks
from pharaoh_gym.agent.isolation import protected_globals, seed_global_generators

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
            self._reusable = self._new_batch(self.entrants, len(chunk))
        self._begin(self._reusable, chunk, [fixture.seating for fixture in chunk])
        self._reusable.advance()
        return self._reusable, {}

    def _finish_in_python(self, chunk: Chunk) -> tuple[SeatedBatch, Counters]:
        seed = self.setup.seed_for("agents", chunk[0])
        agents = self._seat_entrants(chunk, seed)
        before = {place: counters_of(agent) for place, agent in agents.items()}
        present = sorted(set(chunk[0].seating))  # The same in every game of a chunk.
        seated = self._new_batch([self.entrants[who] for who in present], len(chunk))
        self._begin(seated, chunk, [list(map(present.index, each.seating)) for each in chunk])
        seed_global_generators(seed)
        while waiting := seated.advance():
            for entrant in waiting:  # The order decides who draws what from a global generator.
                seated.ask(entrant)
        self._tell_the_ends(chunk, seated)
        counters: Counters = {}
        for place, agent in agents.items():
            if after := counters_of(agent):
                counters[place] = {
                    name: n - before[place].get(name, 0) for name, n in after.items()
                }
        return seated, counters

    def _seat_entrants(self, chunk: Chunk, seed: int) -> dict[tuple[int, int], Any]:
        """Seed the agents, and return each under the first game and seat that it has."""
        seeds: dict[int, dict[tuple[int, int], int]] = {}
        for game, fixture in enumerate(chunk):
            for seat, who in enumerate(fixture.seating):
                own = seeds.setdefault(who, {})
                if not (own and self.entrants[who].is_shared):
                    own[game, seat] = derive_seed(seed, who, len(own))
        agents: dict[tuple[int, int], Any] = {}
        for who, own in seeds.items():
            self.entrants[who].seat(own)
            agents |= {place: self.entrants[who].agent_at(*place) for place in own}
        return agents

    def _tell_the_ends(self, chunk: Chunk, seated: SeatedBatch) -> None:
        for game, (number, _, seating) in enumerate(chunk):
            end = seated.batch[game]
            facts = {"run": self._run_name, "number": number, "ending": end.ending or FORFEIT}
            rewards = end.rewards if end.is_over else [None] * len(seating)
            for seat, (who, reward) in enumerate(zip(seating, rewards, strict=True)):
                self.entrants[who].finish_game(game, seat, reward=reward, **facts)

    @functools.cached_property
    def _run_name(self) -> str:
        """It is the same when a run resumes, and differs between contests."""
        setup = self.setup
        names = [
            (each.name.partition(":")[0], chosen_parameters(each.sample))
            if each.is_named
            else each.name
            for each in self.entrants
        ]
        facts = setup.game.name, dict(setup.game.options), names, setup.opening_moves
        text = json.dumps(facts, sort_keys=True, default=str)
        return f"{checks.seed_for(text, setup.seed):016x}"[:12]

    def _new_batch(self, entrants: list[Entrant], size: int) -> SeatedBatch:
        batch, opening = self.setup.game.new_batch(size, seed=0), self.setup.opening_moves
        return SeatedBatch(
            batch, entrants, opening_moves=opening, forfeits=True, logged=True, timed=True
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
            fallbacks = seated.fallbacks.get(game, [])
            movers = [seat for _, seat in fallbacks]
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
                fallbacks=list(map(movers.count, range(len(seating)))) if movers else None,
                fallback_moves=[move for move, _ in fallbacks] or None,
                fault=fault,
                moves=seated.state(game).history if self.setup.records or fault else None,
            )
