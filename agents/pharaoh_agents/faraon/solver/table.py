"""A solved game, and the questions that it answers."""

from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from faraon_env.actions import LAYOUT
from faraon_env.options import Options
from faraon_env.state import NO_STONE, Position
from faraon_env.tables import build_tables
from pharaoh_agents.faraon.solver import lookup
from pharaoh_agents.faraon.solver.sets import ALL_SQUARES, count_positions
from pharaoh_agents.faraon.solver.storage import Contents
from pharaoh_gym import Batch, Game, State, View
from pharaoh_gym.engine import PLAYING
from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.native.structs import Array


class Outcome(NamedTuple):
    """What best play by both seats comes to, for the seat to move, with no cut-off."""

    value: int
    """1 for a win, 0 for a draw, and -1 for a loss."""
    distance: int
    """The plies to the end, when the winner hurries and the loser delays. 0 for a draw."""


class Summary(NamedTuple):
    """A table's positions by their value. Mirror images and unreachable positions count."""

    positions: int
    wins: int
    losses: int
    draws: int
    longest: int
    """The greatest distance."""


class Table:
    """The outcome of every position with one number of stones. Get one from `load_table`.

    In a game that is over, `to_move` is the seat that moved last: a win is 1, and a cut-off is 0.
    """

    def __init__(self, contents: Contents) -> None:
        self.stones = contents.stones
        positions, wins, losses = count_positions(self.stones), contents.wins, contents.losses
        self.summary = Summary(positions, wins, losses, positions - wins - losses, contents.plies)
        self._contents = contents
        self._tables = build_tables(Options(stones=self.stones))
        self._memory = lookup.TableMemory.zeros()
        self._memory["sets"], self._memory["rows"] = contents.sets.ctypes.data, len(contents.sets)
        self._memory["distances"] = contents.distances.ctypes.data

    def outcome(self, state: State | View) -> Outcome:
        """Look up one position.

        Args:
            state: A game with this table's number of stones, or a view of one.

        Returns:
            Its value and its distance, for the seat to move.

        Raises:
            ArgumentError: `state` is of another game.
        """
        values, distances = self.outcomes(self._one_position(state))
        return Outcome(int(values[0]), int(distances[0]))

    def move_outcomes(self, state: State | View) -> dict[str, Outcome]:
        """Look up each legal move of one position.

        Args:
            state: A game with this table's number of stones, or a view of one.

        Returns:
            By each move's text, its outcome for the seat that makes it. The move counts as a ply.

        Raises:
            ArgumentError: `state` is of another game.
        """
        values, distances = self.action_outcomes(self._one_position(state))
        return {
            state.move_text(action): Outcome(int(values[0, action]), int(distances[0, action]))
            for action in state.legal_actions()
        }

    def outcomes(self, states: Batch | Array) -> tuple[NDArray[np.int8], NDArray[np.uint8]]:
        """Look up many positions.

        Args:
            states: A batch, or rows of `batch.states`.

        Returns:
            The value of each for the seat to move, and the distance of each.

        Raises:
            ArgumentError: They are of another game, or a row is no possible position.
        """
        positions = self._positions(states)
        values, distances = np.empty(len(positions), np.int8), np.empty(len(positions), np.uint8)
        lookup.write_outcomes(self._tables, self._memory, positions, values, distances)
        return values, distances

    def action_values(self, states: Batch | Array) -> NDArray[np.float32]:
        """Look up each action in many positions.

        Args:
            states: A batch, or rows of `batch.states`.

        Returns:
            (games, actions): each action's value for the seat to move, or -inf if it is illegal.

        Raises:
            ArgumentError: They are of another game, or a row is no possible position.
        """
        return self.action_outcomes(states)[0]

    def action_outcomes(
        self, states: Batch | Array
    ) -> tuple[NDArray[np.float32], NDArray[np.uint8]]:
        """As `action_values`, with the distances too.

        Args:
            states: A batch, or rows of `batch.states`.

        Returns:
            Two arrays of (games, actions): the values, and the distances with the move included.

        Raises:
            ArgumentError: They are of another game, or a row is no possible position.
        """
        positions = self._positions(states)
        values = np.full((len(positions), LAYOUT.size), -np.inf, np.float32)
        distances = np.zeros(values.shape, np.uint8)
        lookup.write_action_outcomes(self._tables, self._memory, positions, values, distances)
        return values, distances

    def _one_position(self, state: State | View) -> Array:
        if not isinstance(state, State | View):
            raise ArgumentError(f"Expected a State or a View, not {type(state).__name__}.")
        self._check_game(state.game)
        return np.array([state.fields], Position.dtype)

    def _positions(self, states: Batch | Array) -> Array:
        if isinstance(states, Batch):
            self._check_game(states.game)
            return states.states.copy()
        is_row = isinstance(states, np.ndarray) and states.ndim == 1
        if not is_row or states.dtype != Position.dtype:
            raise ArgumentError("Expected a Batch of Faraon, or one dimension of its `states`.")
        strays = np.flatnonzero((states["status"] == PLAYING) & ~_is_in_table(states, self.stones))
        if len(strays):
            raise ArgumentError(
                f"State {strays[0]} is no position of two players with {self.stones} stones."
            )
        # `np.load` gives an equal dtype that is not marked as aligned, which kernels refuse.
        return states.copy().view(Position.dtype)

    def _check_game(self, game: Game) -> None:
        if stones_of(game) != self.stones:
            raise ArgumentError(f"This is the table for {self.stones} stones, not for {game!r}.")

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "A Table cannot be copied or pickled. Call `load_table` where it is needed."
        )

    def __repr__(self) -> str:
        return f"<Table of Faraon with {self.stones} stones>"


def _is_in_table(states: Array, stones: int) -> NDArray[np.bool_]:
    occupied, owned = states["occupied"], states["owned"].astype(np.int64)
    first, second = owned[:, 0], owned[:, 1]
    return (
        (occupied & ~ALL_SQUARES == 0)
        & (np.bitwise_count(occupied) <= stones)
        & np.isin(states["to_move"], (0, 1))
        & ((owned == NO_STONE) | (occupied[:, None] >> owned & 1 == 1)).all(axis=1)
        & ((first != second) | (first == NO_STONE))
        & (owned[:, 2:] == NO_STONE).all(axis=1)
    )


def is_solvable(game: Game) -> bool:
    if not isinstance(game, Game):
        raise ArgumentError(f"Expected a Game, not {type(game).__name__}.")
    return game.name == "faraon" and game.num_players == 2


def stones_of(game: Game) -> int:
    if not is_solvable(game):
        raise ArgumentError(
            f"Only faraon with 2 players can be solved, not {game.name} with {game.num_players}."
        )
    return game.options["stones"]
