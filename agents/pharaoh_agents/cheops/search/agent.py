"""The search as an agent."""

from pydantic import Field

from pharaoh_agents.cheops.heuristic.agent import teach
from pharaoh_agents.cheops.search.candidates import choose
from pharaoh_agents.cheops.search.trait_weights import TRAIT_WEIGHTS
from pharaoh_agents.cheops.search.value import Trait, ValueMind, evaluate
from pharaoh_gym.agent import CompiledAgent
from pharaoh_gym.checks import Schema
from pharaoh_gym.native.kernels import kernel_address
from pharaoh_gym.native.structs import Array


class Search(CompiledAgent):
    """Tries the heuristic's move and its rivals in worlds that the seat cannot tell apart."""

    policy = staticmethod(choose)

    class Parameters(Schema):
        nodes: int = Field(default=20_000, ge=1, le=10**15)
        """After how many positions a decision stops searching."""
        rounds: int = Field(default=2, ge=1, le=10**6)
        """How many rounds a rollout plays before its position is valued."""

    def new_memory(self) -> Array:
        mind = teach(ValueMind.zeros(), self.game)
        mind["evaluate"] = kernel_address(evaluate)
        mind["trait_weights"] = [TRAIT_WEIGHTS[trait] for trait in Trait]
        mind["nodes"] = self.parameters.nodes
        mind["turns"] = self.parameters.rounds * self.game.num_players
        return mind
