"""Playing contests' games on workers, with their journals, records and progress."""

import contextlib
import functools
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Self, TypedDict

from pydantic import AfterValidator, Field, model_validator
from rich import progress
from rich.console import Console

from pharaoh_agents.arena.identity import RunIdentity
from pharaoh_agents.arena.journal import Journal
from pharaoh_agents.arena.outcome import Outcome
from pharaoh_agents.arena.referee import Referee, Referees
from pharaoh_agents.arena.report import Forfeit
from pharaoh_agents.arena.schedule import Chunk, Schedule
from pharaoh_agents.arena.scoring import Scoresheet
from pharaoh_agents.arena.setup import ContestSetup
from pharaoh_agents.arena.workers import MOST_WORKERS, spread
from pharaoh_gym import Record, checks
from pharaoh_gym.errors import require_extra
from pharaoh_gym.files import PathLike, lock_folder

_SECONDS_BETWEEN_LOG_LINES = 30
_MOST_TASKS_COUNTED = 100_000  # Enough to choose the workers by.


class RunOptions(TypedDict, total=False):
    folder: PathLike | None
    records: bool
    workers: int | None
    ray: bool | str
    blunders: bool | None
    progress: bool


def _as_folder(path: Path) -> Path:
    if path.expanduser().is_file():
        raise ValueError("it is a file, and a folder is needed")
    return path.expanduser()


class RunSettings(checks.Schema):
    folder: Annotated[Path, Field(strict=False), AfterValidator(_as_folder)] | None = None
    records: bool = False
    workers: int | None = Field(default=None, ge=1, le=MOST_WORKERS)
    ray: bool | str = False
    blunders: bool | None = None
    progress: bool = True

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.records and self.folder is None:
            raise ValueError("Records need a folder to go in.")
        if self.ray:
            require_extra("ray", "ray")
        return self


class Contest:
    """One set of entrants and fixtures, and what has come of their games so far."""

    def __init__(
        self, kind: str, setup: ContestSetup, fixtures: Schedule, folder: Path | None
    ) -> None:
        self.kind, self.setup, self.fixtures, self.folder = kind, setup, fixtures, folder
        self.sheet = Scoresheet(fixtures)
        self.journal = Journal(folder / "games.jsonl") if folder else None
        self._lockstep: dict[int, tuple[int, int]] = {}  # By game: its chunk's start and size.

    def resume(self, referee: Referee, identity: RunIdentity) -> None:
        """Take from the journal the games that would go the same way if they were played now.

        A batched agent's game depends on those beside it. So the last, short chunk of a shorter
        run is of no use to a longer one.
        """
        if not self.journal:
            return
        batched = {index for index, each in enumerate(referee.entrants) if each.is_batched}
        for chunk in referee.chunks(self.fixtures) if batched else ():
            if not batched.isdisjoint(chunk[0].seating):
                self._lockstep |= dict.fromkeys(
                    (f.number for f in chunk), (chunk[0].number, len(chunk))
                )
        check = functools.partial(
            identity.check, folder=self.journal.path.parent, referee=referee, kind=self.kind
        )
        unmarked = defaultdict[int, dict[int, Outcome]](dict)  # Of 0.1.0: only whole chunks count.
        for outcome in self.journal.read(check):
            first, size = self._lockstep.get(outcome.number, (0, None))
            if outcome.lockstep == size:
                self._add([outcome])
            elif outcome.lockstep is None:
                unmarked[first][outcome.number] = outcome
                if len(unmarked[first]) == size:
                    self._add(unmarked.pop(first).values())

    def _add(self, outcomes: Iterable[Outcome]) -> list[Outcome]:
        """Returns those that are new."""
        wanted = (each for each in outcomes if each.number < len(self.fixtures))
        fresh = [each for each in wanted if not self.sheet.is_done[each.number]]
        for outcome in fresh:
            self.sheet.add(outcome.number, outcome)
        return fresh

    def chunks_left(self, referee: Referee) -> Iterator[Chunk]:
        """A chunk that is partly done is played whole, so that its games go as they would have."""
        for chunk in referee.chunks(self.fixtures):
            if not all(self.sheet.is_done[fixture.number] for fixture in chunk):
                yield chunk

    def keep(self, outcomes: list[Outcome]) -> int:
        """Note the outcomes of one chunk. Returns how many of them are new."""
        if outcomes[0].number in self._lockstep:
            outcomes = [each.model_copy(update={"lockstep": len(outcomes)}) for each in outcomes]
        fresh = self._add(outcomes)
        for outcome in fresh:
            if outcome.moves is not None and (path := self._record_path(outcome)):
                self._record(outcome).save(path)
        if self.journal:
            self.journal.add(fresh)
        return len(fresh)

    def forfeits(self) -> list[Forfeit]:
        return [
            Forfeit(
                number=number,
                player=self.fixtures[number].seating[outcome.fault.seat],
                reason=outcome.fault.reason,
                record=self._record(outcome),
                path=self._record_path(outcome),
            )
            for number, outcome in sorted(self.sheet.forfeited.items())
            if outcome.fault
        ]

    def _record(self, outcome: Outcome) -> Record:
        setup, fixture = self.setup, self.fixtures[outcome.number]
        notes = setup.notes(fixture, outcome.fault, outcome.fallback_moves)
        start = setup.start(fixture.deal).record().start
        return Record(setup.game, tuple(outcome.moves or ()), start, notes)

    def _record_path(self, outcome: Outcome) -> Path | None:
        return self.folder / "records" / f"game-{outcome.number:06}.json" if self.folder else None


class Run:
    """Plays contests, and holds their folder until its `with` block ends."""

    def __init__(self, settings: RunSettings) -> None:
        self._settings, self._identity = settings, RunIdentity(settings.folder)
        self._stack = contextlib.ExitStack()
        self._is_locked = False

    def play(self, contests: Sequence[Contest]) -> list[Referee]:
        """Play all the games that are left. Nothing is written until all is known to fit."""
        referees = Referees([contest.setup for contest in contests])
        loaded = [referees[index] for index in range(len(contests))]
        if self._settings.folder and not self._is_locked:
            self._stack.enter_context(lock_folder(self._settings.folder))
            self._stack.enter_context(self._identity)
            self._is_locked = True
        for contest, referee in zip(contests, loaded, strict=True):
            contest.resume(referee, self._identity)
        for contest, referee in zip(contests, loaded, strict=True):
            if contest.journal:
                contest.journal.start(self._identity.describe(referee, kind=contest.kind))
        _play(contests, self._settings, referees)
        return loaded

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()


def _play(contests: Sequence[Contest], settings: RunSettings, referees: Referees) -> None:
    count = sum(1 for _ in itertools.islice(_tasks(contests, referees), _MOST_TASKS_COUNTED))
    total = sum(len(contest.fixtures) for contest in contests)
    done = sum(int(contest.sheet.is_done.sum()) for contest in contests)
    tasks = _tasks(contests, referees)
    results = spread(referees, tasks, count, settings.workers, settings.ray)
    with contextlib.closing(results), progress_bar(settings.progress) as bar:
        games = bar.add_task("Games", total=total, completed=done)
        for index, outcomes in results:
            bar.advance(games, contests[index].keep(outcomes))


def _tasks(contests: Sequence[Contest], referees: Referees) -> Iterator[tuple[int, Chunk]]:
    """A chunk of each contest in turn, so that the pace so far foretells the rest."""
    left = [contest.chunks_left(referees[index]) for index, contest in enumerate(contests)]
    for chunks in itertools.zip_longest(*left):
        yield from ((index, chunk) for index, chunk in enumerate(chunks) if chunk)


def progress_bar(is_wanted: bool) -> progress.Progress:
    return _Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        refresh_per_second=4,
        speed_estimate_period=float("inf"),
        disable=not is_wanted,
    )


class _Progress(progress.Progress):
    """Where no bar can be drawn, as in a log, it writes the time left now and then."""

    _logged = 0.0

    def advance(self, task_id: progress.TaskID, advance: float = 1) -> None:
        super().advance(task_id, advance)
        task, console = self.tasks[task_id], self.console
        is_due = (task.elapsed or 0) > self._logged + _SECONDS_BETWEEN_LOG_LINES
        is_log = not (self.disable or console.is_terminal or console.is_jupyter)
        if is_due and is_log and task.time_remaining:
            self._logged, left = task.elapsed or 0, timedelta(seconds=task.time_remaining)
            console.print(f"{task.description}: {task.completed:,} of {task.total:,}, {left} left")
