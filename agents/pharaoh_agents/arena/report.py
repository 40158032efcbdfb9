"""The results of a contest, as data."""

import csv
import dataclasses
import io
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.console import Console, RenderableType

from pharaoh_agents.arena import picture, terminal
from pharaoh_agents.arena.statistics import Estimate
from pharaoh_gym import ArgumentError, Game, Record
from pharaoh_gym.errors import unknown
from pharaoh_gym.files import PathLike, write_atomically

__all__ = ["Estimate", "Forfeit", "Report", "Standing"]

REPORT_FORMAT = "pharaoh-gym arena report"
REPORT_VERSION = 1


@dataclass(frozen=True)
class Standing:
    """How one entrant did."""

    name: str
    version: int | str | None
    """The agent's `version`, if it has one."""
    games: int
    win_rate: float
    """`wins` over `games`. `low` and `high` are its 95% interval."""
    low: float
    high: float
    wins: float
    """A shared win is split among its winners."""
    losses: int
    """The games that only others won."""
    draws: int
    cut_offs: int
    forfeits: int
    win_rate_by_seat: list[float]
    mean_score: float | None
    """Over the games that nobody forfeited."""
    decisions: int
    """The moves that it chose, which leaves out forced ones and the random opening."""
    seconds_per_decision: float | None
    rating: Estimate | None
    """In a tournament: on the Elo scale, with a mean of 0."""
    blunder_rate: Estimate | None
    """In a solved game: the share of fixed positions in which it throws away a win or a draw."""


@dataclass(frozen=True)
class Forfeit:
    """A game in which an agent raised an error, or chose an illegal move."""

    number: int
    player: int
    """The index in `Report.players`."""
    reason: str
    record: Record
    """The game up to the move that the agent failed to make."""
    path: Path | None
    """Where that record is saved."""


@dataclass(frozen=True)
class Report:
    """What `match` and `tournament` return. Printing it gives tables."""

    game: Game
    seed: int
    opening_moves: int
    games: int
    distinct_games: int
    draws: int
    """The games that ended by the rules with no winner, or with every seat a winner."""
    cut_offs: int
    endings: dict[str, int]
    mean_length: float | None
    """In moves, over the games that nobody forfeited."""
    win_rate_by_seat: list[float]
    players: list[Standing]
    """In the order given."""
    head_to_head: list[list[Estimate | None]]
    """The row's score against the column: 1 for a win, 0 for a loss, and a half if neither won."""
    forfeits: list[Forfeit]

    def to_dict(self) -> dict[str, Any]:
        """The report as plain data."""
        labels = {
            "format": REPORT_FORMAT,
            "version": REPORT_VERSION,
            "game": self.game.name,
            "game_version": self.game.version,
            "options": dict(self.game.options),
        }
        return labels | _plain(self)

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=1) + "\n"

    def to_csv(self) -> str:
        """A row for each entrant."""
        rows = [_csv_row(player) for player in self.players]
        text = io.StringIO()
        writer = csv.DictWriter(text, rows[0])
        writer.writeheader()
        writer.writerows(rows)
        return text.getvalue()

    def to_svg(self) -> str:
        """A picture of `head_to_head`."""
        return picture.draw(self)

    def save(self, path: PathLike) -> None:
        """Write a `.json`, `.csv` or `.svg` file."""
        writers = {".json": self.to_json, ".csv": self.to_csv, ".svg": self.to_svg}
        suffix = Path(path).suffix.lower()
        if suffix not in writers:
            raise ArgumentError(unknown("kind of report file", suffix, writers))
        write_atomically(path, writers[suffix]())

    def __rich__(self) -> RenderableType:
        return terminal.draw(self)

    def __str__(self) -> str:
        text = io.StringIO()
        Console(file=text, width=120, force_jupyter=False, color_system=None).print(self)
        return text.getvalue().rstrip()


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        kept = {key: v for key, v in vars(value).items() if not isinstance(v, Game | Record)}
        return {key: _plain(each) for key, each in kept.items()}
    if isinstance(value, Estimate):
        return value._asdict()
    if isinstance(value, list):
        return [_plain(each) for each in value]
    return str(value) if isinstance(value, Path) else value


def _csv_row(player: Standing) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for key, value in vars(player).items():
        if key in ("rating", "blunder_rate"):
            row |= zip((key, f"{key}_low", f"{key}_high"), value or [None] * 3, strict=True)
        elif key == "win_rate_by_seat":
            row |= {f"win_rate_seat_{seat}": rate for seat, rate in enumerate(value)}
        else:
            row[key] = _spreadsheet_text(value) if isinstance(value, str) else value
    return row


def _spreadsheet_text(text: str) -> str:
    """A spreadsheet would take "=1+1" for a formula and "1e5" for a number, but for the quote."""
    text = terminal.escaped(text)
    return text if text[:1].isalpha() or text.startswith(("/", "./", "../")) else f"'{text}"
