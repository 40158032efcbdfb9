"""Running a match or a tournament from start to report."""

import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeAlias, TypedDict, Unpack

from pydantic import Field
from rich import progress
from rich.console import Console

from pharaoh_agents.arena import schedule, workers
from pharaoh_agents.arena.entrants import name_of
from pharaoh_agents.arena.ground_truth import blunder_rate, is_solved
from pharaoh_agents.arena.journal import Journal
from pharaoh_agents.arena.outcome import Outcome
from pharaoh_agents.arena.referee import Referee, Terms
from pharaoh_agents.arena.report import Estimate, Forfeit, Report, Standing
from pharaoh_agents.arena.schedule import Fixture
from pharaoh_agents.arena.scoring import Scoresheet
from pharaoh_gym import ArgumentError, Game, Record, checks
from pharaoh_gym.errors import require_extra
from pharaoh_gym.files import PathLike

OPENING_MOVES = 6
"""Random moves at the start of a game without chance, whose games would otherwise all be alike."""
MOST_GAMES = 10_000_000

Entrants: TypeAlias = Sequence[Any] | Mapping[str, Any]


class Options(TypedDict, total=False):
    games: int
    seed: int
    opening_moves: int | None
    folder: PathLike | None
    records: bool
    workers: int | None
    ray: bool | str
    blunders: bool
    progress: bool


class _Settings(checks.Schema):
    games: int = Field(default=2000, ge=1, le=MOST_GAMES)
    seed: int = Field(default=0, ge=0)
    opening_moves: int | None = Field(default=None, ge=0, lt=2**63)
    folder: Annotated[Path | None, Field(strict=False)] = None
    records: bool = False
    workers: int | None = Field(default=None, ge=1)
    ray: bool | str = False
    blunders: bool = True
    progress: bool = True


def match(game: Game, entrants: Entrants, **options: Unpack[Options]) -> Report:
    """Play one entrant in each seat, with the seats rotated over the same deals.

    An entrant is anything that `pharaoh_agents.load` takes. A dict gives each a name. The options:

    - `games`: 2000 by default, and rounded up to whole deals.
    - `seed`: fixes every game, whatever the workers. 0 by default.
    - `opening_moves`: random moves that start each deal. By default 6, or 0 in a game with chance.
    - `folder`: where to keep the finished games and the report. The same call resumes from it.
    - `records`: also save every game's record there.
    - `workers`: how many processes play. All cores by default; 1 plays in this process.
    - `ray`: `True` or a cluster's address, to play on Ray.
    - `blunders`: `False` skips the blunder rates of a solved game.
    - `progress`: `False` hides the progress bar.
    """
    contest = _Contest(game, entrants, options)
    if len(entrants) != game.num_players:
        raise ArgumentError(
            f"A match needs an entrant for each of the {game.num_players} seats, "
            f"not {len(entrants)}. Set the game's `players` option, or play a tournament."
        )
    return contest.run("match", schedule.match_fixtures(game.num_players, contest.settings.games))


def tournament(game: Game, entrants: Entrants, **options: Unpack[Options]) -> Report:
    """Play every pair of entrants, in alternate seats, and rate them.

    The options are those of `match`, and `games` is the count for each pair.
    """
    contest = _Contest(game, entrants, options)
    if len(entrants) < 2:
        raise ArgumentError(f"A tournament needs two entrants or more, not {len(entrants)}.")
    fixtures = schedule.tournament_fixtures(len(entrants), game.num_players, contest.settings.games)
    return contest.run("tournament", fixtures)


class _Contest:
    def __init__(self, game: Game, entrants: Entrants, options: Options) -> None:
        if not isinstance(game, Game):
            raise ArgumentError(f"The arena needs a game from pharaoh_gym.load, not {game!r:.80}.")
        if isinstance(entrants, str) or not isinstance(entrants, Sequence | Mapping):
            raise ArgumentError(f"The entrants are a list or a dict, not {entrants!r:.80}.")
        self.settings = settings = checks.parse(_Settings, options, "arena option")
        if settings.records and settings.folder is None:
            raise ArgumentError("Records need a folder to go in.")
        if settings.folder and settings.folder.is_file():
            raise ArgumentError(f"{settings.folder} is a file, and the arena needs a folder.")
        if settings.ray:
            require_extra("ray", "ray")
        if isinstance(entrants, Mapping):
            names, specs = list(map(str, entrants)), list(entrants.values())
        else:
            names, specs = list(map(name_of, entrants)), list(entrants)
        opening = settings.opening_moves
        if opening is None:
            has_chance = any(map(game.definition.outcome_texts, range(game.num_actions)))
            opening = 0 if has_chance else OPENING_MOVES
        self.terms = Terms(game, names, specs, settings.seed, opening, settings.records)

    def run(self, kind: str, fixtures: list[Fixture]) -> Report:
        folder, referee = self.settings.folder, Referee(self.terms)
        journal = Journal(folder / "games.jsonl", _identity(kind, referee)) if folder else None
        outcomes = self._play(referee, fixtures, journal)
        sheet = Scoresheet(fixtures, outcomes)
        ratings = sheet.ratings() if kind == "tournament" else None
        blunder_rates = self._blunder_rates(referee)
        players = [
            Standing(
                name=entrant.name,
                version=entrant.version,
                rating=ratings[index] if ratings else None,
                blunder_rate=blunder_rates[index],
                **sheet.figures(index),
            )
            for index, entrant in enumerate(referee.entrants)
        ]
        forfeits = [
            Forfeit(
                number=fixture.number,
                player=fixture.seating[outcome.fault.seat],
                reason=outcome.fault.reason,
                record=self._record(fixture, outcome),
                path=_record_path(folder, fixture) if folder else None,
            )
            for fixture, outcome in zip(fixtures, outcomes, strict=True)
            if outcome.fault
        ]
        game, _, _, seed, opening, _ = self.terms
        report = Report(game, seed, opening, players=players, forfeits=forfeits, **sheet.totals())
        if folder:
            for name in ("report.json", "report.csv", "head-to-head.svg"):
                report.save(folder / name)
        return report

    def _play(
        self, referee: Referee, fixtures: list[Fixture], journal: Journal | None
    ) -> list[Outcome]:
        settings, outcomes = self.settings, journal.outcomes if journal else {}
        batched = {index for index, entrant in enumerate(referee.entrants) if entrant.is_batched}
        # A chunk that is partly done is played whole, so that its games go as they would have.
        chunks = [
            chunk
            for chunk in schedule.split_into_chunks(fixtures, batched)
            if any(fixture.number not in outcomes for fixture in chunk)
        ]
        if settings.ray:
            address = settings.ray if isinstance(settings.ray, str) else None
            results = workers.play_on_ray(referee, chunks, address)
        else:
            results = workers.play_locally(referee, chunks, settings.workers)
        with contextlib.closing(results), _progress_bar(settings.progress) as bar:
            done = sum(fixture.number in outcomes for fixture in fixtures)
            task = bar.add_task("Games", total=len(fixtures), completed=done)
            for finished in results:
                fresh = [outcome for outcome in finished if outcome.number not in outcomes]
                for outcome in fresh:
                    outcomes[outcome.number] = self._keep(fixtures[outcome.number], outcome)
                if journal:
                    journal.add(fresh)
                bar.advance(task, len(fresh))
        return [outcomes[fixture.number] for fixture in fixtures]

    def _blunder_rates(self, referee: Referee) -> list[Estimate | None]:
        if not (self.settings.blunders and is_solved(self.terms.game)):
            return [None] * len(referee.entrants)
        with _progress_bar(self.settings.progress) as bar:
            entrants = bar.track(referee.entrants, description="Blunder rates")
            return [blunder_rate(entrant, self.terms.game) for entrant in entrants]

    def _keep(self, fixture: Fixture, outcome: Outcome) -> Outcome:
        """Save the game's record if it is wanted. Returns what stays in memory."""
        if outcome.moves is None or self.settings.folder is None:
            return outcome
        self._record(fixture, outcome).save(_record_path(self.settings.folder, fixture))
        return outcome if outcome.fault else outcome.model_copy(update={"moves": None})

    def _record(self, fixture: Fixture, outcome: Outcome) -> Record:
        notes: dict[str, Any] = {"players": [self.terms.names[who] for who in fixture.seating]}
        if self.terms.opening_moves:
            notes["opening_moves"] = self.terms.opening_moves
        if outcome.fault:
            notes["forfeit"] = outcome.fault.model_dump()
        return Record(self.terms.game, tuple(outcome.moves or ()), notes=notes)


def _identity(kind: str, referee: Referee) -> dict[str, Any]:
    """All that must be the same for a contest to resume. The count of games may differ."""
    terms, entrants = referee.terms, enumerate(referee.entrants, 1)
    return {
        "kind": kind,
        "game": f"{terms.game.name}-v{terms.game.version}",
        "options": dict(terms.game.options),
        "entrants": terms.names,
        "agents": {str(number): entrant.fingerprint() for number, entrant in entrants},
        "seed": terms.seed,
        "opening_moves": terms.opening_moves,
        "records": terms.records,
    }


def _record_path(folder: Path, fixture: Fixture) -> Path:
    return folder / "records" / f"game-{fixture.number:06}.json"


def _progress_bar(is_wanted: bool) -> progress.Progress:
    console = Console(stderr=True)
    return progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        refresh_per_second=4,
        disable=not is_wanted,
    )
