"""The moves of a batch's games, kept as actions and turned into states when those are needed."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pharaoh_gym.batch.arrays import GameArrays
from pharaoh_gym.native.structs import Array
from pharaoh_gym.state import State

_FIRST_WIDTH = 512


class MoveLog:
    """Each game's first position and actions. Replayed, those bring the same dice.

    Attributes:
        actions: A row for each game, which the loop writes. The rows are empty if no log is kept.
        starts: The first positions.
        replays: For some games, a state and how many of the actions have been played on it.
    """

    def __init__(self, arrays: GameArrays, *, is_kept: bool) -> None:
        self._arrays = arrays
        self.actions = np.zeros((len(arrays), _FIRST_WIDTH if is_kept else 0), np.int16)
        self.starts = np.zeros_like(arrays.positions[: len(arrays) if is_kept else 0])
        self.replays: dict[int, tuple[State, int]] = {}

    def start(self, games: Array) -> None:
        """Begin anew in these games, as they stand."""
        if len(self.starts):
            self.starts[games] = self._arrays.positions[games]
        for game in games.tolist() if self.replays else ():
            self.replays.pop(game, None)

    def start_from(self, states: Sequence[State]) -> None:
        """Let the first games have the histories of these states, which they were copied from."""
        self.replays = {game: (state.clone(), 0) for game, state in enumerate(states)}

    def grow(self) -> None:
        self.actions = np.hstack([self.actions, np.zeros_like(self.actions)])

    def state(self, game: int, moves: int) -> State:
        """The game after its `moves` so far, with its history if a log is kept. Leave it as is."""
        if not len(self.starts):
            return self._arrays.state(game)
        state, played = self.replays.pop(game, (None, 0))
        if state is None:
            state = State(self._arrays.game, self.starts[game].copy())
        for action in self.actions[game, played:moves].tolist():
            state.play(action)
        self.replays[game] = state, moves
        return state

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(stored)
        self.starts = self._arrays.game.definition.upgrade_positions(self.starts)
