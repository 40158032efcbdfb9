"""What follows from several scorecards: paired differences, and a method's score over seeds."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import pharaoh_gym
from pharaoh_agents.benchmark.output import Output
from pharaoh_agents.benchmark.page import Page, rating_text, score_text
from pharaoh_agents.benchmark.scorecard import Scorecard, TableResult, worst_and_mean
from pharaoh_agents.benchmark.scores import Score, Scores, TableScore, figures, summaries
from pharaoh_agents.results import Estimate, estimates


class Difference(Scores):
    """One agent's scores less another's, on the same deals. It has the fields of `Scores`.

    Its `worst` is the difference of their worst matchups, which need not be the same one.
    """


class Comparison(Output):
    """What `compare` returns.

    Attributes:
        differences: The first agent's scores less those of each other one.
        scorecards: Each agent's own.
    """

    kind: ClassVar[str] = "comparison"
    differences: list[Difference]
    scorecards: list[Scorecard]

    def pages(self) -> list[Page]:
        """What to show."""
        note = (
            "Paired on the same deals. Worst is the difference of the two agents' worst matchups."
        )
        differences = [
            Page(each, [note], *_fallbacks([self.scorecards[0], other]), is_difference=True)
            for each, other in zip(self.differences, self.scorecards[1:], strict=True)
        ]
        return differences + [page for card in self.scorecards for page in card.pages()]


class Aggregate(Scores, Output):
    """What `aggregate` returns: each figure's mean over the training seeds of one method.

    It has the fields of `Scores`, with intervals over the seeds.

    Attributes:
        scorecards: Each seed's own.
    """

    kind: ClassVar[str] = "aggregate"
    scorecards: list[Scorecard]

    def pages(self) -> list[Page]:
        """What to show."""
        notes = [
            f"{card.agent}: "
            + f"rating {rating_text(card.rating)}, " * bool(card.rating)
            + f"worst {score_text(card.worst)}, mean {score_text(card.mean)}"
            for card in self.scorecards
        ]
        method = "Each figure is a mean over the training seeds, with an interval over them."
        return [Page(self, [*notes, method], *_fallbacks(self.scorecards))]


def _fallbacks(cards: list[Scorecard]) -> tuple[list[str], int]:
    return [note for card in cards for note in card.warnings], sum(c.fallbacks for c in cards)


def _ratings(cards: list[Scorecard]) -> list[Estimate]:
    """None at all, unless each has one over the same tracks."""
    is_alike = all(card.rating and card.tracks.keys() == cards[0].tracks.keys() for card in cards)
    return [card.rating.estimate for card in cards if card.rating and is_alike]


def comparison_of(cards: list[Scorecard]) -> Comparison:
    differences = [_difference(cards[0], other) for other in cards[1:]]
    return Comparison(differences=differences, scorecards=cards)


def aggregate_of(cards: list[Scorecard]) -> Aggregate:
    def score(results: Sequence[TableResult]) -> Estimate:
        return _over_seeds([result.sample.score() for result in results])

    def measure(chosen: list[int]) -> tuple[Estimate, Estimate]:
        worsts, means = zip(*(worst_and_mean(card.tables, chosen) for card in cards), strict=True)
        return _over_seeds(worsts), _over_seeds(means)

    tables = _joined(cards, score)
    labels = _labels(cards[0], f"{len(cards)} training seeds")
    if ratings := _ratings(cards):
        labels["rating"] = Score.of(estimates.over_seeds(ratings))
    return Aggregate(**labels, **summaries(tables, measure), tables=tables, scorecards=cards)


def _over_seeds(scores: Sequence[Estimate]) -> Estimate:
    value, low, high = estimates.over_seeds(scores)
    return Estimate(value, max(low, 0.0), min(high, 1.0))


def _difference(first: Scorecard, second: Scorecard) -> Difference:
    def score(pair: Sequence[TableResult]) -> Estimate:
        return pair[0].sample.less(pair[1].sample)

    def measure(chosen: list[int]) -> tuple[Estimate, Estimate]:
        ours, theirs = (worst_and_mean(card.tables, chosen)[0] for card in (first, second))
        paired = [score([first.tables[index], second.tables[index]]) for index in chosen]
        return estimates.difference(ours, theirs), estimates.mean_of(paired)

    tables = _joined([first, second], score)
    labels = _labels(first, f"{first.agent} less {second.agent}")
    if ratings := _ratings([first, second]):
        labels["rating"] = Score.of(estimates.difference(ratings[0], ratings[1]))
    return Difference(**labels, **summaries(tables, measure), tables=tables)


def _joined(
    cards: list[Scorecard], score: Callable[[Sequence[TableResult]], Estimate]
) -> list[TableScore]:
    tables = []
    for results in zip(*(card.tables for card in cards), strict=True):
        pairs = zip(cards, results, strict=True)
        reasons = [f"{card.agent}: {each.not_played}" for card, each in pairs if each.not_played]
        found: dict[str, Any] = {"not_played": reasons[0]} if reasons else figures(score(results))
        found |= results[0].setting
        found["held_out"] = all(each.held_out for each in results)
        tables.append(TableScore(**found, own_copy=all(each.own_copy for each in results)))
    return tables


def _labels(card: Scorecard, agent: str) -> dict[str, Any]:
    shared = card.model_dump(include={"benchmark", "quick", "partial"})
    return shared | {"agent": agent, "library_version": pharaoh_gym.__version__}
