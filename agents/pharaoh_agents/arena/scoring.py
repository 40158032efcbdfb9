"""From the games' outcomes to each entrant's figures."""

import graphlib
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from pharaoh_agents.arena import migrations, ratings
from pharaoh_agents.arena.outcome import Outcome
from pharaoh_agents.arena.schedule import Schedule
from pharaoh_agents.results.estimates import Estimate, Floats, mean_share, per_seat_score

_NOBODY = -1

Unwon = Literal["lost", "split", "won"]
"""How a game that nobody wins counts for an entrant. Split, it goes to all the seats evenly."""


class Scoresheet:
    """A contest's outcomes, in about 50 bytes a game. Ask for figures once all are in."""

    def __init__(self, fixtures: Schedule, outcomes: Iterable[Outcome] = ()) -> None:
        self._deals, self._seatings = fixtures.deals, fixtures.seatings()
        games, seats = self._seatings.shape
        self._entrants = range(self._seatings.max() + 1)
        self.is_done = np.zeros(games, np.bool_)
        self.forfeited: dict[int, Outcome] = {}
        self.digests = np.zeros(games, np.int64)
        self._won = np.zeros((games, seats), np.bool_)
        self._scores = np.zeros((games, seats), np.int32)
        self._lengths = np.zeros(games, np.int64)
        self._forfeiting_seat = np.full(games, _NOBODY, np.int8)
        self._endings = np.zeros(games, np.uint8)
        self._ending_codes = {"cut-off": 0}
        self._effort = [Counter[str]() for _ in self._entrants]
        self._counters = [Counter[str]() for _ in self._entrants]
        for number, outcome in enumerate(outcomes):
            self.add(number, outcome)

    def add(self, number: int, outcome: Outcome) -> None:
        codes = self._ending_codes
        self.is_done[number] = self._won[number, outcome.winners] = True
        self._endings[number] = codes.setdefault(outcome.ending, len(codes))
        self._scores[number], self._lengths[number] = outcome.scores, outcome.length
        self.digests[number] = outcome.digest
        if outcome.fault:
            self.forfeited[number], self._forfeiting_seat[number] = outcome, outcome.fault.seat
        for seat, entrant in enumerate(self._seatings[number].tolist()):
            self._effort[entrant]["decisions"] += outcome.decisions[seat]
            self._effort[entrant]["nanoseconds"] += outcome.nanoseconds[seat]
            self._effort[entrant]["fallbacks"] += _fallbacks(outcome, seat)
            if outcome.counters:
                self._counters[entrant].update(outcome.counters[seat])

    def totals(self) -> dict[str, Any]:
        """The fields of a `Report` that concern all games."""
        names = list(self._ending_codes)
        endings = Counter(self._endings.tolist()).most_common()
        return {
            "games": len(self._seatings),
            "distinct_games": len(np.unique(self.digests)),
            "draws": int(self._is_draw.sum()),
            "cut_offs": int(self._is_cut_off.sum()),
            "endings": {names[code]: count for code, count in endings},
            "mean_length": _mean(self._lengths[self._forfeiting_seat == _NOBODY]),
            "win_rate_by_seat": self._seat_shares.mean(axis=0).tolist(),
            "head_to_head": self._grid(self._score),
        }

    def figures(self, entrant: int) -> dict[str, Any]:
        """The fields of a `Standing` that the outcomes settle."""
        games = self._games_of[entrant]
        sits, shares = self._seatings[games] == entrant, self._shares(entrant, games)
        win_rate, low, high = mean_share(self.shares_by_deal(entrant))
        forfeiting, effort = self._forfeiting_seat[games, None], self._effort[entrant]
        decisions = effort["decisions"]
        return {
            "games": len(games),
            "win_rate": win_rate,
            "low": low,
            "high": high,
            "wins": float(shares.sum()),
            "losses": int((self._won[games].any(axis=1) & (shares == 0)).sum()),
            "draws": int(self._is_draw[games].sum()),
            "cut_offs": int(self._is_cut_off[games].sum()),
            "forfeits": int((sits & (forfeiting == np.arange(sits.shape[1]))).sum()),
            "win_rate_by_seat": self._seat_shares[games].mean(axis=0, where=sits).tolist(),
            "mean_score": _mean(self._scores[games][sits & (forfeiting == _NOBODY)]),
            "decisions": decisions,
            "seconds_per_decision": effort["nanoseconds"] / 1e9 / decisions if decisions else None,
            "fallbacks": effort["fallbacks"],
            "counters": dict(sorted(self._counters[entrant].items())),
        }

    def without_winner(self) -> int:
        return int((~self._won.any(axis=1)).sum())

    def shares_by_deal(self, entrant: int, unwon: Unwon = "lost") -> Floats:
        """The entrant's share of the wins in each deal."""
        games = self._games_of[entrant]
        seats = (self._seatings[games] == entrant).mean(axis=1)
        credit = {"lost": 0, "split": seats, "won": 1}[unwon] * ~self._won[games].any(axis=1)
        return self._by_deal(self._shares(entrant, games) + credit).mean(axis=1)

    def ratings(self) -> list[Estimate]:
        points = np.zeros((self._deals, len(self._entrants), len(self._entrants)))
        for row, column in np.ndindex(points.shape[1:]):
            if row != column:
                points[:, row, column] = self._points(row, column).sum(axis=1)
        return ratings.ratings(points)

    def alone(self) -> list[list[Estimate | None]] | None:
        """The row's score alone against copies of the column, if there were such games."""
        seats = self._seatings.shape[1]
        is_lopsided = seats > 2 and (np.count_nonzero(self._seatings == 0, axis=1) == seats - 1)
        return self._grid(self._score_alone) if np.any(is_lopsided) else None

    def circle(self) -> list[int] | None:
        """Entrants of whom each clearly beats the next, and the last the first."""
        measures = [self._score, *([self._score_alone] if self.alone() else [])]
        among = len(measures) * len(self._entrants) * (len(self._entrants) - 1) // 2
        beaten_by = graphlib.TopologicalSorter[int]()
        for measure in measures:
            for winner, row in enumerate(self._grid(measure, among)):
                for loser, score in enumerate(row):
                    if score and score.low > 0.5:
                        beaten_by.add(loser, winner)
        try:
            beaten_by.prepare()
        except graphlib.CycleError as found:
            return found.args[1][:-1]
        return None

    def _grid(self, measure: Any, among: int = 1) -> list[list[Estimate | None]]:
        everyone = self._entrants
        return [[None if a == b else measure(a, b, among) for b in everyone] for a in everyone]

    def _score(self, entrant: int, rival: int, among: int) -> Estimate:
        return mean_share(self._points(entrant, rival).mean(axis=1), among)

    def _score_alone(self, entrant: int, rival: int, among: int) -> Estimate:
        games, seats = self._meetings(entrant, rival), self._seatings.shape[1]
        games = games[np.count_nonzero(self._seatings[games] == entrant, axis=1) == 1]
        shares = self._shares(entrant, games) + ~self._won[games].any(axis=1) / seats
        share = mean_share(self._by_deal(shares).mean(axis=1), among)
        return per_seat_score(share, 1, seats - 1)

    def _points(self, entrant: int, rival: int) -> Floats:
        """By deal, the entrant's score in each game that it has with `rival`."""
        games = self._meetings(entrant, rival)
        return self._by_deal((1 + self._shares(entrant, games) - self._shares(rival, games)) / 2)

    def _meetings(self, entrant: int, rival: int) -> NDArray[np.intp]:
        games = self._games_of[entrant]
        return games[(self._seatings[games] == rival).any(axis=1)]

    def _shares(self, entrant: int, games: NDArray[np.intp]) -> Floats:
        return self._seat_shares[games].sum(axis=1, where=self._seatings[games] == entrant)

    def _by_deal(self, values: Floats) -> Floats:
        return values.reshape(self._deals, -1)

    @cached_property
    def _games_of(self) -> list[NDArray[np.intp]]:
        return [np.flatnonzero((self._seatings == each).any(axis=1)) for each in self._entrants]

    @cached_property
    def _seat_shares(self) -> Floats:
        return self._won / np.maximum(self._won.sum(axis=1, keepdims=True), 1)

    @cached_property
    def _is_cut_off(self) -> NDArray[np.bool_]:
        return self._endings == self._ending_codes["cut-off"]

    @cached_property
    def _is_draw(self) -> NDArray[np.bool_]:
        return (self._won.all(axis=1) | ~self._won.any(axis=1)) & ~self._is_cut_off


def _fallbacks(outcome: Outcome, seat: int) -> int:
    if outcome.fallbacks:
        return outcome.fallbacks[seat]
    has_forfeited = bool(outcome.fault and outcome.fault.seat == seat)
    return migrations.fallbacks(outcome.counters[seat], has_forfeited) if outcome.counters else 0


def _mean(values: NDArray[Any]) -> float | None:
    return float(values.mean()) if len(values) else None
