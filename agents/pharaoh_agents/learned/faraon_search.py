"""Faraon's `ppo-search`: alpha-beta search, with the network's value at the leaves."""

from pydantic import Field

from faraon_env.state import Position
from faraon_env.tables import Tables
from pharaoh_agents.faraon import alpha_beta
from pharaoh_agents.faraon.alpha_beta import MAX_EVALUATION, SearchMind
from pharaoh_agents.faraon.search import Search
from pharaoh_agents.learned.network import Network, value_of
from pharaoh_agents.learned.ppo import NetworkAgent
from pharaoh_gym.engine import Header
from pharaoh_gym.native.kernels import kernel, kernel_address
from pharaoh_gym.native.structs import Array, address_of, struct_at


@kernel
def _evaluate(game: Position, tables: Tables, seat: int, mind: SearchMind) -> int:
    """The network has only learned values for the seat to move. The others share the opposite."""
    value = value_of(struct_at(Network, mind.data), struct_at(Header, address_of(game)))
    share = 1.0 if game.to_move == seat else -1 / (tables.players - 1)
    return int(share * value * MAX_EVALUATION)


class PpoSearch(NetworkAgent):
    policy = staticmethod(alpha_beta.choose)

    class Parameters(NetworkAgent.Parameters, Search.Parameters):
        nodes: int = Field(default=2000, ge=1, lt=2**63)

    def new_mind(self) -> Array:
        mind = SearchMind.zeros()
        mind["data"], mind["evaluate"] = self.network.ctypes.data, kernel_address(_evaluate)
        mind["nodes"], mind["depth"] = self.parameters.nodes, self.parameters.depth
        return mind
