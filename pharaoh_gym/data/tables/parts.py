"""The files of a data set. A *part* is a run of games, with a file in each table's folder."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pharaoh_gym.data.tables.parquet import TableFile, encode
from pharaoh_gym.data.tables.rows import Played, Trades, game_rows, move_rows
from pharaoh_gym.data.tables.schema import GAMES, moves_schema
from pharaoh_gym.files import write_atomically

TABLES = ("trades", "moves", "games")
"""In the order of writing, so that a game that is listed has its other rows."""
MOST_GAMES_A_PART = 1024

_NAME = re.compile(r"([0-9]{9})-([0-9]{9})\.parquet")


class Part(NamedTuple):
    """The files' bytes by table. A worker makes them, and may be on another machine."""

    numbers: range
    files: dict[str, bytes]

    @classmethod
    def of(cls, played: Sequence[Played], observations: bool) -> "Part":
        """Encode games of one `Game` that have consecutive numbers."""
        game, games = played[0].start.game, game_rows(played)
        trades = Trades(game)
        moves = move_rows(played, games, observations, trades)
        files = {
            "games": encode(GAMES, [games]),
            "moves": encode(moves_schema(game, observations), moves),
        }
        if (traded := trades.table()) is not None:
            files["trades"] = encode(traded.schema, [traded])
        return cls(range(played[0].number, played[-1].number + 1), files)

    def save(self, folder: Path) -> None:
        """Add the files, each in one step. The caller is the folder's only writer."""
        # Readers take every file in a table's folder, so the drafts lie outside those.
        drafts = {table: folder / f".{table}.draft" for table in TABLES if table in self.files}
        for table, draft in drafts.items():
            (folder / table).mkdir(exist_ok=True)
            write_atomically(draft, self.files[table], durable=True)
        for table, draft in drafts.items():
            draft.replace(path_of(folder, table, self.numbers))


def path_of(folder: Path, table: str, numbers: range) -> Path:
    """Where a part's file lies. Its name gives its first game and its last."""
    return folder / table / f"{numbers[0]:09}-{numbers[-1]:09}.parquet"


def parts_in(folder: Path, table: str) -> list[range]:
    """The games of each file of one table, in order."""
    names = (_NAME.fullmatch(path.name) for path in sorted((folder / table).glob("*.parquet")))
    return [range(int(name[1]), int(name[2]) + 1) for name in names if name]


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
                TableFile(path)
            else:
                (folder / "unpaired").mkdir(exist_ok=True)
                path.replace(folder / "unpaired" / f"{table}-{path.name}")
    gaps, first = [], 0
    for numbers in [*sorted(whole, key=lambda run: run.start), range(games, games)]:
        gaps.append(range(first, min(numbers.start, games)))
        first = max(first, numbers.stop)
    return list(filter(None, gaps))
