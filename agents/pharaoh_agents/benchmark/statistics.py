"""A matchup's score, from the shares in its deals. Each matchup has deals of its own."""

from typing import NamedTuple

from pharaoh_agents.results.estimates import (
    Estimate,
    Floats,
    correlation,
    difference,
    mean_share,
    per_seat_score,
)


class Sample(NamedTuple):
    """The share of the wins that the agent's seats took in each deal of one matchup."""

    shares: Floats
    seats: int
    opposing_seats: int

    def score(self, among: int = 1) -> Estimate:
        return per_seat_score(mean_share(self.shares, among), self.seats, self.opposing_seats)

    def less(self, other: "Sample") -> Estimate:
        """The difference to another agent's score on the same deals."""
        return difference(self.score(), other.score(), correlation(self.shares, other.shares))
