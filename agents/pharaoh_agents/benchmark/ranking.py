"""Many scorecards as one page of Markdown."""

import itertools
from collections.abc import Iterable

from pharaoh_agents.benchmark.page import (
    NOT_PLAYED,
    Page,
    describe,
    number_text,
    rating_text,
    score_text,
)
from pharaoh_agents.benchmark.scorecard import ALL_POSITIONS, Scorecard
from pharaoh_agents.benchmark.stored import conflict
from pharaoh_agents.results.document import Block, Heading, Notes, ResultTable
from pharaoh_agents.results.wording import duration_text
from pharaoh_agents.results.writers import as_markdown
from pharaoh_gym import ArgumentError

_INTRODUCTION = """\
# Leaderboard

Each row is a scorecard of `pharaoh-gym benchmark BENCHMARK AGENT`, and `pharaoh-gym leaderboard`
wrote this page from them. Agents are ranked by their rating, or by their worst matchup where the
benchmark gives no rating. A score of 0.5 is even, and the intervals are 95%. A quick run has no
rank. Nor has an agent that did not play every matchup: its figures cover only those that it played.
"""


def leaderboard(cards: Iterable[Scorecard]) -> str:
    """Rank scorecards by their rating, or else by their worst matchup.

    Args:
        cards: Of any benchmarks.

    Returns:
        A page of Markdown, with a section for each benchmark.

    Raises:
        ArgumentError: Two scorecards of one benchmark have other rules or another ladder.
    """
    sections: dict[str, list[Scorecard]] = {}
    for card in sorted(cards, key=_standing):
        sections.setdefault(card.benchmark, []).append(card)
    return "\n".join([_INTRODUCTION, *(_section(*each) for each in sorted(sections.items()))])


def _section(benchmark: str, cards: list[Scorecard]) -> str:
    for earlier, card in itertools.combinations(cards, 2):
        if conflict(card, earlier.options, earlier.rung_ratings):
            raise ArgumentError(
                f"The scorecards of {earlier.agent} and {card.agent} are both of {benchmark}, but "
                "have other rules or another ladder."
            )
    overall = [_overall(rank, card) for rank, card in enumerate(cards, 1)]
    tracks = dict.fromkeys(table.track for card in cards for table in card.tables)
    by_track = [{"Agent": c.agent} | {track: _track(c, track) for track in tracks} for c in cards]
    blocks: list[Block] = [Heading(benchmark, is_title=True), ResultTable.of_rows(overall)]
    blocks.append(Notes([note for card in cards for note in card.warnings]))
    if len(tracks) > 1:
        heading = Heading("The worst matchup and the mean in each track")
        blocks += [heading, ResultTable.of_rows(by_track)]
    return as_markdown(blocks)


def _overall(rank: int, card: Scorecard) -> dict[str, str]:
    played, worst = card.played, Page(card, []).worst_table
    steps = card.provenance and card.provenance.steps
    size = f"{card.games:,} games, {played.tables if played else 0} matchups"
    return {
        "Rank": str(rank) if _is_whole(card) else "",
        "Agent": card.agent,
        "Rating": rating_text(card.rating),
        "Worst matchup": score_text(played.worst if played else None),
        "Where": describe(worst) if worst else "",
        "Mean": score_text(played.mean if played else None),
        "Mean, held out": score_text(card.held_out.mean) if card.held_out else "",
        "A challenger wins": str(card.exploit.share) if card.exploit else "",
        "Blunders": str((card.blunders or {}).get(ALL_POSITIONS, "")),
        "Random moves": f"{card.fallbacks:,}" if card.fallbacks else "",
        "Training steps": f"{steps:,}" if steps else "",
        "A decision": duration_text(card.seconds_per_decision),
        "Run": f"quick, {size}" if card.quick else size,
        "Library": card.library_version,
    }


def _track(card: Scorecard, track: str) -> str:
    if summary := card.tracks.get(track):
        return f"{number_text(summary.worst.score)}, {number_text(summary.mean.score)}"
    return NOT_PLAYED


def _is_whole(card: Scorecard) -> bool:
    """A quick run's worst matchup is lower by chance, so it is not ranked beside full runs."""
    return card.worst is not None and not (card.partial or card.quick)


def _standing(card: Scorecard) -> tuple[bool, float]:
    headline = card.rating or (card.played.worst if card.played else None)
    return not _is_whole(card), -headline.score if headline else 0
