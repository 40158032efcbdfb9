"""The search as an agent."""

from pydantic import Field

from pharaoh_agents.cheops.heuristic.agent import prepare_memory
from pharaoh_agents.cheops.heuristic.styles import rules_of
from pharaoh_agents.cheops.search.candidates import choose
from pharaoh_agents.cheops.search.trait_weights import trait_weights
from pharaoh_agents.cheops.search.value import ValueMemory, evaluate
from pharaoh_gym.agent import CompiledAgent
from pharaoh_gym.checks import Schema
from pharaoh_gym.native.kernels import kernel_address
from pharaoh_gym.native.structs import Array


class Search(CompiledAgent):
    """`search-v1`: tries the heuristic's move and its rivals in worlds that fit the card count.

    Args:
        game: Cheops or Catan, with any map and options.
        seed: Fixes the worlds that it draws. None draws a fresh one.
        **parameters: Those of `Parameters`.

    Raises:
        ArgumentError: If a parameter is unknown or has a wrong value.
    """

    policy = staticmethod(choose)

    class Parameters(Schema):
        """The settings, as in `search:nodes=5000`."""

        nodes: int = Field(default=20_000, ge=1, le=10**15)
        """After how many positions a decision stops searching."""
        rounds: int = Field(default=2, ge=1, le=10**6)
        """How many rounds a rollout plays before its position is valued."""

    def new_memory(self) -> Array:
        """An array of one `ValueMemory`, with the fitted weights and this agent's budget."""
        memory = prepare_memory(ValueMemory.zeros(), self.game)
        memory["evaluate"] = kernel_address(evaluate)
        memory["trait_weights"] = trait_weights(rules_of(self.game))
        memory["nodes"] = self.parameters.nodes
        memory["turns"] = self.parameters.rounds * self.game.num_players
        memory["haggles"], memory["forgets_thefts"] = self.version > 1, self.version == 1
        return memory


class SearchV2(Search):
    """`search`: as `Search`, but it keeps what thefts have shown it, and makes counter-offers."""

    version = 2
