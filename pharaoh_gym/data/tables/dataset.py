"""Reading a folder of tables."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pharaoh_gym import checks
from pharaoh_gym.data.tables.parts import damaged, parts_in, path_of, schema_of
from pharaoh_gym.errors import ArgumentError, FormatError, unknown
from pharaoh_gym.files import PathLike, as_path
from pharaoh_gym.record import RECORD_FORMAT, Record


class Dataset:
    """The tables in a folder that `collect` or `save_tables` wrote. `len` counts its games.

    Args:
        folder: The folder that holds `games/` and `moves/`.

    Attributes:
        folder: The same, as a path.

    Raises:
        FormatError: The folder has no tables.
    """

    def __init__(self, folder: PathLike) -> None:
        self.folder: Path = as_path(folder)
        self._parts = parts_in(self.folder, "games")
        if not self._parts:
            raise FormatError(
                f"There are no tables in {folder}. Name the folder that holds games/ and moves/."
            )

    def __len__(self) -> int:
        return sum(map(len, self._parts))

    def games(
        self, columns: Sequence[str] | None = None, games: Iterable[int] | None = None
    ) -> pa.Table:
        """Read the table that has a row for each game.

        Args:
            columns: Which to read. None is all.
            games: The numbers of the games to read. None is all.

        Returns:
            An Arrow table in the order of the games. Its `to_pandas()` gives a data frame.

        Raises:
            ArgumentError: There is no such column, or no such game.
            FormatError: A file is damaged, or is from a later release.
        """
        return self._read("games", columns, games)

    def moves(
        self, columns: Sequence[str] | None = None, games: Iterable[int] | None = None
    ) -> pa.Table:
        """Read the table that has a row for each move.

        Args:
            columns: Which to read. None is all.
            games: The numbers of the games to read. None is all.

        Returns:
            An Arrow table in the order of the games, and of the moves in each.

        Raises:
            ArgumentError: There is no such column, or no such game.
            FormatError: A file is damaged, or is from a later release.
        """
        return self._read("moves", columns, games)

    def record(self, game: int) -> Record:
        """Turn one game back into a record, to replay, draw or save.

        Args:
            game: Its number, as in the column `game`.

        Returns:
            The record, whose notes name the players.

        Raises:
            ArgumentError: There is no such game.
            FormatError: A file is damaged, or the game's moves do not replay.
        """
        number = checks.whole_number(game, "A game's number")
        (row,) = self.games(games=[number]).to_pylist()
        moves = self.moves(["move"], [number])["move"].to_pylist()
        try:
            if len(moves) != row["length"]:
                raise FormatError(f"It has {len(moves)} of its {row['length']} moves.")
            stored = {key: json.loads(row[key] or "null") for key in ("options", "start", "notes")}
            labels = {"format": RECORD_FORMAT, "version": 1, "game": row["name"]}
            return Record.from_dict(labels | stored | {"moves": moves})
        except ValueError as failure:
            raise FormatError(f"Game {game} of {self.folder}: {failure}") from None

    def _read(
        self, table: str, columns: Sequence[str] | None, games: Iterable[int] | None
    ) -> pa.Table:
        names = [columns] if isinstance(columns, str) else columns
        pieces = []
        for numbers, chosen in self._choose(games).items():
            path = path_of(self.folder, table, numbers)
            present = schema_of(path).names
            for name in names or ():
                if name not in present:
                    raise ArgumentError(_no_column(table, name, present))
            try:
                only = (
                    None if chosen is None else pc.field("game").isin(pa.array(chosen, pa.int64()))
                )
                pieces.append(pq.read_table(path, columns=names, filters=only, partitioning=None))
            except (ValueError, OSError) as failure:
                raise damaged(path, failure) from None
        return pa.concat_tables(pieces)

    def _choose(self, games: Iterable[int] | None) -> dict[range, list[int] | None]:
        """The parts to read, each with the games to take from it."""
        if games is None:
            return dict.fromkeys(self._parts)
        numbers = checks.integers(list(games) if np.iterable(games) else [games], "games")
        chosen: dict[range, list[int]] = {}
        parts = iter(self._parts)
        part = next(parts)
        for number in sorted(numbers.tolist()):
            while number >= part.stop and (later := next(parts, None)):
                part = later
            if number not in part:
                raise ArgumentError(f"There is no game {number} in {self!r}.")
            chosen.setdefault(part, []).append(number)
        return {**chosen} or {part: []}

    def __repr__(self) -> str:
        return f"<Dataset of {len(self):,} games in {self.folder}>"


def _no_column(table: str, name: str, present: list[str]) -> str:
    if table == "moves" and name in ("observation", "mask"):
        return f"These tables have no {name}. Collect with --observations, or observations=True."
    return unknown(f"column of {table}", name, present)
