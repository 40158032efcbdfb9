"""The `perfect` agent."""

from typing import Any

from faraon_env.state import Position
from faraon_env.tables import Tables
from pharaoh_agents.faraon.solver import load_table
from pharaoh_agents.faraon.solver.lookup import TableMind, distance_by, value_of
from pharaoh_agents.faraon.solver.storage import MAX_DISTANCE
from pharaoh_gym import Game
from pharaoh_gym.agent import CompiledAgent
from pharaoh_gym.engine import Choices
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import kernel
from pharaoh_gym.native.structs import Array


@kernel
def _choose(game: Position, tables: Tables, legal: Choices, mind: TableMind) -> int:
    choice = best = ties = 0
    for index in range(legal.count):
        distance = distance_by(game, tables, legal.actions[index], mind)
        worth = value_of(distance) * (MAX_DISTANCE + 1 - distance)
        if index == 0 or worth > best:
            best, ties = worth, 0
        if worth == best:
            ties += 1
            if chance.below(mind.stream, ties) == 0:
                choice = legal.actions[index]
    return choice


class Perfect(CompiledAgent):
    """Plays from the solver's table: the quickest win, else any draw, else the slowest loss."""

    policy = staticmethod(_choose)

    def __init__(self, game: Game, seed: int | None = None, **parameters: Any) -> None:
        super().__init__(game, seed, **parameters)
        load_table(game)  # A missing table is an error now, and not in the middle of a match.

    def new_memory(self) -> Array:
        return load_table(self.game)._mind.copy()
