"""The `search` agent."""

from pydantic import Field

from faraon_env.state import Position
from faraon_env.tables import Tables
from pharaoh_agents.faraon import alpha_beta
from pharaoh_agents.faraon.alpha_beta import MAX_DEPTH, SearchMemory
from pharaoh_agents.faraon.judgement import prospects
from pharaoh_gym.agent import CompiledAgent
from pharaoh_gym.checks import Schema
from pharaoh_gym.engine import seat_after
from pharaoh_gym.native.kernels import kernel, kernel_address
from pharaoh_gym.native.structs import Array


@kernel
def _evaluate(game: Position, tables: Tables, seat: int, memory: SearchMemory) -> int:
    """The prospects of `seat`, less those of its best placed rival."""
    rival = 0
    for turns in range(1, tables.players):
        rival = max(rival, prospects(game, tables, seat_after(seat, turns, tables.players)))
    return prospects(game, tables, seat) - rival


class Search(CompiledAgent):
    """Alpha-beta search. For another evaluation, see `alpha_beta` and override `new_memory`.

    Args:
        game: Faraon, with any options.
        seed: Fixes its choice among equal moves. None draws a fresh one.
        **parameters: `nodes` and `depth`.
    """

    policy = staticmethod(alpha_beta.choose)

    class Parameters(Schema):
        nodes: int = Field(default=20_000, ge=1, lt=2**63)
        """How many positions a decision may visit."""
        depth: int = Field(default=MAX_DEPTH, ge=1, le=MAX_DEPTH)
        """How many plies ahead it may look."""

    def new_memory(self) -> Array:
        memory = SearchMemory.zeros()
        memory["evaluate"] = kernel_address(_evaluate)
        memory["nodes"], memory["depth"] = self.parameters.nodes, self.parameters.depth
        return memory
