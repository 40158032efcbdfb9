"""A map as a graph of hexes, corners and sides."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cheops_env.board import NONE, Board
from cheops_env.hexes import HIGHEST_NUMBER, TERRAINS, TRADES
from cheops_env.observation_layout import LIFTED_SHIP, PLACED_SHIP, ROAD, SHIP
from cheops_env.state import ROBBER_NUMBER
from pharaoh_gym.graph import GLOBAL, Columns, Graph, Indices
from pharaoh_gym.layout import Layout

_SETTLEMENT, _CITY = 1, 2
_NUMBERS = np.arange(2, HIGHEST_NUMBER + 1)
_MOST_PIPS = 5
_ON_THE_BOARD = {"corners", "sides", "robber", "terrain", "numbers", "harbours"}
"""The observation's fields that are not the global node's."""
_NODE_OF_VERB = {
    "robber": "hex",
    "settle": "corner",
    "city": "corner",
    "road": "side",
    "ship": "side",
    "lift": "side",
}
"""A node has a score for each of its verbs. The global node has one for each other action."""


class HexGraph(Graph):
    """The graph of any game on hexes. It reads what the game has from the two layouts."""

    def __init__(self, board: Board, observation_layout: Layout, action_layout: Layout) -> None:
        self._board, self._actions = board, action_layout
        corners = np.arange(board.num_corners)[:, None, None]
        self._touches = (corners == board.hex_corners).any(axis=2).astype(np.float32)
        harbour_ends = board.side_corners[board.harbour_sides]
        self._has_harbour = (corners == harbour_ends).any(axis=2).astype(np.float32)
        self._typed = {  # What an observation lacks unless the board is dealt.
            "terrain": board.hex_terrain,
            "numbers": board.hex_number,
            "harbours": np.array([TRADES.index(each.trade) for each in board.map.harbours]),
        }

        nodes = {"hex": board.num_hexes, "corner": board.num_corners, "side": board.num_sides}
        links = {
            ("hex", "corner"): _pairs(board.hex_corners),
            ("side", "corner"): _pairs(board.side_corners),
        }
        score_widths = dict.fromkeys([*nodes, GLOBAL], 0)
        for verb, field in action_layout.items():
            kind = _NODE_OF_VERB.get(verb, GLOBAL)
            score_widths[kind] += field.size if kind == GLOBAL else 1
        super().__init__(observation_layout, nodes, links, score_widths)

    def _read(self, fields: dict[str, NDArray[Any]]) -> Columns:
        board, fields = self._board, self._typed | fields
        terrain = fields["terrain"][..., None] == np.arange(len(TERRAINS))
        trades = fields["harbours"][..., None] == np.arange(len(TRADES))
        numbers = fields["numbers"][..., None].astype(np.float32)
        pips = np.maximum(_MOST_PIPS + 1 - abs(numbers - ROBBER_NUMBER), 0) / _MOST_PIPS
        kinds = self._layout["bank"].size
        columns: Columns = {
            "hex": {
                "terrain": terrain,
                "number": numbers == _NUMBERS,
                "pips": pips,
                "robber": fields["robber"][..., None],
            },
            "corner": {
                "settlement": fields["corners"] == _SETTLEMENT,
                "city": fields["corners"] == _CITY,
                "pips": self._touches @ (pips * terrain[..., :kinds]) / 3,
                "harbour": self._has_harbour @ trades > 0,
                "is_land": board.corner_is_land[:, None],
            },
            "side": {"road": fields["sides"] == ROAD},
            GLOBAL: {
                name: (fields[name] / np.array(field.high, np.float32)).reshape(-1, 1, field.size)
                for name, field in self._layout.items()
                if name not in _ON_THE_BOARD
            },
        }
        if "ship" in self._actions:
            columns["corner"] |= {
                "is_start": board.corner_is_start[:, None],
                "is_rim": board.corner_is_rim[:, None],
            }
            columns["side"] |= {
                "ship": (fields["sides"] == SHIP) | (fields["sides"] == PLACED_SHIP),
                "placed_ship": fields["sides"] == PLACED_SHIP,
                "lifted_ship": fields["sides"] == LIFTED_SHIP,
                "fits_road": board.side_fits_road[:, None],
                "fits_ship": board.side_fits_ship[:, None],
            }
        return columns

    def _scores_of_actions(self, places: dict[str, Indices]) -> list[Indices]:
        unused = {kind: iter(by_node.T) for kind, by_node in places.items()}
        chosen = []
        for verb, field in self._actions.items():
            kind = _NODE_OF_VERB.get(verb, GLOBAL)
            chosen += [next(unused[kind]) for _ in range(field.size // self.nodes[kind])]
        return [np.concatenate(chosen)]


def _pairs(neighbours: Indices) -> Indices:
    """(2, pairs): each row's number beside each of its entries."""
    return np.stack([np.nonzero(neighbours != NONE)[0], neighbours[neighbours != NONE]])
