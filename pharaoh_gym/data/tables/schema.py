"""The tables' columns. `docs/data.md` says what each one means."""

import json
from collections.abc import Callable, Mapping
from typing import NamedTuple

import pyarrow as pa

from pharaoh_gym import registry
from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.game import Game
from pharaoh_gym.native.structs import Array

TABLES_FORMAT = "pharaoh-gym tables"
TABLES_VERSION = 1
"""It rises when a column goes or changes its meaning, and not for a new column."""
LABEL_KEY = b"pharaoh-gym"
_LABEL = {LABEL_KEY: json.dumps({"format": TABLES_FORMAT, "version": TABLES_VERSION})}


def labelled(columns: Mapping[str, pa.DataType]) -> pa.Schema:
    """A schema that says which format and version its file is of."""
    return pa.schema(columns, _LABEL)


def list_of(item: pa.DataType) -> pa.DataType:
    """The type of a column that holds lists."""
    return pa.list_(pa.field("element", item))  # Parquet's name, so that reading keeps it.


GAMES = labelled(
    {
        "game": pa.int64(),
        "name": pa.string(),
        "agents": list_of(pa.string()),
        "ending": pa.string(),
        "winners": list_of(pa.int8()),
        "scores": list_of(pa.int16()),
        "rewards": list_of(pa.float64()),
        "length": pa.int64(),
        "options": pa.string(),
        "start": pa.string(),
        "notes": pa.string(),
        "file": pa.string(),
    }
)

SCORES = [f"score_{seat}" for seat in range(MAX_SEATS)]
MOVES = labelled(
    {
        "game": pa.int64(),
        "ply": pa.int32(),
        "turn": pa.int64(),
        "seat": pa.int8(),
        "agent": pa.string(),
        "kind": pa.string(),
        "move": pa.string(),
        "outcome": pa.string(),
        "action": pa.int16(),
        "choices": pa.int16(),
        "opening": pa.bool_(),
        "fallback": pa.bool_(),
        **dict.fromkeys(["score", *SCORES], pa.int16()),
        "reward": pa.float64(),
    }
)


class TradeTable(NamedTuple):
    """How a game makes its table of trades. It is an entry point in `pharaoh_gym.trades`."""

    schema: pa.Schema
    """The table's columns, from `labelled`. The first is `game`."""
    kinds: tuple[str, ...]
    """The kinds of move that it is made from."""
    fields: tuple[str, ...]
    """What it reads of the position before each. A field that the position lacks is left out."""
    rows: Callable[[Game, pa.Table, Array], pa.Table]
    """Makes the table from those moves of some whole games, and from those fields as records."""


def trade_table(game: str) -> TradeTable | None:
    """That of the game of this name, if its players trade."""
    return registry.find_trade_table(game)


def moves_schema(game: Game, observations: bool) -> pa.Schema:
    """The columns of the table of moves, with or without the mover's observation and mask."""
    if not observations:
        return MOVES
    observation = _vector("observation", pa.uint8(), game.observation_layout.size)
    return MOVES.append(observation).append(_vector("mask", pa.bool_(), game.num_actions))


def _vector(name: str, item: pa.DataType, size: int) -> pa.Field:
    """Ruling out nulls saves a quarter of the time that Parquet takes."""
    return pa.field(name, pa.list_(pa.field("element", item, nullable=False), size), nullable=False)
