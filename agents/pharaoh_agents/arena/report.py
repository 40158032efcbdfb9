"""The results of a contest, as data."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pharaoh_agents.arena import migrations, picture, summary
from pharaoh_agents.results import Estimate, Result
from pharaoh_agents.results.document import Block
from pharaoh_gym import Game, Record

__all__ = ["Estimate", "Forfeit", "Report", "Standing"]

REPORT_FORMAT = "pharaoh-gym arena report"
REPORT_VERSION = 1


@dataclass(frozen=True)
class Standing:
    """How one entrant did.

    Attributes:
        name: As it was given.
        version: The agent's `version`, if it has one.
        games: How many it played.
        win_rate: `wins` over `games`.
        low: The lower end of that rate's 95% interval.
        high: Its upper end.
        wins: A shared win is split among its winners.
        losses: The games that only others won.
        draws: The games that ended by the rules with no winner, or with every seat a winner.
        cut_offs: The games that reached the game's limit of moves.
        forfeits: The games that it lost by an error or an illegal move.
        win_rate_by_seat: Its share of the wins in each seat.
        mean_score: Its points, over the games that nobody forfeited.
        decisions: The moves that it chose, which leaves out forced ones and the random opening.
        seconds_per_decision: By the wall clock.
        rating: In a tournament: on the Elo scale, with a mean of 0.
        blunder_rate: In a solved game: the share of fixed positions in which it throws away a
            win or a draw.
        counters: How far the agent's own `counters` rose, such as a language model's tokens.
        fallbacks: How many of its decisions were random moves in place of its own, as a language
            model's may be when it finds no legal one.
    """

    name: str
    version: int | str | None
    games: int
    win_rate: float
    low: float
    high: float
    wins: float
    losses: int
    draws: int
    cut_offs: int
    forfeits: int
    win_rate_by_seat: list[float]
    mean_score: float | None
    decisions: int
    seconds_per_decision: float | None
    rating: Estimate | None
    blunder_rate: Estimate | None
    counters: dict[str, int] = dataclasses.field(default_factory=dict)
    fallbacks: int = 0

    def __setstate__(self, state: dict[str, Any]) -> None:
        counters = state.get("counters", {})  # The pickles of 0.1.0 lack fields.
        fallbacks = migrations.fallbacks(counters, state["forfeits"])
        vars(self).update({"counters": counters, "fallbacks": fallbacks} | state)


@dataclass(frozen=True)
class Forfeit:
    """A game in which an agent raised an error, or chose an illegal move.

    Attributes:
        number: The game's place in the contest, from 0.
        player: The agent's index in `Report.players`.
        reason: The error, and the line of the agent's code that it came from.
        record: The game up to the move that the agent failed to make.
        path: Where that record is saved, if the contest has a folder.
    """

    number: int
    player: int
    reason: str
    record: Record
    path: Path | None


@dataclass(frozen=True)
class Report(Result):
    """What `match` and `tournament` return. Printing it gives tables.

    Attributes:
        game: The game, with its options.
        seed: The seed that fixed every game.
        opening_moves: The random moves that started each deal.
        games: How many were played.
        distinct_games: How many of them differ in their moves.
        draws: The games that ended by the rules with no winner, or with every seat a winner.
        cut_offs: The games that reached the game's limit of moves.
        endings: How many games ended in each way.
        mean_length: In moves, over the games that nobody forfeited.
        win_rate_by_seat: Each seat's share of the wins.
        players: A `Standing` for each entrant, in the order given.
        head_to_head: The row's score against the column: 1 for a win, 0 for a loss, and a half
            if neither won.
        forfeits: Every forfeited game.
        alone: In a tournament with lopsided seatings, the row's score alone against copies of
            the column. 0.5 is even.
        circle: In a tournament, entrants of whom each clearly beats the next, and the last the
            first, so that the ratings mislead. None if there are no such.
    """

    game: Game
    seed: int
    opening_moves: int
    games: int
    distinct_games: int
    draws: int
    cut_offs: int
    endings: dict[str, int]
    mean_length: float | None
    win_rate_by_seat: list[float]
    players: list[Standing]
    head_to_head: list[list[Estimate | None]]
    forfeits: list[Forfeit]
    alone: list[list[Estimate | None]] | None = None
    circle: list[int] | None = None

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

    def to_rows(self) -> list[dict[str, Any]]:
        """A row for each entrant."""
        return list(map(_row, self.players))

    def to_svg(self) -> str:
        """A picture of `head_to_head`."""
        return picture.draw(self)

    def blocks(self) -> list[Block]:
        """The report's headings, notes and tables."""
        return summary.blocks(self)


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        kept = {key: v for key, v in vars(value).items() if not isinstance(v, Game | Record)}
        return {key: _plain(each) for key, each in kept.items()}
    if isinstance(value, Estimate):
        return value._asdict()
    if isinstance(value, list):
        return [_plain(each) for each in value]
    return str(value) if isinstance(value, Path) else value


def _row(player: Standing) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for key, value in vars(player).items():
        if key in ("rating", "blunder_rate"):
            row |= zip((key, f"{key}_low", f"{key}_high"), value or [None] * 3, strict=True)
        elif key == "counters":
            row |= {f"count_{name}": count for name, count in value.items()}
        elif key == "win_rate_by_seat":
            row |= {f"win_rate_seat_{seat}": rate for seat, rate in enumerate(value)}
        else:
            row[key] = value
    return row
