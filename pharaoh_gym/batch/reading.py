"""All that a batch tells of its games. `Batch` adds the ways to change them."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pharaoh_gym import checks
from pharaoh_gym.batch import kernels, outcomes
from pharaoh_gym.batch.arrays import GameArrays
from pharaoh_gym.engine import CUT_OFF, FINISHED
from pharaoh_gym.native.kernels import Direct
from pharaoh_gym.native.structs import Array
from pharaoh_gym.state.snapshot import STATUS

if TYPE_CHECKING:
    from pharaoh_gym.game import Game

_direct_rewards = Direct(kernels.write_rewards)


class BatchReader:
    """The base of `Batch`."""

    def __init__(self, arrays: GameArrays) -> None:
        self._arrays = arrays
        self._no_rewards = np.zeros((len(arrays), arrays.game.num_players), np.float32)

    def __len__(self) -> int:
        return len(self._arrays.positions)

    @property
    def game(self) -> "Game":
        """The rules and options that all the games share."""
        return self._arrays.game

    @property
    def arrays(self) -> GameArrays:
        """Internal: the memory that the library's own loops work on. It checks nothing."""
        return self._arrays

    # The games as they stand.

    @property
    def observations(self) -> NDArray[np.uint8]:
        """(games, observation): what the seat to move sees."""
        return self._arrays.observations.read(self._write_observations)

    @property
    def float_observations(self) -> NDArray[np.float32]:
        """`observations` as `float32`, unscaled. It is faster than casting those afterwards."""
        return self._arrays.floats.read(self._write_floats)

    @property
    def masks(self) -> NDArray[np.bool_]:
        """(games, actions): the legal actions of the seat to move."""
        return self._arrays.masks.read(self._write_masks)

    @property
    def to_move(self) -> NDArray[np.int64]:
        """The seat to move in each game."""
        return self._arrays.to_move()

    @property
    def is_over(self) -> NDArray[np.bool_]:
        """The games that are finished and sit out."""
        return self._arrays.is_over

    @property
    def num_legal(self) -> NDArray[np.int64]:
        """How many actions are legal in each game. A decision with one is forced."""
        return self._arrays.num_legal

    @property
    def moves_played(self) -> NDArray[np.int64]:
        """How many moves each place in the batch has seen, over all its games."""
        return self._arrays.metadata["moves"].copy()

    @property
    def scores(self) -> NDArray[np.int64]:
        """(games, players): the true scores, hidden points included."""
        return self._arrays.scores(self._arrays.positions, self._arrays.indices)

    @property
    def states(self) -> NDArray[np.void]:
        """The positions as live, read-only NumPy records. Each game's page lists their fields."""
        return np.frombuffer(self._arrays.positions.data.toreadonly(), self.game.state_dtype)

    def observe(self, seats: ArrayLike, games: ArrayLike | None = None) -> NDArray[np.uint8]:
        """Give what any seats see.

        Args:
            seats: One seat, or one for each chosen game.
            games: The games' indices. By default, all.

        Returns:
            A row for each chosen game, in the order of `game.observation_layout`.

        Raises:
            ArgumentError: A seat or an index is out of range.
        """
        return self._observe_as(self.game.observation_layout.size, seats, games)

    def full_observations(
        self, seats: ArrayLike | None = None, games: ArrayLike | None = None
    ) -> NDArray[np.uint8]:
        """Give observations, each followed by all that is hidden from its seat.

        Args:
            seats: One seat, or one for each chosen game. By default, those to move.
            games: The games' indices. By default, all.

        Returns:
            A row for each chosen game, in the order of `game.full_observation_layout`.

        Raises:
            ArgumentError: A seat or an index is out of range.
        """
        return self._observe_as(self.game.full_observation_layout.size, seats, games)

    def decisions(self, games: ArrayLike) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
        """Read some rows of `observations` and `masks`, at the cost of those alone.

        Args:
            games: Their indices.

        Returns:
            The observations and the masks, as fresh arrays.

        Raises:
            ArgumentError: An index is out of range.
        """
        return self._arrays.decisions(checks.indices(games, "games", len(self)))

    def scores_in(self, games: ArrayLike) -> NDArray[np.int64]:
        """Read some rows of `scores`, at the cost of those alone.

        Args:
            games: Their indices.

        Returns:
            (len(games), players)
        """
        return self._arrays.scores(
            self._arrays.positions, checks.indices(games, "games", len(self))
        )

    def outcome_probabilities(
        self, actions: ArrayLike, where: ArrayLike | None = None
    ) -> NDArray[np.float64]:
        """Say how likely each chance outcome of a move is now, given the whole state.

        Args:
            actions: A legal action for each game.
            where: A boolean for each game, to ask about only some.

        Returns:
            (games, the most outcomes that any action has), numbered as `game.outcome_texts` lists
            them. A move without chance has only outcome 0. A game that is over or not chosen has
            a row of zeros.

        Raises:
            IllegalMoveError: An action that counts is illegal.
        """
        moves = checks.integers(actions, "actions", len(self))
        with self._arrays.lock:
            return outcomes.probabilities(self._arrays, moves, self._arrays.checked_where(where))

    # The results of the last step. A finished game that sits out keeps its ending and scores.

    @property
    def rewards(self) -> NDArray[np.float32]:
        """(games, players), by absolute seat: nonzero only in the step that ends a game."""
        rewards = self._no_rewards.copy()
        _direct_rewards.call(self._arrays.finals, self._arrays.ended, rewards)
        return rewards

    @property
    def outcomes(self) -> NDArray[np.int64]:
        """Each move's chance outcome: 0 if it had no chance, and -1 where no move was made."""
        return self._arrays.outcomes.astype(np.int64)

    @property
    def terminated(self) -> NDArray[np.bool_]:
        """The games that ended by their rules."""
        return self._with_result() & (self._arrays.finals[:, STATUS] == FINISHED)

    @property
    def truncated(self) -> NDArray[np.bool_]:
        """The games that were cut off."""
        return self._with_result() & (self._arrays.finals[:, STATUS] == CUT_OFF)

    @property
    def final_scores(self) -> NDArray[np.int64]:
        """(games, players): the last scores in the games that ended, and zeros in the others."""
        scores = np.zeros((len(self), self.game.num_players), np.int64)
        ended = np.flatnonzero(self._with_result())
        scores[ended] = self._arrays.scores(self._arrays.finals, ended)
        return scores

    @property
    def final_observations(self) -> NDArray[np.uint8]:
        """(games, players, observation): each seat's last view where a game ended, else zeros."""
        players, size = self.game.num_players, self.game.observation_layout.size
        ended = np.flatnonzero(self._with_result())
        seats = np.tile(np.arange(players), len(ended))
        rows = np.empty((len(seats), size), np.uint8)
        self._arrays.observe(self._arrays.finals, ended.repeat(players), seats, rows)
        out = np.zeros((len(self), players, size), np.uint8)
        out[ended] = rows.reshape(-1, players, size)
        return out

    def _with_result(self) -> NDArray[np.bool_]:
        return self._arrays.ended | self._arrays.is_over

    def _observe_as(self, size: int, seats: ArrayLike | None, games: ArrayLike | None) -> Array:
        arrays, chosen = self._arrays, self._arrays.checked_games(games)
        seats = arrays.to_move(chosen) if seats is None else seats
        viewers = checks.indices(seats, "seats", arrays.game.num_players, len(chosen))
        out = np.empty((len(chosen), size), np.uint8)
        return arrays.observe(arrays.positions, chosen, viewers, out)

    def _write_observations(self, out: Array) -> None:
        arrays = self._arrays
        arrays.observe(arrays.positions, arrays.indices, arrays.to_move(), out)

    def _write_floats(self, out: Array) -> None:
        out[:] = self.observe(self.to_move)

    def _write_masks(self, out: Array) -> None:
        self._arrays.write_masks(self._arrays.indices, out)
