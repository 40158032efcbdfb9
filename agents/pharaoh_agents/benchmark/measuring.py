"""Running a benchmark for one agent or several."""

import contextlib
import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Unpack

from pydantic import BeforeValidator, Field

from pharaoh_agents.arena import running
from pharaoh_agents.arena.contests import Entrants, names_and_specs
from pharaoh_agents.arena.running import RunOptions, RunSettings
from pharaoh_agents.benchmark.comparisons import Aggregate, Comparison, aggregate_of, comparison_of
from pharaoh_agents.benchmark.definition import Benchmark, Table, find
from pharaoh_agents.benchmark.scorecard import Exploit, Scorecard
from pharaoh_agents.benchmark.trial import Trainer, Trial, setting_of
from pharaoh_gym import ArgumentError, checks

_Names = Annotated[Sequence[str], BeforeValidator(lambda x: [x] if isinstance(x, str) else x)]


class Options(RunOptions, total=False):
    quick: bool
    tracks: Sequence[str]
    opponents: Sequence[str]
    exploit: Trainer | None
    exploit_steps: int


class _Settings(RunSettings):
    quick: bool = False
    tracks: _Names = ()
    opponents: _Names = ()
    exploit: Trainer | None = None
    exploit_steps: int = Field(default=2_000_000, ge=1, le=10**12)


def run(
    benchmark: str | Benchmark, agent: Any, name: str | None = None, **options: Unpack[Options]
) -> Scorecard:
    """Measure an agent at every table of a benchmark.

    Args:
        benchmark: Such as "cheops-v1", or "cheops" for the game's newest.
        agent: Anything that `pharaoh_agents.load` takes. A name, a class or a file can be made for
            each track's game; an agent that is already made may fit only one.
        name: What the scorecard calls it.
        **options: The keywords below.

    Keyword Args:
        quick (bool): Play only each table's first few deals. The scorecard says so.
        tracks (list[str]): Play only these tracks. The scorecard says so.
        opponents (list[str]): Play only against these. The scorecard says so.
        exploit (Callable): `pharaoh_training.train_challenger`, to train a challenger against the
            agent and report its share.
        exploit_steps (int): For how long. 2,000,000 by default.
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
        PharaohError: As in `run`; or a given scorecard has other tables than the rest.
    """
    settings = checks.parse(_Settings, options, "benchmark option")
    comparison = comparison_of(_scorecards(benchmark, agents, settings, least=2))
    if settings.folder:
        comparison.save_in(settings.folder)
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
        result.save_in(settings.folder)
    return result


def _scorecards(
    name: str | Benchmark, agents: Entrants, settings: _Settings, least: int = 1
) -> list[Scorecard]:
    benchmark = name if isinstance(name, Benchmark) else find(name)
    tables = benchmark.tables(settings.tracks, settings.opponents)
    names, specs = names_and_specs(agents)
    if len(specs) < least:
        raise ArgumentError(f"This needs two agents or more, not {len(specs)}.")
    cards = {index: card for index, spec in enumerate(specs) if (card := _stored(spec))}
    trials = {
        index: Trial(benchmark, tables, settings.quick, names[index], spec)
        for index, spec in enumerate(specs)
        if index not in cards
    }
    _check_alike(list(cards.values()), benchmark, tables if trials else None, settings.quick)
    for trial in trials.values() if settings.exploit else ():
        trial.check_default()

    folders = {index: _folder_of(index, len(specs), settings.folder) for index in trials}
    contests = [c for i in trials for c in trials[i].contests(folders[i], settings.records)]
    with running.Run(settings) as session:
        session.play(contests)
        for index, trial in trials.items():
            blunders = None if settings.blunders is False else trial.blunders()
            cards[index] = trial.scorecard(blunders, _exploit(trial, folders[index], settings))
            if folder := folders[index]:
                cards[index].save_in(folder)
    return [cards[index] for index in range(len(specs))]


def _stored(spec: Any) -> Scorecard | None:
    text = str(spec) if isinstance(spec, str | os.PathLike) else ""
    if text.lower().endswith(".json") and not re.search(r":.*=", text):  # Not a parameter's file.
        return Scorecard.load(text)
    return spec if isinstance(spec, Scorecard) else None


def _check_alike(
    cards: list[Scorecard], benchmark: Benchmark, tables: list[Table] | None, quick: bool
) -> None:
    """Stored scorecards must have the same games as `tables`, or as one another."""
    if not cards:
        return
    quick = quick if tables else cards[0].quick
    wanted = list(map(setting_of, tables)) if tables else [t.setting for t in cards[0].tables]
    games = benchmark.quick_games if quick else benchmark.games
    deals = [(setting_of(table), table.fixtures(games).deals) for table in benchmark.tables()]
    for card in cards:
        if card.benchmark != benchmark.name:
            fault = f"is of {card.benchmark}, not of {benchmark.name}"
        elif card.quick != quick:
            fault = "is a quick one, unlike the rest" if card.quick else "is not a quick one"
        elif [table.setting for table in card.tables] != wanted:
            fault = "has other tracks or opponents than the rest"
        elif any((t.setting, len(t.shares)) not in deals for t in card.tables if t.shares):
            fault = f"has other games than {benchmark.name}"
        else:
            continue
        raise ArgumentError(f"The scorecard of {card.agent} {fault}.")


def _folder_of(index: int, agents: int, folder: Path | None) -> Path | None:
    return folder / f"agent-{index + 1}" if folder and agents > 1 else folder


def _exploit(trial: Trial, folder: Path | None, settings: _Settings) -> Exploit | None:
    if settings.exploit is None:
        return None
    steps = settings.exploit_steps
    with contextlib.nullcontext(folder) if folder else tempfile.TemporaryDirectory() as place:
        return trial.exploit(settings.exploit, steps, Path(place, f"challenger-{steps}"), settings)
