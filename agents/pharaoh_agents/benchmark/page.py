"""What a result says, in words that every form of output shares."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pharaoh_agents.benchmark.scores import Score, Scores, Summary, TableScore, without_own_copies
from pharaoh_agents.results import Estimate
from pharaoh_agents.results.document import Block, Heading, Notes, ResultTable
from pharaoh_agents.results.wording import estimate_text

SEATINGS = ("Alone", "Two and two", "Against one")
NOT_PLAYED = "not played"
_NUMBERS = ("none", "one", "two", "three")


class Page(NamedTuple):
    """One set of scores, with the lines that go above and below its tables."""

    scores: Scores
    notes: Sequence[str]
    warnings: Sequence[str] = ()
    fallbacks: int = 0
    is_difference: bool = False
    ladder: ResultTable | None = None

    @property
    def title(self) -> str:
        scores = self.scores
        marks = ["QUICK RUN"] * scores.quick + ["SELECTED MATCHUPS ONLY"] * scores.partial
        return f"{scores.benchmark}: {scores.agent}" + (f" ({', '.join(marks)})" if marks else "")

    @property
    def worst_table(self) -> TableScore | None:
        played = [table for table in self.scores.tables if table.estimate]
        return min(without_own_copies(played), key=lambda table: table.score or 0, default=None)

    def headlines(self) -> list[str]:
        scores, played, worst = self.scores, self.scores.played, self.worst_table
        lines, missing = [], len(scores.tables) - (played.tables if played else 0)
        if scores.rating:
            among = f" in {', '.join(scores.tracks)}" if missing else ""
            lines.append(f"Rating{among}: {rating_text(scores.rating, self.is_difference)}")
        if missing:
            lines.append(f"No overall score: {missing} of {len(scores.tables)} matchups not played")
        if played and worst:
            among = f" of the {played.tables} played" if missing else ""
            is_that_table = played.worst.score == worst.score and not self.is_difference
            where = f", {describe(worst)}" if is_that_table else ""
            lines.append(f"Worst matchup{among}: {self.text(played.worst)}{where}")
            lines.append(f"Mean{among}: {self.text(played.mean)}")
        return [*lines, *self.warnings]

    def footnotes(self) -> list[str]:
        scores = self.scores
        reasons = {table.track: table.not_played for table in scores.tables if table.not_played}
        scale = "0 is no difference" if self.is_difference else "0.5 is even in every matchup"
        held_out = f" Those matchups: {self.summary(scores.held_out)}." if scores.held_out else ""
        return [
            *(f"Not played, {track}: {reason}" for track, reason in reasons.items()),
            *self.notes,
            *[f"* Held out from training.{held_out}"] * any(t.held_out for t in scores.tables),
            *["= Its own copies, which the worst leaves out."]
            * any(t.own_copy for t in scores.tables),
            f"{scale}; intervals are 95%. pharaoh-gym {scores.library_version}.",
        ]

    def grid(self) -> dict[str, dict[str, dict[str, TableScore]]]:
        """The tables by track, opponent and seating."""
        grid: dict[str, dict[str, dict[str, TableScore]]] = {}
        for table in self.scores.tables:
            seating = SEATINGS[0 if table.seats == 1 else 2 if len(table.opponents) == 1 else 1]
            rivals = list(dict.fromkeys(table.opponents))
            name = (rivals[0] if len(rivals) == 1 else "mixed") + " *" * table.held_out
            name += " =" * table.own_copy
            grid.setdefault(table.track, {}).setdefault(name, {})[seating] = table
        return grid

    def blocks(self) -> list[Block]:
        blocks: list[Block] = [Heading(self.title, is_title=True), Notes(self.headlines())]
        blocks += [self.ladder] if self.ladder else []
        for track, opponents in self.grid().items():
            summary = self.scores.tracks.get(track)
            blocks.append(Heading(f"{track}: {self.summary(summary) if summary else NOT_PLAYED}"))
            rows = [
                {"Opponent": name}
                | {each: self.text(row[each].estimate) if each in row else "" for each in SEATINGS}
                for name, row in opponents.items()
            ]
            blocks += [ResultTable.of_rows(rows)] if summary else []
        return [*blocks, Notes(self.footnotes())]

    def rows(self) -> list[dict[str, Any]]:
        labels = self.scores.model_dump(include={"benchmark", "agent", "quick"})
        rating = self.scores.rating.estimate if self.scores.rating else [None] * 3
        labels |= zip(("rating", "rating_low", "rating_high"), rating, strict=True)
        labels["fallbacks"] = self.fallbacks
        return [
            labels | table.model_dump(exclude={"shares"}) | {"opponents": " ".join(table.opponents)}
            for table in self.scores.tables
        ]

    def summary(self, summary: Summary) -> str:
        return f"worst {self.text(summary.worst)}, mean {self.text(summary.mean)}"

    def text(self, score: Score | Estimate | None) -> str:
        return score_text(score, self.is_difference)


def score_text(score: Score | Estimate | None, is_signed: bool = False) -> str:
    estimate = score.estimate if isinstance(score, Score) else score
    return estimate_text(estimate, "+z.2f" if is_signed else ".2f") or NOT_PLAYED


def rating_text(rating: Score | None, is_signed: bool = False) -> str:
    return estimate_text(rating.estimate if rating else None, "+z.0f" if is_signed else "z.0f")


def number_text(value: float, is_signed: bool = False) -> str:
    return f"{value:+z.2f}" if is_signed else f"{value:.2f}"


def describe(table: TableScore) -> str:
    """Such as "three against one heuristic-v1 (default)"."""
    rivals = list(dict.fromkeys(table.opponents))
    side = "alone" if table.seats == 1 else _NUMBERS[table.seats]
    count = f"{_NUMBERS[len(table.opponents)]} " if len(rivals) == 1 else ""
    return f"{side} against {count}{', '.join(rivals)} ({table.track})"
