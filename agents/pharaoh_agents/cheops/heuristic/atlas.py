"""What `board_facts.py` works out in a kernel, as NumPy arrays for a whole board."""

from cheops_env.board import Board
from pharaoh_agents.cheops.heuristic.board_facts import IN_REACH, distances
from pharaoh_agents.cheops.pips import corner_pips, hex_pips
from pharaoh_gym.native.structs import Array


def atlas(board: Board) -> dict[str, Array]:
    """Work out what the heuristic knows of a board.

    Args:
        board: The map. Under `shuffle`, give `state.board`.

    Returns:
        The board's fields of a `HeuristicMemory`, by name.
    """
    pips, distance = corner_pips(board), distances(board)
    beyond = (IN_REACH[distance][..., None] * pips).max(axis=1)
    return {
        "hex_pips": hex_pips(board),
        "corner_pips": pips,
        "pips_beyond": beyond,
        "distance": distance,
    }
