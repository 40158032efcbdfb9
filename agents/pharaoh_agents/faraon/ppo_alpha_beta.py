"""Alpha-beta search in Faraon, with the network's value at the leaves."""

from pydantic import Field

from faraon_env.state import Position
from faraon_env.tables import Tables
from pharaoh_agents.faraon import alpha_beta
from pharaoh_agents.faraon.alpha_beta import MAX_EVALUATION, SearchMemory
from pharaoh_agents.faraon.search import Search
from pharaoh_agents.networks.network import Logits, Network, best_index, evaluate, value_of
from pharaoh_agents.networks.ppo import NetworkAgent
from pharaoh_gym.engine import Choices, Header
from pharaoh_gym.native.kernels import kernel, kernel_address
from pharaoh_gym.native.structs import Array, address_of, scratch, struct_at


@kernel
def _evaluate(game: Position, tables: Tables, seat: int, memory: SearchMemory) -> int:
    """The network has only learned values for the seat to move. The others share the opposite."""
    value = value_of(struct_at(Network, memory.data), struct_at(Header, address_of(game)))
    share = 1.0 if game.to_move == seat else -1 / (tables.players - 1)
    return int(share * value * MAX_EVALUATION)


@kernel
def choose(game: Position, tables: Tables, legal: Choices, memory: SearchMemory) -> int:
    """Search expects the best replies, so left alone it would drop the policy's traps."""
    network, logits = struct_at(Network, memory.data), scratch(Logits)
    evaluate(network, struct_at(Header, address_of(game)), game.to_move, legal, logits)
    memory.favourite = legal.actions[best_index(logits, legal.count)]
    return alpha_beta.choose(game, tables, legal, memory)


class PpoSearch(NetworkAgent):
    """`ppo-search-v1`: `search`, with the first shipped network's value at the leaves.

    Args:
        game: Faraon, with any options.
        seed: Fixes its choice among equal moves. None draws a fresh one.
        **parameters: `weights`, `nodes`, `depth` and `margin`.
    """

    policy = staticmethod(choose)

    class Parameters(NetworkAgent.Parameters, Search.Parameters):
        nodes: int = Field(default=2000, ge=1, lt=2**63)
        margin: float = Field(default=0.1, ge=0, le=0.5)
        """How much better in value a move must be to replace the policy's likeliest."""

    def new_memory(self) -> Array:
        memory = SearchMemory.zeros()
        memory["data"], memory["evaluate"] = self.network.ctypes.data, kernel_address(_evaluate)
        memory["nodes"], memory["depth"] = self.parameters.nodes, self.parameters.depth
        memory["margin"] = round(self.parameters.margin * MAX_EVALUATION)
        return memory
