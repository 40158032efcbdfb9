"""One agent's result in a benchmark."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from pharaoh_agents.benchmark.output import VERSION, Output
from pharaoh_agents.benchmark.page import Page
from pharaoh_agents.benchmark.scores import Scores, TableScore
from pharaoh_agents.benchmark.statistics import Sample
from pharaoh_agents.results import Estimate, estimates
from pharaoh_agents.results.wording import duration_text
from pharaoh_gym import FormatError, checks
from pharaoh_gym.checks import Schema
from pharaoh_gym.files import PathLike, check_format, read_json

ALL_POSITIONS = "all positions"


class TableResult(TableScore):
    """A table's score, and the games behind it.

    Attributes:
        games: How many were played.
        win_rate: The share of them that the agent's seats won together.
        unfinished: Those that nobody won.
        forfeits: Those that the agent lost by an error or an illegal move.
        shares: The `win_rate` in each deal, by which two agents are paired.
    """

    games: int = 0
    win_rate: float | None = None
    unfinished: int = 0
    forfeits: int = 0
    shares: list[Annotated[float, Field(ge=0, le=1)]] = []  # noqa: RUF012 - Pydantic copies it.

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (0 < self.seats < 4 and 0 < len(self.opponents) < 4):
            raise ValueError("each side has from 1 to 3 seats")
        if bool(self.shares) != bool(self.estimate) or bool(self.shares) == bool(self.not_played):
            raise ValueError("a table has a score and shares, or else a reason in not_played")
        return self

    @property
    def sample(self) -> Sample:
        """The shares, as the statistics take them."""
        return Sample(np.array(self.shares), self.seats, len(self.opponents))


class Rate(Schema):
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

    def __str__(self) -> str:
        return f"{self.rate:.1%} ({100 * self.low:.1f} to {100 * self.high:.1f})"


class Exploit(Schema):
    """How a challenger fared, which was trained alone against copies of the agent.

    Attributes:
        steps: For how long it was trained.
        share: The games that it won in the first track. A better one might win more.
        even_share: What an equal player would win.
    """

    steps: int
    share: Rate
    even_share: float


class Scorecard(Scores, Output):
    """What `run` returns. It has the fields of `Scores` too.

    Attributes:
        agent_version: The agent's `version`, if it has one.
        seconds_per_decision: By the wall clock, over the moves that it chose.
        counters: How far the agent's own `counters` rose, such as a language model's tokens.
        blunders: In a game with labelled positions, the blunder rate in each group of them.
        exploit: The challenger's result, if one was trained.
        first_forfeit: The reason for the agent's first forfeit, if it had any.
        tables: Each table's score and games.
    """

    kind: ClassVar[str] = "scorecard"
    agent_version: int | str | None
    seconds_per_decision: float | None
    counters: dict[str, int]
    blunders: dict[str, Rate] | None
    exploit: Exploit | None
    first_forfeit: str | None
    tables: list[TableResult] = Field(min_length=1)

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
        try:
            check_format(data, f"pharaoh-gym {cls.kind}", VERSION)
            fields = {key: data[key] for key in data if key not in ("format", "version")}
            return checks.parse(cls, fields, "key", FormatError)
        except FormatError as failure:
            raise FormatError(f"{path}: {failure}") from None

    @property
    def games(self) -> int:
        """How many games were played at all tables."""
        return sum(table.games for table in self.tables)

    def pages(self) -> list[Page]:
        """What to show."""
        notes = []
        if forfeits := sum(table.forfeits for table in self.tables):
            notes.append(f"It forfeited {forfeits:,} games. The first: {self.first_forfeit}")
        if self.exploit:
            steps, share, even = self.exploit.steps, self.exploit.share, self.exploit.even_share
            notes.append(
                f"A challenger trained against it for {steps:,} steps wins {share}, where "
                f"{even:.0%} is even. That is a lower bound on how exploitable it is."
            )
        notes += [f"Blunders, {group}: {rate}" for group, rate in (self.blunders or {}).items()]
        if self.counters:
            notes.append(", ".join(f"{name}: {count:,}" for name, count in self.counters.items()))
        unfinished = sum(table.unfinished for table in self.tables)
        facts = [f"{self.games:,} games"]
        facts += [f"{unfinished:,} won by nobody, which count as lost"] * bool(unfinished)
        facts += [f"{duration_text(self.seconds_per_decision)} a decision"] * bool(self.games)
        facts += [f"agent version {self.agent_version}"] * (self.agent_version is not None)
        return [Page(self, [*notes, "; ".join(facts) + "."])]


def worst_and_mean(tables: Sequence[TableResult], chosen: list[int]) -> tuple[Estimate, Estimate]:
    samples = [tables[index].sample for index in chosen]
    return estimates.lowest([each.score for each in samples]), estimates.mean_of(
        [each.score() for each in samples]
    )
