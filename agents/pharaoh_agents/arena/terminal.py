"""A report as tables for a terminal."""

import io
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from pharaoh_agents.arena.statistics import Estimate

if TYPE_CHECKING:
    from pharaoh_agents.arena.report import Report

_FORFEITS_SHOWN = 3


def escaped(text: str) -> str:
    """`text` with its control characters spelt out, as in `\\x1b`."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def as_text(drawing: RenderableType) -> str:
    text = io.StringIO()
    Console(file=text, width=120, force_jupyter=False, color_system=None).print(drawing)
    return text.getvalue().rstrip()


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
        "Decision": [duration_text(p.seconds_per_decision) for p in players],
        "Blunders (95%)": [_percent(p.blunder_rate) for p in players],
    }
    tables = [_table(report, results), _table(report, details)]
    if names := sorted({name for player in players for name in player.counters}):
        counts = {name: [f"{p.counters.get(name, 0):,}" for p in players] for name in names}
        tables.append(_table(report, counts))
    if players[0].rating:
        tables.append(_table(report, _grid("v.", report.head_to_head)))
    if report.alone:
        tables.append(_table(report, _grid("alone v.", report.alone)))
    notes = [circle_text(report)] if report.circle else []
    return Group(lines(_summary(report)), *tables, lines(notes + _forfeits(report)))


def circle_text(report: "Report") -> str:
    circle = report.circle or []
    steps = ", which beats ".join(str(index + 1) for index in [*circle[1:], circle[0]])
    return f"The results go round in a circle, so ratings mislead: {circle[0] + 1} beats {steps}."


def _grid(heading: str, scores: list[list[Estimate | None]]) -> dict[str, list[str]]:
    columns = enumerate(zip(*scores, strict=True), 1)
    return {
        f"{heading} {n}": [f"{e.value:.1%}" if e else "" for e in cells] for n, cells in columns
    }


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
    texts = []
    for forfeit in report.forfeits[:_FORFEITS_SHOWN]:
        name = report.players[forfeit.player].name
        texts.append(f"{name} forfeited game {forfeit.number}. {forfeit.reason}")
        texts += [f"  Its record: {forfeit.path}"] if forfeit.path else []
    if len(report.forfeits) > _FORFEITS_SHOWN:
        texts.append(f"There were {len(report.forfeits):,} forfeits in all.")
    return texts


def lines(texts: list[str]) -> Group:
    return Group(*(Text(escaped(text)) for text in texts))


def _table(report: "Report", columns: dict[str, list[str]]) -> Table:
    shown = {title: cells for title, cells in columns.items() if any(cells)}
    headers = [Column(Text(escaped(title)), justify="right", overflow="fold") for title in shown]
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


def duration_text(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds * 1e6:.1f} us" if seconds < 1e-3 else f"{seconds * 1e3:,.1f} ms"
