"""The heuristic as an agent."""

from pharaoh_agents.cheops.heuristic.board_facts import distances
from pharaoh_agents.cheops.heuristic.decisions import decide
from pharaoh_agents.cheops.heuristic.memory import HeuristicMemory
from pharaoh_agents.cheops.heuristic.styles import STYLES, Style
from pharaoh_gym.agent import CompiledAgent
from pharaoh_gym.game import Game
from pharaoh_gym.native.structs import Array


def prepare_memory(memory: Array, game: Game, style: Style = "balanced") -> Array:
    """Write a style and a map's distances into the memory of an agent that uses the heuristic.

    Args:
        memory: An array of one record that begins as `HeuristicMemory` does. It is changed.
        game: The Cheops game that it will play.
        style: A key of `STYLES`.

    Returns:
        The same `memory`.
    """
    for name, weight in STYLES[style].items():
        memory[name] = weight
    corners = game.board.num_corners
    memory["distance"][0, :corners, :corners] = distances(game.board)
    memory["has_studied"], memory["planned_for"] = False, 0
    return memory


class Heuristic(CompiledAgent):
    """`heuristic`: a good club player, who saves for the goal that is worth most for the wait.

    Args:
        game: Cheops, with any map and options.
        seed: Fixes its choices between near-equal moves. None draws a fresh one.
        **parameters: Those of `Parameters`.

    Raises:
        ArgumentError: If a parameter is unknown or has a wrong value.
    """

    policy = staticmethod(decide)

    class Parameters(CompiledAgent.Parameters):
        """The settings, as in `heuristic:style=ore`.

        Attributes:
            style: "balanced", "pyramid" (blocks first), "ore" (cities first) or "no-trade".
        """

        style: Style = "balanced"

    def new_memory(self) -> Array:
        """An array of one `HeuristicMemory`, with this agent's style."""
        return prepare_memory(HeuristicMemory.zeros(), self.game, self.parameters.style)
