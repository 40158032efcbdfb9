"""Reading a folder of tables."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from pharaoh_gym import checks
from pharaoh_gym.data.tables import migrations, parquet
from pharaoh_gym.data.tables.parts import Part, parts_in, path_of
from pharaoh_gym.data.tables.rows import Played, trade_rows
from pharaoh_gym.data.tables.schema import trade_table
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

    def trades(
        self, columns: Sequence[str] | None = None, games: Iterable[int] | None = None
    ) -> pa.Table:
        """Read the table that has a row for each offer between players.

        Where the folder lacks its files, they are made from the moves, which is far slower.

        Args:
            columns: Which to read. None is all.
            games: The numbers of the games to read. None is all.

        Returns:
            An Arrow table in the order of the games, and of the offers in each.

        Raises:
            ArgumentError: There is no such column or game, or the games have no trade.
            FormatError: A file is damaged, or is from a later release.
        """
        return self._read("trades", columns, games)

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
        ((_, record),) = self._records([number])
        return record

    def _records(self, numbers: Sequence[int]) -> Iterator[tuple[int, Record]]:
        moves = self.moves(["game", "move"], numbers)
        owners = moves["game"].to_numpy()
        for row in self.games(games=numbers).to_pylist():
            first, stop = np.searchsorted(owners, [row["game"], row["game"] + 1])
            try:
                if stop - first != row["length"]:
                    raise FormatError(f"It has {stop - first} of its {row['length']} moves.")
                data = {
                    key: json.loads(row[key] or "null") for key in ("options", "start", "notes")
                }
                data |= {"format": RECORD_FORMAT, "version": 1, "game": row["name"]}
                record = Record.from_dict(data | {"moves": moves["move"][first:stop].to_pylist()})
            except ValueError as failure:
                raise FormatError(f"Game {row['game']} of {self.folder}: {failure}") from None
            yield row["game"], record

    def _read(
        self, table: str, columns: Sequence[str] | None, games: Iterable[int] | None
    ) -> pa.Table:
        names = [columns] if isinstance(columns, str) else columns
        pieces = (self._piece(table, names, *each) for each in self._choose(games).items())
        if not (found := [piece for piece in pieces if piece is not None]):
            raise ArgumentError(f"The games in {self.folder} have no trade between players.")
        return pa.concat_tables(found)

    def _piece(
        self, table: str, names: Sequence[str] | None, part: range, chosen: list[int] | None
    ) -> pa.Table | None:
        """The rows of one part, or None if its game has no such table."""
        path = path_of(self.folder, table, part)
        if table == "trades" and not path.exists():
            made = self._make_trades(part, chosen)
            return made if made is None else made.select(_checked(table, names, made.schema))
        file = parquet.TableFile(path)
        stored = file.schema
        schema = migrations.present_schema(stored) if table == "moves" else stored
        names = _checked(table, names, schema)
        if set(names) <= set(stored.names):
            return file.read(names, chosen)
        needed = [name for name in stored.names if name in (*names, "game", "ply", "seat")]
        moves = file.read(needed, chosen)
        return migrations.with_fallbacks(moves, self.folder, part).select(names)

    def _make_trades(self, part: range, chosen: list[int] | None = None) -> pa.Table | None:
        if not (table := trade_table(self.games(["name"], part[:1])["name"][0].as_py())):
            return None
        records = self._records(part if chosen is None else chosen)
        played = [Played.of_record(*each) for each in records]
        return trade_rows(played) if played else table.schema.empty_table()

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


def _checked(table: str, names: Sequence[str] | None, schema: pa.Schema) -> Sequence[str]:
    for name in names or ():
        if name not in schema.names:
            if table == "moves" and name in ("observation", "mask"):
                raise ArgumentError(
                    f"These tables have no {name}. "
                    "Collect with --observations, or observations=True."
                )
            raise ArgumentError(unknown(f"column of {table}", name, schema.names))
    return schema.names if names is None else names


def write_missing_trades(folder: Path) -> None:
    """Give each part its file of trades, so that tools which read `trades/` find every game."""
    if not (lacking := set(parts_in(folder, "games")) - set(parts_in(folder, "trades"))):
        return
    data = Dataset(folder)
    for part in lacking:
        if (trades := data._make_trades(part)) is None:
            return
        Part(part, {"trades": parquet.encode(trades.schema, [trades])}).save(folder)
