"""Faraon's `ppo-search`."""

from pydantic import Field

from faraon_env.state import Position
from faraon_env.tables import Tables
from pharaoh_agents.faraon import best_first, ppo_alpha_beta
from pharaoh_agents.faraon.alpha_beta import SearchMemory
from pharaoh_agents.faraon.best_first import TreeMemory
from pharaoh_agents.networks.ppo import PpoV2, PpoV3
from pharaoh_gym.engine import Choices
from pharaoh_gym.native.kernels import kernel
from pharaoh_gym.native.structs import Array, address_of, struct_at


@kernel
def _choose(game: Position, tables: Tables, legal: Choices, memory: SearchMemory) -> int:
    if memory.evaluate:  # Only alpha-beta has an evaluation of the leaves.
        return ppo_alpha_beta.choose(game, tables, legal, memory)
    return best_first.choose(game, tables, legal, struct_at(TreeMemory, address_of(memory)))


class PpoSearchV2(ppo_alpha_beta.PpoSearch):
    """`ppo-search-v2`: best-first minimax over the network's values of moves.

    That takes two players, and weights that were trained by lookahead. In any other case it
    searches as version 1 does.

    Args:
        game: Faraon, with any options.
        seed: Fixes its choice among equal moves. None draws a fresh one.
        **parameters: `weights`, `nodes`, `depth` and `margin`.
    """

    version = 2
    shipped = PpoV2.shipped
    policy = staticmethod(_choose)

    class Parameters(ppo_alpha_beta.PpoSearch.Parameters):
        nodes: int = Field(default=4000, ge=1, lt=2**63)
        """How many positions a decision may value."""

    def new_memory(self) -> Array:
        memory = super().new_memory()
        is_duel = self.game.num_players == 2
        return _as_tree(memory) if is_duel and self.weights.values_moves else memory


class PpoSearchV3(PpoSearchV2):
    """`ppo-search`: as `PpoSearchV2` for two players. With more, it looks only one move ahead.

    There alpha-beta assumes that all the others gang up, and plays far worse than the network.
    """

    version = 3
    shipped = PpoV3.shipped

    def new_memory(self) -> Array:
        memory = super().new_memory()
        if self.game.num_players > 2 and self.weights.values_moves:
            memory = _as_tree(memory)
            memory["nodes"] = 1
        return memory


def _as_tree(memory: Array) -> Array:
    tree = TreeMemory.zeros()
    for name in ("data", "nodes", "depth", "margin"):
        tree[name] = memory[name]
    return tree
