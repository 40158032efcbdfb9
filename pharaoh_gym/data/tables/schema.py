"""The tables' columns. `docs/data.md` says what each one means."""

import json

import pyarrow as pa

from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.game import Game

TABLES_FORMAT = "pharaoh-gym tables"
TABLES_VERSION = 1
"""It rises when a column goes or changes its meaning, and not for a new column."""
LABEL_KEY = b"pharaoh-gym"
_LABEL = {LABEL_KEY: json.dumps({"format": TABLES_FORMAT, "version": TABLES_VERSION})}


def _list(item: pa.DataType) -> pa.DataType:
    return pa.list_(pa.field("element", item))  # Parquet's name, so that reading keeps it.


GAMES = pa.schema(
    {
        "game": pa.int64(),
        "name": pa.string(),
        "agents": _list(pa.string()),
        "ending": pa.string(),
        "winners": _list(pa.int8()),
        "scores": _list(pa.int16()),
        "rewards": _list(pa.float64()),
        "length": pa.int64(),
        "options": pa.string(),
        "start": pa.string(),
        "notes": pa.string(),
        "file": pa.string(),
    },
    _LABEL,
)

SCORES = [f"score_{seat}" for seat in range(MAX_SEATS)]
MOVES = pa.schema(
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
        **dict.fromkeys(["score", *SCORES], pa.int16()),
        "reward": pa.float64(),
    },
    _LABEL,
)


def moves_schema(game: Game, observations: bool) -> pa.Schema:
    """The columns of the table of moves, with or without the mover's observation and mask."""
    if not observations:
        return MOVES
    observation = _vector("observation", pa.uint8(), game.observation_layout.size)
    return MOVES.append(observation).append(_vector("mask", pa.bool_(), game.num_actions))


def _vector(name: str, item: pa.DataType, size: int) -> pa.Field:
    """Ruling out nulls saves a quarter of the time that Parquet takes."""
    return pa.field(name, pa.list_(pa.field("element", item, nullable=False), size), nullable=False)
