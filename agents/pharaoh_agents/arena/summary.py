"""What a report says, in tables and notes."""

from typing import TYPE_CHECKING

import pharaoh_gym
from pharaoh_agents.results.document import Block, Heading, Notes, ResultTable
from pharaoh_agents.results.estimates import Estimate
from pharaoh_agents.results.wording import duration_text, estimate_text, fallback_note, percent_text
from pharaoh_gym import Game

if TYPE_CHECKING:
    from pharaoh_agents.arena.report import Report

_FORFEITS_SHOWN = 3


def blocks(report: "Report") -> list[Block]:
    players = report.players
    results = {
        "Win share (95%)": [percent_text(Estimate(p.win_rate, p.low, p.high)) for p in players],
        "Won": [f"{p.wins:,.1f}".removesuffix(".0") for p in players],
        "Lost": [f"{p.losses:,}" for p in players],
        "Forfeits": [f"{p.forfeits:,}" if report.forfeits else "" for p in players],
        "Random moves": [f"{p.fallbacks:,}" if p.fallbacks else "" for p in players],
        "Rating (95%)": [rating_text(p.rating) for p in players],
    }
    details = {
        "Version": ["" if p.version is None else str(p.version) for p in players],
        "By seat, %": [_by_seat(p.win_rate_by_seat) for p in players],
        "Score": ["" if p.mean_score is None else f"{p.mean_score:.2f}" for p in players],
        "Decision": [duration_text(p.seconds_per_decision) for p in players],
        "Blunders (95%)": [percent_text(p.blunder_rate) for p in players],
    }
    counted = sorted({name for player in players for name in player.counters})
    counts = {name: [f"{p.counters.get(name, 0):,}" for p in players] for name in counted}
    head_to_head = _grid("v.", report.head_to_head if players[0].rating else [])
    groups = results, details, counts, head_to_head, _grid("alone v.", report.alone or [])
    names = {"#": [str(n) for n, _ in enumerate(players, 1)], "Agent": [p.name for p in players]}
    tables = [ResultTable.of_columns([*names.items(), *each.items()]) for each in groups if each]
    notes = Notes([*warnings(report), *_forfeits(report)])
    return [Heading(_title(report), is_title=True), Notes(_totals(report)), *tables, notes]


def rating_text(rating: Estimate | None) -> str:
    return estimate_text(rating, "+z.0f")


def warnings(report: "Report") -> list[str]:
    """What must be known wherever the results are shown."""
    notes = [fallback_note(p.name, p.fallbacks, p.decisions) for p in report.players if p.fallbacks]
    if circle := [str(index + 1) for index in report.circle or ()]:
        steps = f"{circle[0]} beats " + ", which beats ".join([*circle[1:], circle[0]])
        notes.append(f"The results go round in a circle, so ratings mislead: {steps}.")
    return notes


def _grid(heading: str, scores: list[list[Estimate | None]]) -> dict[str, list[str]]:
    columns = enumerate(zip(*scores, strict=True), 1)
    return {
        f"{heading} {n}": [f"{e.value:.1%}" if e else "" for e in cells] for n, cells in columns
    }


def _title(report: "Report") -> str:
    opening = f", {report.opening_moves} random opening moves" if report.opening_moves else ""
    return f"{report.game.name} for {report.game.num_players}, seed {report.seed}{opening}"


def _totals(report: "Report") -> list[str]:
    length = f", {report.mean_length:,.1f} moves on average" if report.mean_length else ""
    endings = ", ".join(f"{ending} {count:,}" for ending, count in report.endings.items())
    return [
        *_changed_rules(report.game),
        f"{report.games:,} games, {report.distinct_games:,} distinct{length}",
        f"Endings: {endings}. Draws: {report.draws:,}. Cut off: {report.cut_offs:,}.",
        f"Win share by seat, %: {_by_seat(report.win_rate_by_seat)}",
    ]


def _changed_rules(game: Game) -> list[str]:
    usual = pharaoh_gym.load(game.name).options
    changed = [
        f"{name}={value['name'] if isinstance(value, dict) and 'name' in value else value}"
        for name, value in game.options.items()
        if name != "players" and value != usual.get(name)
    ]
    return [f"Options: {', '.join(changed)}"] if changed else []


def _forfeits(report: "Report") -> list[str]:
    texts = []
    for forfeit in report.forfeits[:_FORFEITS_SHOWN]:
        name = report.players[forfeit.player].name
        texts.append(f"{name} forfeited game {forfeit.number}. {forfeit.reason}")
        texts += [f"  Its record: {forfeit.path}"] if forfeit.path else []
    if len(report.forfeits) > _FORFEITS_SHOWN:
        texts.append(f"There were {len(report.forfeits):,} forfeits in all.")
    return texts


def _by_seat(rates: list[float]) -> str:
    return " ".join(f"{100 * rate:4.1f}" for rate in rates)
