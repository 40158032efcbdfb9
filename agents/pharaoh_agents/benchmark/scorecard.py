"""One agent's result in a benchmark."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from pharaoh_agents.arena import migrations
from pharaoh_agents.arena.scoring import Unwon
from pharaoh_agents.benchmark.output import VERSION, Output
from pharaoh_agents.benchmark.page import Page
from pharaoh_agents.benchmark.provenance import Provenance
from pharaoh_agents.benchmark.scores import Figures, Scores, TableScore, without_own_copies
from pharaoh_agents.benchmark.statistics import Sample
from pharaoh_agents.results import Estimate, estimates, mean_share
from pharaoh_agents.results.document import ResultTable
from pharaoh_agents.results.wording import duration_text, fallback_note, percent_text
from pharaoh_gym import FormatError, checks
from pharaoh_gym.errors import naming
from pharaoh_gym.files import PathLike, check_format, read_json

ALL_POSITIONS = "all positions"
_Share = Annotated[float, Field(ge=0, le=1)]


class TableResult(TableScore):
    """A matchup's score, and the games behind it.

    Attributes:
        games: How many were played.
        win_rate: The share of them that the agent's seats won together.
        unfinished: Those that nobody won.
        forfeits: Those that the agent lost by an error or an illegal move.
        shares: The share of the wins in each deal, by which two agents are paired.
    """

    games: int = 0
    win_rate: float | None = None
    unfinished: int = 0
    forfeits: int = 0
    shares: list[_Share] = []  # noqa: RUF012 - Pydantic copies it.

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (0 < self.seats < 4 and 0 < len(self.opponents) < 4):
            raise ValueError("each side has from 1 to 3 seats")
        if bool(self.shares) != bool(self.estimate) or bool(self.shares) == bool(self.not_played):
            raise ValueError("a matchup has a score and shares, or else a reason in not_played")
        return self

    @property
    def sample(self) -> Sample:
        """The shares, as the statistics take them."""
        return Sample(np.array(self.shares), self.seats, len(self.opponents))


class RungResult(Figures):
    """The games against one rung of the ladder, in one track.

    Attributes:
        rung: Its name.
        rating: Its fixed rating.
        track: The track's name.
        games: How many were played.
        forfeits: Those that the agent lost by an error or an illegal move.
        shares: The share of the games that the agent's seats won in each deal.
    """

    rung: str
    rating: float
    track: str
    games: int
    forfeits: int
    shares: list[_Share] = Field(min_length=1)


class Rate(Figures):
    """A share of some games or positions.

    Attributes:
        rate: What was measured.
        low: The lower end of its 95% interval.
        high: The upper end.
        count: Of how many.
    """

    rate: float
    low: float
    high: float
    count: int

    @classmethod
    def of(cls, estimate: Sequence[float], count: int) -> Self:
        """Convert the arena's form of the same figures.

        Args:
            estimate: A share, and the ends of its interval.
            count: Of how many.

        Returns:
            The rate.
        """
        rate, low, high = estimate
        return cls(rate=rate, low=low, high=high, count=count)

    def __str__(self) -> str:
        return percent_text(Estimate(self.rate, self.low, self.high))


class Exploit(Figures):
    """How challengers fared, each of which was trained alone against copies of the agent.

    Attributes:
        steps: For how long each was trained.
        share: The best one's share of the games, with those that nobody won. Its interval allows
            for the luck that a maximum picks out. A better challenger might win more.
        even_share: What an equal player would win.
        challengers: Each one's own share, by training seed. Empty in the scorecards of 0.1.0.
        unfinished: The best one's games that nobody won.
        forfeits: Those that the agent lost by an error or an illegal move.
    """

    steps: int
    share: Rate
    even_share: float
    challengers: list[Rate] = []  # noqa: RUF012
    unfinished: int = 0
    forfeits: int = 0

    def __str__(self) -> str:
        several = len(self.challengers) > 1
        who = f"The best of {len(self.challengers)} challengers" if several else "A challenger"
        sentences = [
            f"{who} trained against it for {self.steps:,} steps wins {self.share}, where "
            f"{self.even_share:.0%} is even. That is a lower bound on how exploitable it is."
        ]
        sentences += [f"Each: {', '.join(map(str, self.challengers))}."] * several
        if self.unfinished or self.forfeits:
            sentences.append(
                f"The share includes {self.unfinished:,} games that nobody won, and "
                f"{self.forfeits:,} that the agent forfeited."
            )
        return " ".join(sentences)


class Scorecard(Scores, Output):
    """What `run` returns. It has the fields of `Scores` too.

    Attributes:
        agent_version: The agent's `version`, if it has one.
        seconds_per_decision: By the wall clock, over the moves that it chose.
        counters: How far the agent's own `counters` rose, such as a language model's tokens.
        blunders: In a game with labelled positions, the blunder rate in each group of them.
        exploit: The challengers' results, if any were trained.
        first_forfeit: The reason for the agent's first forfeit, if it had any.
        tables: Each matchup's score and games.
        rungs: The games behind the rating.
        provenance: What the agent's weights tell, if it has any.
        decisions: The moves that it chose. None in the scorecards of 0.1.0.
        fallbacks: How many of those were random moves in place of its own.
        unwon: How the games that nobody won count: as "lost", or "split" among the seats.
        options: The game's options in each track that was played.
    """

    kind: ClassVar[str] = "scorecard"
    agent_version: int | str | None
    seconds_per_decision: float | None
    counters: dict[str, int]
    blunders: dict[str, Rate] | None
    exploit: Exploit | None
    first_forfeit: str | None
    tables: list[TableResult] = Field(min_length=1)
    rungs: list[RungResult] = []  # noqa: RUF012
    provenance: Provenance | None = None
    decisions: int | None = None
    fallbacks: int = 0
    unwon: Unwon = "lost"
    options: dict[str, dict[str, Any]] = {}  # noqa: RUF012

    @model_validator(mode="after")
    def _check(self) -> Self:
        parts = [each for each in (self.played, self.held_out, *self.tracks.values()) if each]
        joined = [self.worst, self.mean, *(x for each in parts for x in (each.worst, each.mean))]
        scores = [each.estimate for each in [*joined, *self.tables] if each and each.estimate]
        if not all(0 <= score.value <= 1 for score in scores):
            raise ValueError("A score is not between 0 and 1.")
        if self.rating and not self.rating.low <= self.rating.score <= self.rating.high:
            raise ValueError("The rating is outside its interval.")
        return self

    @classmethod
    def from_fields(cls, data: dict[str, Any]) -> Self:
        """Check plain data, and make a scorecard of it.

        Args:
            data: As from `to_dict`.

        Returns:
            The scorecard.

        Raises:
            FormatError: A key or a value is wrong.
        """
        fields = {key: data[key] for key in data if key not in ("format", "version")}
        card = checks.parse(cls, fields, "key", FormatError)
        if "fallbacks" in fields:
            return card
        fallbacks = migrations.fallbacks(card.counters, card.forfeits)
        return card.model_copy(update={"fallbacks": fallbacks})

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a scorecard.

        Args:
            path: A file that `save` or `--json` wrote.

        Returns:
            The scorecard.

        Raises:
            FormatError: The file is missing or damaged, or holds something else.
        """
        data = read_json(path)
        with naming(path):
            check_format(data, f"pharaoh-gym {cls.kind}", VERSION)
            return cls.from_fields(data)

    @property
    def _played(self) -> list[TableResult | RungResult]:
        return [*self.tables, *self.rungs]

    @property
    def games(self) -> int:
        """How many games were played in the matchups and for the rating."""
        return sum(each.games for each in self._played)

    @property
    def forfeits(self) -> int:
        """How many of those the agent lost by an error or an illegal move."""
        return sum(each.forfeits for each in self._played)

    @property
    def rung_ratings(self) -> dict[str, float]:
        """The fixed rating of each rung that was played."""
        return {each.rung: each.rating for each in self.rungs}

    @property
    def warnings(self) -> list[str]:
        """What must be known wherever its scores are shown."""
        return [fallback_note(self.agent, self.fallbacks, self.decisions)] * bool(self.fallbacks)

    def pages(self) -> list[Page]:
        """What to show."""
        notes = [str(each) for each in (self.provenance, self.exploit) if each]
        if self.forfeits:
            notes.insert(
                0, f"It forfeited {self.forfeits:,} games. The first: {self.first_forfeit}"
            )
        notes += [f"Blunders, {group}: {rate}" for group, rate in (self.blunders or {}).items()]
        if self.counters:
            notes.append(", ".join(f"{name}: {count:,}" for name, count in self.counters.items()))
        unfinished = sum(table.unfinished for table in self.tables)
        facts = [f"{self.games:,} games"]
        facts += [f"{unfinished:,} won by nobody, which count as {self.unwon}"] * bool(unfinished)
        facts += [f"{duration_text(self.seconds_per_decision)} a decision"] * bool(self.games)
        facts += [f"agent version {self.agent_version}"] * (self.agent_version is not None)
        notes.append("; ".join(facts) + ".")
        return [Page(self, notes, self.warnings, self.fallbacks, ladder=self._ladder())]

    def _ladder(self) -> ResultTable | None:
        def row(rung: str, rating: float) -> dict[str, str]:
            shares = [share for each in self.rungs if each.rung == rung for share in each.shares]
            won = percent_text(mean_share(shares))
            return {"Rung": rung, "Its rating": f"{rating:.0f}", "Wins against it": won}

        rows = [row(*each) for each in self.rung_ratings.items()]
        return ResultTable.of_rows(rows) if rows else None


def worst_and_mean(tables: Sequence[TableResult], chosen: list[int]) -> tuple[Estimate, Estimate]:
    own = [tables[index] for index in chosen]
    worst = estimates.lowest([each.sample.score for each in without_own_copies(own)])
    return worst, estimates.mean_of([each.sample.score() for each in own])
