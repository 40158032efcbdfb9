"""Many scorecards as one page of Markdown."""

from collections.abc import Iterable

from pharaoh_agents.benchmark.page import NOT_PLAYED, Page, describe, number_text, score_text
from pharaoh_agents.benchmark.scorecard import ALL_POSITIONS, Scorecard
from pharaoh_agents.results.document import Block, Heading, ResultTable
from pharaoh_agents.results.wording import duration_text
from pharaoh_agents.results.writers import as_markdown

_INTRODUCTION = """\
# Leaderboard

Each row is a scorecard of `pharaoh-gym benchmark GAME AGENT`, and `pharaoh-gym leaderboard` wrote
this page from them. A score of 0.5 is even, and the intervals are 95%. Agents are ranked by their
worst table. A quick run has no rank. Nor has an agent that did not play every table: its figures
cover only those that it played.
"""


def leaderboard(cards: Iterable[Scorecard]) -> str:
    """Rank scorecards by their worst table.

    Args:
        cards: Of any benchmarks.

    Returns:
        A page of Markdown, with a section for each benchmark.
    """
    sections: dict[str, list[Scorecard]] = {}
    for card in sorted(cards, key=_standing):
        sections.setdefault(card.benchmark, []).append(card)
    return "\n".join([_INTRODUCTION, *(_section(*each) for each in sorted(sections.items()))])


def _section(benchmark: str, cards: list[Scorecard]) -> str:
    overall = [_overall(rank, card) for rank, card in enumerate(cards, 1)]
    tracks = dict.fromkeys(table.track for card in cards for table in card.tables)
    by_track = [{"Agent": c.agent} | {track: _track(c, track) for track in tracks} for c in cards]
    blocks: list[Block] = [Heading(benchmark, is_title=True), ResultTable.of_rows(overall)]
    if len(tracks) > 1:
        heading = Heading("The worst table and the mean in each track")
        blocks += [heading, ResultTable.of_rows(by_track)]
    return as_markdown(blocks)


def _overall(rank: int, card: Scorecard) -> dict[str, str]:
    played, worst = card.played, Page(card, []).worst_table
    size = f"{card.games:,} games at {played.tables if played else 0} tables"
    return {
        "Rank": str(rank) if _is_whole(card) else "",
        "Agent": card.agent,
        "Worst table": score_text(played.worst if played else None),
        "Where": describe(worst) if worst else "",
        "Mean": score_text(played.mean if played else None),
        "Mean, held out": score_text(card.held_out.mean) if card.held_out else "",
        "A challenger wins": str(card.exploit.share) if card.exploit else "",
        "Blunders": str((card.blunders or {}).get(ALL_POSITIONS, "")),
        "A decision": duration_text(card.seconds_per_decision),
        "Run": f"quick, {size}" if card.quick else size,
        "Library": card.library_version,
    }


def _track(card: Scorecard, track: str) -> str:
    if summary := card.tracks.get(track):
        return f"{number_text(summary.worst.score)}, {number_text(summary.mean.score)}"
    return NOT_PLAYED


def _is_whole(card: Scorecard) -> bool:
    """A quick run's worst table is lower by chance, so it is not ranked beside full runs."""
    return card.worst is not None and not (card.partial or card.quick)


def _standing(card: Scorecard) -> tuple[bool, float]:
    return not _is_whole(card), -card.played.worst.score if card.played else 0
