"""A report as tables for a terminal."""

from typing import TYPE_CHECKING

from rich import box
from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from pharaoh_agents.arena.statistics import Estimate

if TYPE_CHECKING:
    from pharaoh_agents.arena.report import Report

_FORFEITS_SHOWN = 3


def escaped(text: str) -> str:
    """`text` with its control characters spelt out, as in `\\x1b`."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def draw(report: "Report") -> RenderableType:
    players = report.players
    results = {
        "Win share (95%)": [_percent(Estimate(p.win_rate, p.low, p.high)) for p in players],
        "Won": [f"{p.wins:,.1f}".removesuffix(".0") for p in players],
        "Lost": [f"{p.losses:,}" for p in players],
        "Forfeits": [f"{p.forfeits:,}" if report.forfeits else "" for p in players],
        "Rating (95%)": [rating_text(p.rating) for p in players],
    }
    details = {
        "Version": ["" if p.version is None else str(p.version) for p in players],
        "By seat, %": [_by_seat(p.win_rate_by_seat) for p in players],
        "Score": ["" if p.mean_score is None else f"{p.mean_score:.2f}" for p in players],
        "Decision": [_duration(p.seconds_per_decision) for p in players],
        "Blunders (95%)": [_percent(p.blunder_rate) for p in players],
    }
    tables = [_table(report, results), _table(report, details)]
    if players[0].rating:
        columns = enumerate(zip(*report.head_to_head, strict=True), 1)
        scores = {
            f"v. {n}": [f"{e.value:.1%}" if e else "" for e in column] for n, column in columns
        }
        tables.append(_table(report, scores))
    return Group(_lines(_summary(report)), *tables, _lines(_forfeits(report)))


def _summary(report: "Report") -> list[str]:
    opening = f", {report.opening_moves} random opening moves" if report.opening_moves else ""
    length = f", {report.mean_length:,.1f} moves on average" if report.mean_length else ""
    endings = ", ".join(f"{ending} {count:,}" for ending, count in report.endings.items())
    return [
        f"{report.game.name} for {report.game.num_players}, seed {report.seed}{opening}",
        f"{report.games:,} games, {report.distinct_games:,} distinct{length}",
        f"Endings: {endings}. Draws: {report.draws:,}. Cut off: {report.cut_offs:,}.",
        f"Win share by seat, %: {_by_seat(report.win_rate_by_seat)}",
    ]


def _forfeits(report: "Report") -> list[str]:
    lines = []
    for forfeit in report.forfeits[:_FORFEITS_SHOWN]:
        name = report.players[forfeit.player].name
        lines.append(f"{name} forfeited game {forfeit.number}. {forfeit.reason}")
        lines += [f"  Its record: {forfeit.path}"] if forfeit.path else []
    if len(report.forfeits) > _FORFEITS_SHOWN:
        lines.append(f"There were {len(report.forfeits):,} forfeits in all.")
    return lines


def _lines(lines: list[str]) -> Group:
    return Group(*(Text(escaped(line)) for line in lines))


def _table(report: "Report", columns: dict[str, list[str]]) -> Table:
    shown = {title: cells for title, cells in columns.items() if any(cells)}
    headers = [Column(title, justify="right", overflow="fold") for title in shown]
    names = Column("Agent", overflow="fold")
    table = Table("#", names, *headers, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for index, player in enumerate(report.players):
        cells = [str(index + 1), player.name, *(column[index] for column in shown.values())]
        table.add_row(*(Text(escaped(cell)) for cell in cells))
    return table


def _percent(share: Estimate | None) -> str:
    return f"{share.value:.1%} ({100 * share.low:.1f}-{100 * share.high:.1f})" if share else ""


def rating_text(rating: Estimate | None) -> str:
    return "{:+} ({:+} to {:+})".format(*map(round, rating)) if rating else ""


def _by_seat(rates: list[float]) -> str:
    return " ".join(f"{100 * rate:4.1f}" for rate in rates)


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds * 1e6:.1f} us" if seconds < 1e-3 else f"{seconds * 1e3:,.1f} ms"
