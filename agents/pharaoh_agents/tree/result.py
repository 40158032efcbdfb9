"""What a search found."""

import functools

import numpy as np
from numpy.typing import NDArray

from pharaoh_agents.tree.records import RootAction
from pharaoh_gym import Batch
from pharaoh_gym.native.structs import Array


class SearchResult:
    """What `TreeSearch.run` found, with a row for each game of the batch.

    Args:
        batch: The games.
        searched: Which of them get a search.

    Attributes:
        actions: (games,): the action to play, or -1 in a game that is over or not chosen.
        policies: (games, actions): the policy target. A row sums to 1 wherever there is an action.
        values: (games, players): the value target, with seats counted from the one to move. It is
            NaN where `searched` is false.
        searched: (games,): false where the game is over or not chosen, or its move is forced.
    """

    def __init__(self, batch: Batch, searched: NDArray[np.bool_]) -> None:
        size, game = len(batch), batch.game
        self.actions: NDArray[np.int64] = np.full(size, -1)
        self.policies: NDArray[np.float32] = np.zeros((size, game.num_actions), np.float32)
        self.values: NDArray[np.float32] = np.full((size, game.num_players), np.nan, np.float32)
        self.searched = searched
        self._games = np.flatnonzero(searched)
        self._movers = batch.to_move[self._games]
        self._root_actions = np.zeros((len(self._games), 0), RootAction.dtype)

    @functools.cached_property
    def visits(self) -> NDArray[np.int32]:
        """(games, actions): how many simulations began with each action."""
        return self._by_action(self._root_actions["visits"])

    @functools.cached_property
    def action_values(self) -> NDArray[np.float32]:
        """(games, actions): their mean value for the seat to move, or 0 if there are none."""
        rows = np.arange(len(self._games))
        return self._by_action(self._root_actions["values"][rows, :, self._movers])

    def _by_action(self, by_choice: Array) -> Array:
        spread = np.zeros(self.policies.shape, by_choice.dtype)
        rows, _ = tried = np.nonzero(self._root_actions["visits"])
        spread[self._games[rows], self._root_actions["action"][tried]] = by_choice[tried]
        return spread
