"""The figures that scorecards, differences and aggregates have in common."""

from collections.abc import Callable, Sequence
from typing import Any, Self, TypeVar

from pydantic import ConfigDict

from pharaoh_agents.results import Estimate
from pharaoh_gym.checks import Schema


class Figures(Schema):
    """The base of a benchmark's stored results, in which every number is finite."""

    model_config = ConfigDict(allow_inf_nan=False)

    def __setstate__(self, state: dict[Any, Any]) -> None:
        fields = type(self).model_fields.items()  # The pickles of 0.1.0 lack the later ones.
        defaults = {name: each.get_default() for name, each in fields if not each.is_required()}
        super().__setstate__(state | {"__dict__": defaults | state["__dict__"]})


class Score(Figures):
    """A score, where 0.5 is even; or a rating; or a difference of two of either.

    Attributes:
        score: What was measured.
        low: The lower end of its 95% interval.
        high: The upper end.
    """

    score: float
    low: float
    high: float

    @classmethod
    def of(cls, estimate: Estimate) -> Self:
        """Convert the arena's form of the same figures.

        Args:
            estimate: A value with its interval.

        Returns:
            The score.
        """
        return cls(score=estimate.value, low=estimate.low, high=estimate.high)

    @property
    def estimate(self) -> Estimate:
        """The same figures in the arena's form."""
        return Estimate(self.score, self.low, self.high)


class Summary(Figures):
    """The scores of several matchups in two figures.

    Attributes:
        tables: How many matchups.
        worst: The lowest score. Its interval allows for the luck that a minimum picks out.
        mean: The mean score.
    """

    tables: int
    worst: Score
    mean: Score


class TableScore(Figures):
    """The score in one matchup.

    Attributes:
        track: The track's name.
        opponents: The agent in each opposing seat.
        seats: How many seats the measured agent has.
        held_out: Whether an opponent here is held out, and the agent is not known to have met it.
        score: a / (a + b), where one of the agent's seats wins the share a of the games and one
            opposing seat the share b. A game that nobody wins counts
            as the benchmark's `unwon` says.
        low: The lower end of its 95% interval.
        high: The upper end.
        not_played: Why the agent cannot play this matchup, which then has no score.
        own_copy: Whether the opponents are the agent itself, so that `worst` leaves this out.
    """

    track: str
    opponents: list[str]
    seats: int
    held_out: bool
    score: float | None = None
    low: float | None = None
    high: float | None = None
    not_played: str | None = None
    own_copy: bool = False

    @property
    def estimate(self) -> Estimate | None:
        """The score with its interval, if it was played."""
        if self.score is None or self.low is None or self.high is None:
            return None
        return Estimate(self.score, self.low, self.high)

    @property
    def setting(self) -> dict[str, Any]:
        """The fields that describe the matchup, and not its result."""
        return self.model_dump(include={"track", "opponents", "seats", "held_out"})

    @property
    def key(self) -> tuple[str, list[str], int]:
        """The track, the opponents and the seats, which say what matchup this is."""
        return self.track, self.opponents, self.seats


class Scores(Figures):
    """Every matchup's score, and their summaries.

    Attributes:
        benchmark: Its name and version, such as "cheops-v1".
        agent: What was measured.
        quick: Whether this comes from a quick run, which has fewer games.
        partial: Whether only some tracks or opponents were selected.
        rating: Against the ladder, over the tracks that were played. None if the benchmark has no
            ladder, or if opponents were selected.
        worst: The lowest score of all matchups. None if any was not played.
        mean: Their mean score. None if any was not played.
        played: Those two figures for the matchups that were played.
        held_out: Those for the played matchups with held-out opponents.
        tracks: Those for each track that was played.
        library_version: That of pharaoh-gym.
        tables: Each matchup's own score.
    """

    benchmark: str
    agent: str
    quick: bool
    partial: bool
    rating: Score | None = None
    worst: Score | None
    mean: Score | None
    played: Summary | None
    held_out: Summary | None
    tracks: dict[str, Summary]
    library_version: str
    tables: Sequence[TableScore]


def summaries(
    tables: Sequence[TableScore], measure: Callable[[list[int]], tuple[Estimate, Estimate]]
) -> dict[str, Any]:
    """The summarising fields of `Scores`. `measure` gives the worst and mean of some matchups."""

    def summary(is_wanted: Callable[[TableScore], bool]) -> Summary | None:
        chosen = [i for i, table in enumerate(tables) if table.estimate and is_wanted(table)]
        if not chosen:
            return None
        worst, mean = measure(chosen)
        return Summary(tables=len(chosen), worst=Score.of(worst), mean=Score.of(mean))

    def of_track(track: str) -> Summary | None:
        return summary(lambda table: table.track == track)

    played = summary(lambda _: True)
    overall = played if played and played.tables == len(tables) else None
    tracks = dict.fromkeys(table.track for table in tables if table.estimate)
    return {
        "worst": overall and overall.worst,
        "mean": overall and overall.mean,
        "played": played,
        "held_out": summary(lambda table: table.held_out),
        "tracks": {track: of_track(track) for track in tracks},
    }


TableT = TypeVar("TableT", bound=TableScore)


def without_own_copies(tables: Sequence[TableT]) -> Sequence[TableT]:
    """Those among which the worst is sought. Against itself, any agent scores about 0.5."""
    return [table for table in tables if not table.own_copy] or tables


def figures(estimate: Estimate) -> dict[str, Any]:
    """`estimate` as the fields of a `TableScore`."""
    return dict(Score.of(estimate))
