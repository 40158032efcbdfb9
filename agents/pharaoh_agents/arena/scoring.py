"""From the games' outcomes to each entrant's figures."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from pharaoh_agents.arena import statistics
from pharaoh_agents.arena.outcome import Outcome
from pharaoh_agents.arena.schedule import Fixture
from pharaoh_agents.arena.statistics import Estimate, Floats


class Scoresheet:
    """The outcomes of whole deals, in the order of their fixtures."""

    def __init__(self, fixtures: Sequence[Fixture], outcomes: Sequence[Outcome]) -> None:
        self._outcomes, self._deals = outcomes, fixtures[-1].deal + 1
        self._seatings = np.array([fixture.seating for fixture in fixtures])
        self._entrants = range(self._seatings.max() + 1)
        won = np.zeros(self._seatings.shape, np.bool_)
        for row, outcome in zip(won, outcomes, strict=True):
            row[outcome.winners] = True
        self._has_winner = won.any(axis=1)
        self._seat_shares = won / np.maximum(won.sum(axis=1, keepdims=True), 1)
        self._is_cut_off = self._column("ending") == "cut-off"
        self._is_draw = (won.all(axis=1) | ~self._has_winner) & ~self._is_cut_off
        self._forfeiting_seat = np.array(
            [each.fault.seat if each.fault else -1 for each in outcomes]
        )
        self._is_played_out = self._forfeiting_seat < 0

    def totals(self) -> dict[str, Any]:
        """The fields of a `Report` that concern all games."""
        return {
            "games": len(self._outcomes),
            "distinct_games": len({outcome.digest for outcome in self._outcomes}),
            "draws": int(self._is_draw.sum()),
            "cut_offs": int(self._is_cut_off.sum()),
            "endings": dict(Counter(outcome.ending for outcome in self._outcomes).most_common()),
            "mean_length": _mean(self._column("length")[self._is_played_out]),
            "win_rate_by_seat": self._seat_shares.mean(axis=0).tolist(),
            "head_to_head": [
                [self._score(row, column) for column in self._entrants] for row in self._entrants
            ],
        }

    def figures(self, entrant: int) -> dict[str, Any]:
        """The fields of a `Standing` that the outcomes settle."""
        sits = self._seatings == entrant
        plays, shares = sits.any(axis=1), self._shares(entrant)
        win_rate, low, high = statistics.mean_share(self._by_deal(shares[plays]).mean(axis=1))
        decisions = int(self._column("decisions")[sits].sum())
        seconds = float(self._column("nanoseconds")[sits].sum()) / 1e9
        forfeits = sits & (self._forfeiting_seat[:, None] == np.arange(sits.shape[1]))
        return {
            "games": int(plays.sum()),
            "win_rate": win_rate,
            "low": low,
            "high": high,
            "wins": float(shares.sum()),
            "losses": int((plays & self._has_winner & (shares == 0)).sum()),
            "draws": int((plays & self._is_draw).sum()),
            "cut_offs": int((plays & self._is_cut_off).sum()),
            "forfeits": int(forfeits.sum()),
            "win_rate_by_seat": self._seat_shares.mean(axis=0, where=sits).tolist(),
            "mean_score": _mean(self._column("scores")[sits & self._is_played_out[:, None]]),
            "decisions": decisions,
            "seconds_per_decision": seconds / decisions if decisions else None,
        }

    def ratings(self) -> list[Estimate]:
        points = np.zeros((self._deals, len(self._entrants), len(self._entrants)))
        for row, column in np.ndindex(points.shape[1:]):
            if row != column:
                points[:, row, column] = self._points(row, column).sum(axis=1)
        return statistics.ratings(points)

    def _score(self, entrant: int, rival: int) -> Estimate | None:
        if entrant == rival:
            return None
        return statistics.mean_share(self._points(entrant, rival).mean(axis=1))

    def _points(self, entrant: int, rival: int) -> Floats:
        """By deal, the entrant's score in each game that it has with `rival`."""
        meet = (self._seatings == entrant).any(axis=1) & (self._seatings == rival).any(axis=1)
        return self._by_deal((1 + self._shares(entrant) - self._shares(rival))[meet] / 2)

    def _shares(self, entrant: int) -> Floats:
        return self._seat_shares.sum(axis=1, where=self._seatings == entrant)

    def _by_deal(self, values: Floats) -> Floats:
        return values.reshape(self._deals, -1)

    def _column(self, name: str) -> Any:
        return np.array([getattr(outcome, name) for outcome in self._outcomes])


def _mean(values: Floats) -> float | None:
    return float(values.mean()) if len(values) else None
