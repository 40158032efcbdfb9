"""What fixes a contest's games: the rules, the entrants and the seeds."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pharaoh_agents.arena.outcome import Fault
from pharaoh_agents.arena.schedule import Fixture, derive_seed
from pharaoh_gym import Game, State


class ContestSetup(NamedTuple):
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

    def notes(
        self, fixture: Fixture, fault: Fault | None, fallbacks: list[int] | None = None
    ) -> dict[str, Any]:
        """What one game's record says beside its moves."""
        notes: dict[str, Any] = {"players": [self.names[who] for who in fixture.seating]}
        if self.opening_moves:
            notes["opening_moves"] = self.opening_moves
        if fallbacks:
            notes["fallbacks"] = fallbacks
        if fault:
            notes["forfeit"] = fault.model_dump()
        return notes

    def seed_for(self, purpose: str, fixture: Fixture) -> int:
        """The seed of the agents' random draws in one game."""
        unit = fixture.deal if self.shares_choices else fixture.number
        return derive_seed(self.seed, purpose, unit)
