"""Running a benchmark for one agent or several."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Unpack

from pydantic import BeforeValidator, Field

from pharaoh_agents.arena.contests import Entrants, names_and_specs
from pharaoh_agents.arena.running import Run, RunOptions, RunSettings
from pharaoh_agents.benchmark import stored
from pharaoh_agents.benchmark.assessment import Assessment
from pharaoh_agents.benchmark.comparisons import Aggregate, Comparison, aggregate_of, comparison_of
from pharaoh_agents.benchmark.definition import Benchmark, find
from pharaoh_agents.benchmark.exploiting import Challengers, Trainer
from pharaoh_agents.benchmark.scorecard import Scorecard
from pharaoh_agents.benchmark.scores import Score
from pharaoh_gym import ArgumentError, checks

_Names = Annotated[Sequence[str], BeforeValidator(lambda x: [x] if isinstance(x, str) else x)]


class Options(RunOptions, total=False):
    quick: bool
    tracks: Sequence[str]
    opponents: Sequence[str]
    exploit: Trainer | None
    exploit_steps: int
    exploit_seeds: int


class _Settings(RunSettings):
    quick: bool = False
    tracks: _Names = ()
    opponents: _Names = ()
    exploit: Trainer | None = None
    exploit_steps: int = Field(default=2_000_000, ge=1, le=10**12)
    exploit_seeds: int = Field(default=2, ge=1, le=100)

    def challengers(self) -> Challengers | None:
        how = self.exploit_seeds, self.exploit_steps, self.workers or 1
        return Challengers(self.exploit, *how) if self.exploit else None


def run(
    benchmark: str | Benchmark, agent: Any, name: str | None = None, **options: Unpack[Options]
) -> Scorecard:
    """Measure an agent in every matchup of a benchmark, and rate it if that has a ladder.

    Args:
        benchmark: Such as "cheops-v1", or "cheops" for the game's newest.
        agent: Anything that `pharaoh_agents.load` takes. A name, a class or a file can be made for
            each track's game; an agent that is already made may fit only one.
        name: What the scorecard calls it.
        **options: The keywords below.

    Keyword Args:
        quick (bool): Play only each matchup's first few deals. The scorecard says so.
        tracks (list[str]): Play only these tracks. The scorecard says so.
        opponents (list[str]): Play only against these. The scorecard says so.
        exploit (Callable): `pharaoh_training.train_challenger`, to train challengers against the
            agent and report their shares.
        exploit_steps (int): For how long each trains. 2,000,000 by default.
        exploit_seeds (int): How many are trained, each with a seed of its own. 2 by default.
        folder (PathLike): Where to keep the games and the result. The same call resumes from it.
        records (bool): Also save every game's record there.
        workers (int): How many processes play. All cores by default; 1 plays in this process.
        ray (bool | str): True or a cluster's address, to play on Ray.
        blunders (bool): False skips the blunder rates of a game with labelled positions.
        progress (bool): False hides the progress bar.

    Returns:
        The scorecard. A track that the agent cannot play is marked there, with the reason.

    Raises:
        ArgumentError: A name or an option is wrong, the agent can play nothing, or the folder
            holds other games or is in use. No game has been played then.
        FormatError: A model file, or a journal in the folder, is damaged.
        AgentUnavailableError: The agent raised it. The finished games stay in the folder.
    """
    settings = checks.parse(_Settings, options, "benchmark option")
    return _scorecards(benchmark, [agent] if name is None else {name: agent}, settings)[0]


def rate(
    benchmark: str | Benchmark,
    agent: Any,
    *,
    tracks: Sequence[str] = (),
    quick: bool = False,
    workers: int | None = None,
) -> Score:
    """Measure only an agent's rating, which is quick enough to follow a training run.

    Args:
        benchmark: As in `run`. It must have a ladder.
        agent: As in `run`.
        tracks: Rate it only in these tracks.
        quick: Play fewer deals.
        workers: How many processes play. All cores by default; 1 plays in this process.

    Returns:
        The rating that `run` would give, with its interval.

    Raises:
        ArgumentError: A name is wrong, the benchmark has no ladder, or the agent can play nothing.
    """
    given = {"tracks": tracks, "quick": quick, "workers": workers, "progress": False}
    settings = checks.parse(_Settings, given, "benchmark option")
    frozen = _found(benchmark)
    if frozen.ladder is None:
        raise ArgumentError(f"{frozen.name} has no ladder, so it gives no rating.")
    (name,), (spec,) = names_and_specs([agent])
    tables = frozen.tables(settings.tracks)
    assessment = Assessment(frozen, tables, name, spec, quick=settings.quick)
    with Run(settings) as playing:
        playing.play(assessment.placement_contests())
        playing.play(assessment.rating_contests())
    return assessment.rating()


def compare(benchmark: str | Benchmark, agents: Entrants, **options: Unpack[Options]) -> Comparison:
    """Measure several agents, and the first one's difference to each other on the same deals.

    Args:
        benchmark: As in `run`.
        agents: Two or more, in a list or a dict that names them. A `Scorecard`, or the path of
            its `.json` file, stands for an agent that has been measured.
        **options: Those of `run`.

    Returns:
        The differences and the scorecards.

    Raises:
        PharaohError: As in `run`; or a given scorecard has other games than the rest, or
            lacks what an option asks for.
    """
    settings = checks.parse(_Settings, options, "benchmark option")
    comparison = comparison_of(_scorecards(benchmark, agents, settings, least=2))
    if settings.folder:
        stored.keep(comparison, comparison.scorecards, settings.folder)
    return comparison


def aggregate(
    benchmark: str | Benchmark, agents: Entrants, **options: Unpack[Options]
) -> Aggregate:
    """Measure a method by the agents that several training seeds gave.

    Args:
        benchmark: As in `run`.
        agents: One for each seed, in the forms that `compare` takes.
        **options: Those of `run`.

    Returns:
        Each figure's mean, with an interval over the seeds, and the scorecards.

    Raises:
        PharaohError: As in `compare`.
    """
    settings = checks.parse(_Settings, options, "benchmark option")
    result = aggregate_of(_scorecards(benchmark, agents, settings, least=2))
    if settings.folder:
        stored.keep(result, result.scorecards, settings.folder)
    return result


def _found(benchmark: str | Benchmark) -> Benchmark:
    return benchmark if isinstance(benchmark, Benchmark) else find(benchmark)


def _scorecards(
    name: str | Benchmark, agents: Entrants, settings: _Settings, least: int = 1
) -> list[Scorecard]:
    benchmark = _found(name)
    tables = benchmark.tables(settings.tracks, settings.opponents)
    names, specs = names_and_specs(agents)
    if len(specs) < least:
        raise ArgumentError(f"This needs two agents or more, not {len(specs)}.")
    cards = {index: card for index, spec in enumerate(specs) if (card := stored.scorecard_in(spec))}
    _check_stored(list(cards.values()), len(specs) > len(cards), benchmark, settings)
    assessments = {
        index: Assessment(
            benchmark,
            tables,
            names[index],
            spec,
            quick=settings.quick,
            folder=_folder_of(index, len(specs), settings.folder),
            records=settings.records,
        )
        for index, spec in enumerate(specs)
        if index not in cards
    }
    for index, each in assessments.items():
        if settings.exploit:
            each.check_default()
        if each.folder:
            stored.check_owner(each.folder, benchmark, names[index])

    with Run(settings) as playing:
        playing.play([c for each in assessments.values() for c in each.first_contests()])
        if contests := [c for each in assessments.values() for c in each.rating_contests()]:
            playing.play(contests)
        for index, each in assessments.items():
            blunders = None if settings.blunders is False else each.blunders()
            challengers = settings.challengers()
            exploit = each.exploit(challengers, playing) if challengers else None
            cards[index] = each.scorecard(blunders, exploit)
            if each.folder:
                stored.keep(cards[index], [cards[index]], each.folder)
    return [cards[index] for index in range(len(specs))]


def _check_stored(
    cards: list[Scorecard], is_any_played: bool, benchmark: Benchmark, settings: _Settings
) -> None:
    """An option says what every scorecard is to have, also one that is not played again."""
    if not cards:
        return
    is_selected = is_any_played or settings.tracks or settings.opponents
    tables = benchmark.tables(settings.tracks, settings.opponents) if is_selected else None
    quick = settings.quick or (cards[0].quick and not is_any_played)
    stored.check_alike(cards, benchmark, tables, quick)
    for card in cards:
        if settings.exploit and not (card.exploit and card.exploit.steps == settings.exploit_steps):
            lack = f"no challenger of {settings.exploit_steps:,} steps"
        elif settings.blunders and benchmark.positions and not card.blunders:
            lack = "no blunder rates"
        elif settings.records and not is_any_played:
            lack = "no records"
        else:
            continue
        raise ArgumentError(f"The scorecard of {card.agent} has {lack}. Name the agent itself.")


def _folder_of(index: int, agents: int, folder: Path | None) -> Path | None:
    return folder / f"agent-{index + 1}" if folder and agents > 1 else folder
