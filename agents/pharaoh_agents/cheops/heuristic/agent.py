"""The heuristic as an agent."""

from pharaoh_agents.cheops.heuristic.atlas import distances
from pharaoh_agents.cheops.heuristic.decisions import decide
from pharaoh_agents.cheops.heuristic.mind import HeuristicMind
from pharaoh_agents.cheops.heuristic.styles import STYLES, Style
from pharaoh_gym.agent import CompiledAgent
from pharaoh_gym.game import Game
from pharaoh_gym.native.structs import Array


def teach(mind: Array, game: Game, style: Style = "balanced") -> Array:
    """Write a style and the game's map into `mind`, which begins as `HeuristicMind` does."""
    for name, weight in STYLES[style].items():
        mind[name] = weight
    corners = game.board.num_corners
    mind["distance"][0, :corners, :corners] = distances(game.board)
    mind["has_studied"] = False
    return mind


class Heuristic(CompiledAgent):
    """A good club player, who saves for the goal that is worth most for the wait."""

    policy = staticmethod(decide)

    class Parameters(CompiledAgent.Parameters):
        style: Style = "balanced"

    def new_memory(self) -> Array:
        return teach(HeuristicMind.zeros(), self.game, self.parameters.style)
