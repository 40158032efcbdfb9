"""Faraon's entry point in `pharaoh_gym.ground_truths`: how single moves are judged exactly."""

from pharaoh_agents.faraon.blunders import blunder_rate, is_blunder
from pharaoh_agents.faraon.labelled import labelled_positions
from pharaoh_agents.faraon.solver import has_table as is_solved
from pharaoh_agents.faraon.solver import load_table
from pharaoh_agents.faraon.solver.table import is_solvable
from pharaoh_gym import Game, State

__all__ = [
    "blunder_rate",
    "how_to_solve",
    "is_blunder",
    "is_solved",
    "labelled_positions",
    "true_value",
]

_COSTS = {
    6: "about half a minute, 0.8 GB of memory and 0.4 GB of disk",
    7: "some minutes, 4.6 GB of memory and 3.2 GB of disk",
}


def true_value(state: State, seat: int) -> float:
    """The reward of `seat` if both seats play their best from `state` on."""
    return load_table(state.game).outcome(state).value * (1 if state.to_move == seat else -1)


def how_to_solve(game: Game) -> str | None:
    """The command that solves `game`, and what it costs. None if it is solved, or cannot be."""
    if is_solved(game) or not is_solvable(game):
        return None
    stones = game.options["stones"]
    return f"pharaoh-gym solve faraon --stones {stones} (it takes {_COSTS[stones]})"
