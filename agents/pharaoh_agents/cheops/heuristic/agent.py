"""The heuristic as an agent."""

from typing import Any

from pharaoh_agents.cheops.heuristic.board_facts import distances
from pharaoh_agents.cheops.heuristic.decisions import decide
from pharaoh_agents.cheops.heuristic.memory import HeuristicMemory
from pharaoh_agents.cheops.heuristic.styles import Style, style_weights, write_weights
from pharaoh_gym.agent import CompiledAgent
from pharaoh_gym.game import Game
from pharaoh_gym.native.structs import Array


def prepare_memory(memory: Array, game: Game, style: Style = "balanced") -> Array:
    """Write a style and a map's distances into the memory of an agent that uses the heuristic.

    Args:
        memory: An array of one record that begins as `HeuristicMemory` does. It is changed.
        game: The game of Cheops or Catan that it will play.
        style: One that the game has.

    Returns:
        The same `memory`.
    """
    write_weights(memory, game, style_weights(game, style))
    corners = game.board.num_corners
    memory["distance"][0, :corners, :corners] = distances(game.board)
    memory["has_studied"], memory["planned_for"] = False, 0
    return memory


class Heuristic(CompiledAgent):
    """`heuristic-v1`: saves for the goal that is worth most for the wait, and never counters.

    Args:
        game: Cheops or Catan, with any map and options.
        seed: Fixes its choices between near-equal moves. None draws a fresh one.
        **parameters: Those of `Parameters`.

    Raises:
        ArgumentError: If a parameter is unknown or has a wrong value.
    """

    policy = staticmethod(decide)

    class Parameters(CompiledAgent.Parameters):
        """The settings, as in `heuristic:style=ore`.

        Attributes:
            style: "balanced", "ore" (cities first), "no-trade", or Cheops' "pyramid".
        """

        style: Style = "balanced"

    def __init__(self, game: Game, seed: int | None = None, **parameters: Any) -> None:
        super().__init__(game, seed, **parameters)
        style_weights(game, self.parameters.style)  # Refuses a style that the game lacks.

    def new_memory(self) -> Array:
        """An array of one `HeuristicMemory`, with this agent's style."""
        memory = prepare_memory(HeuristicMemory.zeros(), self.game, self.parameters.style)
        memory["haggles"] = self.version > 1
        return memory


class HeuristicV2(Heuristic):
    """`heuristic`: as `Heuristic`, but it makes counter-offers, and weighs those that it gets."""

    version = 2
