"""The files of a data set. A *part* is a run of games, with a file in `games/` and in `moves/`."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from pharaoh_gym.data.tables.rows import Played, game_rows, move_rows
from pharaoh_gym.data.tables.schema import (
    GAMES,
    LABEL_KEY,
    TABLES_FORMAT,
    TABLES_VERSION,
    moves_schema,
)
from pharaoh_gym.errors import FormatError
from pharaoh_gym.files import check_format

TABLES = ("moves", "games")
"""In the order of writing, so that a game that is listed has its moves."""
MOST_GAMES_A_PART = 1024

_NAME = re.compile(r"([0-9]{9})-([0-9]{9})\.parquet")
_SETTINGS = {"compression": "zstd", "write_statistics": ["game"]}


class Part(NamedTuple):
    """Both files' bytes. A worker makes them, and may be on another machine than the folder."""

    numbers: range
    moves: bytes
    games: bytes

    @classmethod
    def of(cls, played: Sequence[Played], observations: bool) -> "Part":
        """Encode games of one `Game` that have consecutive numbers."""
        games, sinks = game_rows(played), {table: pa.BufferOutputStream() for table in TABLES}
        with pq.ParquetWriter(sinks["games"], GAMES, **_SETTINGS) as writer:
            writer.write_table(games)
        schema = moves_schema(played[0].start.game, observations)
        with pq.ParquetWriter(sinks["moves"], schema, **_SETTINGS) as writer:
            for piece in move_rows(played, games, observations):
                writer.write_table(piece)
        files = {table: sink.getvalue().to_pybytes() for table, sink in sinks.items()}
        return cls(range(played[0].number, played[-1].number + 1), **files)

    def save(self, folder: Path) -> None:
        """Add the files, each in one step. The caller is the folder's only writer."""
        # Readers take every file in a table's folder, so the drafts lie outside those.
        drafts = {table: folder / f".{table}.draft" for table in TABLES}
        for table, draft in drafts.items():
            (folder / table).mkdir(exist_ok=True)
            draft.write_bytes(getattr(self, table))
        for table, draft in drafts.items():
            draft.replace(path_of(folder, table, self.numbers))


def path_of(folder: Path, table: str, numbers: range) -> Path:
    """Where a part's file lies. Its name gives its first game and its last."""
    return folder / table / f"{numbers[0]:09}-{numbers[-1]:09}.parquet"


def parts_in(folder: Path, table: str) -> list[range]:
    """The games of each file of one table, in order."""
    names = (_NAME.fullmatch(path.name) for path in sorted((folder / table).glob("*.parquet")))
    return [range(int(name[1]), int(name[2]) + 1) for name in names if name]


def schema_of(path: Path) -> pa.Schema:
    """The columns of a file, if it is whole and of a version that this release reads."""
    try:
        schema = pq.read_schema(path)
        check_format(
            json.loads((schema.metadata or {}).get(LABEL_KEY, "null")),
            TABLES_FORMAT,
            TABLES_VERSION,
        )
    except FormatError as failure:
        raise FormatError(f"{path}: {failure}") from None
    except (ValueError, OSError) as failure:
        raise damaged(path, failure) from None
    return schema


def damaged(path: Path, failure: Exception) -> FormatError:
    """The error for a file that cannot be read."""
    return FormatError(
        f"Cannot read {path}: {str(failure).rstrip('.')}. "
        "If it is damaged, delete it, and collect again to replace its games."
    )


def missing(folder: Path, games: int) -> list[range]:
    """The runs of the first `games` games that the folder lacks.

    A file whose partner is gone is moved to `unpaired/`, as its games will be written anew.
    """
    found = {table: parts_in(folder, table) for table in TABLES}
    whole = set(found["games"]).intersection(found["moves"])
    for table, runs in found.items():
        for numbers in runs:
            path = path_of(folder, table, numbers)
            if numbers in whole:
                schema_of(path)
            else:
                (folder / "unpaired").mkdir(exist_ok=True)
                path.replace(folder / "unpaired" / f"{table}-{path.name}")
    gaps, first = [], 0
    for numbers in [*sorted(whole, key=lambda run: run.start), range(games, games)]:
        gaps.append(range(first, min(numbers.start, games)))
        first = max(first, numbers.stop)
    return list(filter(None, gaps))
