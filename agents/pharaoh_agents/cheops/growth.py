"""How far a seat has spread over a board of hexes: a reward for learning with no teacher."""

import numpy as np

from cheops_env.board import NONE
from cheops_env.components import RESOURCES, Item
from pharaoh_agents.cheops.pips import PIPS
from pharaoh_gym import Game
from pharaoh_gym.native.structs import Array

_PIECES = slice(Item.ROAD, Item.BLOCK)
_WORTH_OF_A_PIECE = 0.1


class Growth:
    """The sum of the roots of the observer's pips in each resource, and a little for each piece."""

    def __init__(self, game: Game) -> None:
        self._layout, self._board = game.observation_layout, game.board
        self._pieces = game.definition.tables["supply"][0, _PIECES].sum()

    def __call__(self, observations: Array) -> Array:
        layout, board = self._layout, self._board
        rows, corners = np.nonzero(sizes := layout["corners"].of(observations)[:, :, 0])
        hexes = board.corner_hexes[corners]
        if "terrain" in layout:
            kinds, numbers = (
                layout[name].of(observations)[rows[:, None], hexes]
                for name in ("terrain", "numbers")
            )
        else:
            kinds, numbers = board.hex_terrain[hexes], board.hex_number[hexes]
        pips = PIPS[numbers] * sizes[rows, corners, None] * ((hexes != NONE) & (kinds < RESOURCES))
        cells = rows[:, None] * RESOURCES + np.minimum(kinds, RESOURCES - 1)
        income = np.bincount(cells.ravel(), pips.ravel(), len(observations) * RESOURCES)
        left = layout["supply"].of(observations)[:, 0, _PIECES].sum(axis=1, dtype=np.int64)
        # The root favours a new resource, and the pieces pay for the long way to it.
        growth: Array = np.sqrt(income).reshape(-1, RESOURCES).sum(axis=1)
        return growth + _WORTH_OF_A_PIECE * (self._pieces - left)
