"""Faraon's board as a graph: a node for each space, and an edge for each step."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from faraon_env.board import MAX_STONES, SPACES, UNDERWORLD, Board
from faraon_env.observation import LAYOUT
from pharaoh_gym.graph import GLOBAL, Columns, Graph, Indices

START, END, CLAIM = range(3)
"""A space's scores."""


class FaraonGraph(Graph):
    """A move's logit is the score of its start plus that of its end, or of its claim."""

    def __init__(self, board: Board) -> None:
        self._board = board
        steps = {("space", "space"): np.nonzero(board.steps)}
        super().__init__(LAYOUT, {"space": SPACES}, steps, {"space": 3, GLOBAL: 1})

    def _read(self, fields: dict[str, NDArray[Any]]) -> Columns:
        board, stones = self._board, np.insert(fields["squares"], UNDERWORLD, 0, axis=1)
        counts = np.arange(MAX_STONES + 1)
        return {
            "space": {
                "neutral": stones[:, :, :1],
                "owned": stones[:, :, 1:],
                "is_underworld": np.arange(SPACES)[:, None] == UNDERWORLD,
                "is_court": board.is_court[:, None],
                "is_throne": board.is_throne[:, None],
                "cell": board.cells / board.cells.max(axis=0),
            },
            GLOBAL: {
                "underworld": fields["underworld"][:, None] == counts,
                "on_squares": fields["on_squares"][:, None] == counts,
                "seats": fields["seats"][:, None],
                "to_move": fields["to_move"][:, None],
            },
        }

    def _scores_of_actions(self, places: dict[str, Indices]) -> list[Indices]:
        (starts, ends), claims = self._board.moves.T, self._board.claims
        spaces, passing = places["space"], places[GLOBAL][0]
        return [
            np.concatenate([spaces[starts, START], spaces[claims, START], passing]),
            np.concatenate([spaces[ends, END], spaces[claims, CLAIM], passing]),
        ]
