"""The tables of version 0.1.0, whose moves lack the column `fallback`."""

from pathlib import Path

import pyarrow as pa

from pharaoh_gym.data.tables import parquet, parts
from pharaoh_gym.data.tables.fallbacks import Fallbacks
from pharaoh_gym.data.tables.schema import MOVES

_COLUMN = MOVES.field("fallback")


def present_schema(stored: pa.Schema) -> pa.Schema:
    """The columns that a file of moves has once it is read."""
    return stored if _COLUMN in stored else stored.insert(MOVES.names.index(_COLUMN.name), _COLUMN)


def with_fallbacks(moves: pa.Table, folder: Path, numbers: range) -> pa.Table:
    """Add the column to rows of one part, which have `game`, `ply` and `seat`."""
    games = parquet.TableFile(parts.path_of(folder, "games", numbers)).read(["game", "notes"])
    column = Fallbacks(games).column(moves["game"], moves["ply"], moves["seat"])
    return moves.append_column(_COLUMN, column)


def upgrade_folder(folder: Path) -> None:
    """Rewrite old files before new ones join them: other tools need the same columns in all."""
    for numbers in parts.parts_in(folder, "moves"):
        file = parquet.TableFile(parts.path_of(folder, "moves", numbers))
        if (schema := present_schema(file.schema)) != file.schema:
            pieces = (with_fallbacks(piece, folder, numbers) for piece in file.pieces())
            content = parquet.encode(schema, (piece.select(schema.names) for piece in pieces))
            parts.Part(numbers, {"moves": content}).save(folder)
