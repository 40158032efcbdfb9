"""Faraon's `ppo-search-v1`: alpha-beta search, with the network's value at the leaves."""

from pydantic import Field

from faraon_env.state import Position
from faraon_env.tables import Tables
from pharaoh_agents.faraon import alpha_beta
from pharaoh_agents.faraon.alpha_beta import MAX_EVALUATION, SearchMind
from pharaoh_agents.faraon.search import Search
from pharaoh_agents.networks.network import Logits, Network, best_index, evaluate, value_of
from pharaoh_agents.networks.ppo import NetworkAgent
from pharaoh_gym.engine import Choices, Header
from pharaoh_gym.native.kernels import kernel, kernel_address
from pharaoh_gym.native.structs import Array, address_of, scratch, struct_at


@kernel
def _evaluate(game: Position, tables: Tables, seat: int, mind: SearchMind) -> int:
    """The network has only learned values for the seat to move. The others share the opposite."""
    value = value_of(struct_at(Network, mind.data), struct_at(Header, address_of(game)))
    share = 1.0 if game.to_move == seat else -1 / (tables.players - 1)
    return int(share * value * MAX_EVALUATION)


@kernel
def _choose(game: Position, tables: Tables, legal: Choices, mind: SearchMind) -> int:
    """Search expects the best replies, so left alone it would drop the policy's traps."""
    network, logits = struct_at(Network, mind.data), scratch(Logits)
    evaluate(network, struct_at(Header, address_of(game)), game.to_move, legal, logits)
    mind.favourite = legal.actions[best_index(logits, legal.count)]
    return alpha_beta.choose(game, tables, legal, mind)


class PpoSearch(NetworkAgent):
    policy = staticmethod(_choose)

    class Parameters(NetworkAgent.Parameters, Search.Parameters):
        nodes: int = Field(default=2000, ge=1, lt=2**63)
        margin: float = Field(default=0.1, ge=0, le=0.5)
        """How much better in value a move must be to replace the policy's likeliest."""

    def new_memory(self) -> Array:
        mind = SearchMind.zeros()
        mind["data"], mind["evaluate"] = self.network.ctypes.data, kernel_address(_evaluate)
        mind["nodes"], mind["depth"] = self.parameters.nodes, self.parameters.depth
        mind["margin"] = round(self.parameters.margin * MAX_EVALUATION)
        return mind
