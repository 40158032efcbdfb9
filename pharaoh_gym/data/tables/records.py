"""Tables from records."""

import itertools
import os
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

import pyarrow as pa

from pharaoh_gym.data.tables.dataset import Dataset
from pharaoh_gym.data.tables.parts import MOST_GAMES_A_PART, Part
from pharaoh_gym.data.tables.rows import Played, game_rows, move_rows
from pharaoh_gym.data.tables.schema import moves_schema
from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.files import PathLike, as_path
from pharaoh_gym.record import Record

Records: TypeAlias = Record | PathLike | Iterable[Record | PathLike]


def tabulate(records: Records, *, observations: bool = False) -> tuple[pa.Table, pa.Table]:
    """Make the tables of some records, in memory.

    Args:
        records: A `Record`, a record's file, a folder of those, or any number of these. The games
            are numbered from 0 in this order, and a folder's by the names of its files.
        observations: Whether each move gets the mover's observation and mask.

    Returns:
        The table of games and the table of moves, as Arrow tables.

    Raises:
        ArgumentError: There is no record, or the records' observations differ in size.
        FormatError: A file is no record, or a record does not replay.
    """
    games: list[pa.Table] = []
    moves: list[pa.Table] = []
    for played in _runs(records, observations):
        games.append(game_rows(played))
        moves += move_rows(played, games[-1], observations)
    return pa.concat_tables(games), pa.concat_tables(moves)


def save_tables(records: Records, folder: PathLike, *, observations: bool = False) -> Dataset:
    """Write the tables of any number of records, as `collect` writes its own.

    Args:
        records: As for `tabulate`.
        folder: A new or empty folder. It gets the tables once all are written.
        observations: Whether each move gets the mover's observation and mask.

    Returns:
        The tables in that folder.

    Raises:
        ArgumentError: As for `tabulate`, or the folder is not empty.
        FormatError: As for `tabulate`.
    """
    target = as_path(folder)
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise ArgumentError(f"The tables need a new or empty folder, and {folder} is neither.")
    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft", dir=target) as draft:
        for played in _runs(records, observations):
            Part.of(played, observations).save(Path(draft))
        for table in sorted(Path(draft).iterdir(), key=lambda table: table.name == "games"):
            table.rename(target / table.name)
    return Dataset(target)


def _runs(records: Records, observations: bool) -> Iterator[list[Played]]:
    """The games in order, in runs that are of one `Game` and fit in a part."""
    played = (Played.of_record(number, *source) for number, source in enumerate(_each(records)))
    first = None
    for game, run in itertools.groupby(played, lambda each: each.start.game):
        first = first or game
        if moves_schema(game, observations) != moves_schema(first, observations):
            raise ArgumentError(
                f"One table cannot hold the observations of {first!r:.150} and {game!r:.150}."
            )
        while games := list(itertools.islice(run, MOST_GAMES_A_PART)):
            yield games
    if first is None:
        raise ArgumentError("There are no records to make tables of.")


def _each(records: Records) -> Iterator[tuple[Record, str | None]]:
    """Each record, with its file's name if it has one."""
    is_one = isinstance(records, str | bytes | os.PathLike) or not isinstance(records, Iterable)
    for source in [records] if is_one else records:  # type: ignore[union-attr]
        if isinstance(source, Record):
            yield source, None
        elif isinstance(source, str | os.PathLike):
            yield from ((Record.load(path), path.name) for path in _files(as_path(source)))
        else:
            raise ArgumentError(
                f"Tables are made of records or their paths, not of {type(source).__name__}."
            )


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if (path / "records").is_dir():  # An arena's folder, whose own JSON is its report.
        path /= "records"
    shown = (file for file in path.iterdir() if not file.name.startswith("."))
    files = sorted(file for file in shown if file.suffix.lower() == ".json")
    if not files:
        raise ArgumentError(f"There are no records in {path}: it has no .json file.")
    return files
