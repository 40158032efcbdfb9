"""Positions with their exact values and best moves, to test value networks on."""

import json
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import pharaoh_gym
from faraon_env.positions import write_position
from faraon_env.state import Position
from pharaoh_agents.faraon.blunders import batch_of
from pharaoh_agents.faraon.solver import Table, load_table
from pharaoh_gym import ArgumentError, Batch, Game, checks
from pharaoh_gym.errors import require_extra
from pharaoh_gym.files import PathLike, write_atomically
from pharaoh_gym.native.structs import Array

__all__ = ["ValuePositions", "value_positions"]

FORMAT = "pharaoh-gym faraon value positions"
VERSION = 1
MAX_COUNT = 300_000
_VALUES = {1: "won", 0: "drawn", -1: "lost"}
_GAMES = 1024
_FIRST_PLY = 50
_PLIES_APART = 7  # Odd, so that both seats are to move.
_PATIENCE = 100
"""How many rounds may find no new position before the game is taken to have no more."""
_ROWS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False, repr=False)
class ValuePositions:
    """Distinct positions that are won, drawn and lost in turn. Get them from `value_positions`.

    Attributes:
        batch: The positions as games in play, with their `observations` and `masks`.
        values: (positions,): 1, 0 or -1 for the seat to move.
        distances: (positions,): the plies to the end under best play, and 0 for a draw.
        best: (positions, actions): the legal actions that keep the value.
    """

    batch: Batch
    values: NDArray[np.int8]
    distances: NDArray[np.uint8]
    best: NDArray[np.bool_]

    @property
    def observations(self) -> NDArray[np.uint8]:
        """(positions, observation): what the seat to move sees."""
        return self.batch.observations

    @property
    def masks(self) -> NDArray[np.bool_]:
        """(positions, actions): the legal actions."""
        return self.batch.masks

    def __len__(self) -> int:
        return len(self.values)

    def save(self, path: PathLike) -> None:
        """Write one Parquet file, with a row for each position.

        Args:
            path: The file. One that exists is replaced in one step.

        Raises:
            MissingExtraError: The `data` extra is not installed.
        """
        require_extra("data", "pyarrow")
        import pyarrow as pa
        from pyarrow import parquet

        def rows(array: Array) -> object:
            return pa.FixedSizeListArray.from_arrays(array.ravel(), array.shape[1])

        game = self.batch.game
        positions = (write_position(state, game.definition.options) for state in self.batch.states)
        columns = {
            "observation": rows(self.observations),
            "mask": rows(self.masks),
            "seat": self.batch.to_move.astype(np.int8),
            "value": self.values,
            "distance": self.distances,
            "best": pa.array(map(np.flatnonzero, self.best), pa.list_(pa.int16())),
            "position": list(map(json.dumps, positions)),
        }
        header = {"format": FORMAT, "version": VERSION, "options": dict(game.options)}
        table = pa.table(columns, metadata={"pharaoh-gym": json.dumps(header)})
        content = pa.BufferOutputStream()
        parquet.write_table(table, content, row_group_size=_ROWS_AT_ONCE, write_page_checksum=True)
        write_atomically(path, memoryview(content.getvalue()))

    def __repr__(self) -> str:
        return f"<{len(self):,} positions of Faraon with their values>"


def value_positions(game: Game, count: int = 3000, seed: int = 0) -> ValuePositions:
    """Draw positions from random play: a third each are won, drawn and lost by the seat to move.

    Args:
        game: Two-player Faraon. The positions depend only on its number of stones.
        count: How many, up to 300,000. Fewer are the start of more.
        seed: Fixes the games that they come from.

    Returns:
        The positions, with their exact values and best moves.

    Raises:
        ArgumentError: The game has no table, or too few positions, or a number is out of range.
    """
    table = load_table(game)
    count = checks.whole_number(count, "count", 1, MAX_COUNT)
    states = _balanced_states(table, count, checks.whole_number(seed, "seed", 0))
    options = game.definition.options
    batch = batch_of(game, [write_position(state, options) | {"plies": 0} for state in states])
    values, distances = table.outcomes(batch)
    best = np.empty((count, game.num_actions), np.bool_)
    for first in range(0, count, _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        best[rows] = table.action_values(states[rows]) == values[rows, None]
    return ValuePositions(batch, values, distances, best)


def _balanced_states(table: Table, count: int, seed: int) -> Array:
    batch = pharaoh_gym.load("faraon", stones=table.stones).new_batch(_GAMES, seed)
    _play_at_random(batch, _FIRST_PLY)
    states, seen = Position.zeros(count), set()
    places = {
        value: list(range(turn, count, len(_VALUES)))[::-1] for turn, value in enumerate(_VALUES)
    }
    idle_rounds = 0
    while lacking := [value for value in _VALUES if places[value]]:
        if idle_rounds == _PATIENCE:
            raise ArgumentError(
                f"Random play with {table.stones} stones reaches too few {_VALUES[lacking[0]]} "
                f"positions for a count of {count:,}. Ask for at most "
                f"{min(places[value][-1] for value in lacking):,}, or use more stones."
            )
        _play_at_random(batch, _PLIES_APART)
        values, idle_rounds = table.outcomes(batch)[0], idle_rounds + 1
        current, observations = batch.states, batch.observations
        for index in np.flatnonzero(np.isin(values, lacking)).tolist():
            key, free = observations[index].tobytes(), places[values[index]]
            if free and key not in seen:
                seen.add(key)
                states[free.pop()], idle_rounds = current[index], 0
    return states


def _play_at_random(batch: Batch, plies: int) -> None:
    for _ in range(plies):
        batch.step(batch.random_actions())
