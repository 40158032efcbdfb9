"""Filling a folder with the games that it lacks."""

import contextlib
import itertools
import json
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pharaoh_agents.arena.contests import Entrants, Settings, setup_of
from pharaoh_agents.arena.identity import RunIdentity
from pharaoh_agents.arena.outcome import Fault
from pharaoh_agents.arena.referee import Referee
from pharaoh_agents.arena.running import progress_bar
from pharaoh_agents.arena.schedule import LOCKSTEP_GAMES, MOST_GAMES, Chunk, match_fixtures
from pharaoh_agents.arena.workers import spread
from pharaoh_gym import ArgumentError, Game, PharaohError, checks
from pharaoh_gym.data.tables import Dataset, migrations, parts
from pharaoh_gym.data.tables.dataset import write_missing_trades
from pharaoh_gym.data.tables.parts import MOST_GAMES_A_PART, Part
from pharaoh_gym.data.tables.rows import Played
from pharaoh_gym.errors import naming
from pharaoh_gym.files import (
    PathLike,
    as_path,
    check_format,
    lock_folder,
    read_json,
    write_atomically,
)

COLLECTION_FORMAT = "pharaoh-gym collection"
COLLECTION_VERSION = 2
_SECONDS_A_PART = 3
_GROWTH = 16


class _Settings(Settings):
    observations: bool = False


def run(game: Game, entrants: Entrants, folder: PathLike, options: dict[str, Any]) -> Dataset:
    """As `collect`."""
    path = as_path(folder)
    settings = checks.parse(_Settings, options | {"folder": path}, "argument")
    setup = setup_of(game, entrants, settings)
    if len(entrants) != game.num_players:
        raise ArgumentError(
            f"Name an agent for each of the {game.num_players} seats, not {len(entrants)}, "
            "or set the game's `players` option."
        )
    referee = Referee(setup)
    with lock_folder(path), RunIdentity(path) as identity:
        _claim(path, identity, referee, observations=settings.observations)
        _fill(path, _Player(referee, settings.observations), settings)
    return Dataset(path)


def _claim(folder: Path, identity: RunIdentity, referee: Referee, **more: Any) -> None:
    """Note whose games the folder holds, or check that they are these."""
    path = folder / "collection.json"
    if not any(file for table in parts.TABLES for file in (folder / table).glob("[!.]*")):
        labels = {"format": COLLECTION_FORMAT, "version": COLLECTION_VERSION}
        description = identity.describe(referee, **more)
        return write_atomically(path, json.dumps(labels | description, indent=1) + "\n")
    if not path.exists():
        raise ArgumentError(f"{folder} has tables with no {path.name}. Choose a new folder.")
    stored = read_json(path)
    with naming(path):
        check_format(stored, COLLECTION_FORMAT, COLLECTION_VERSION)
    identity.check(stored, folder, referee, **more)


class _Result(NamedTuple):
    part: Part | None
    seconds: float
    failure: PharaohError | None


@dataclass(frozen=True)
class _Player:
    """A worker's job: it plays a run of games, and encodes them."""

    referee: Referee
    observations: bool

    @property
    def lockstep(self) -> int:
        """How many games depend on one another."""
        return LOCKSTEP_GAMES if any(each.is_batched for each in self.referee.entrants) else 1

    def __call__(self, numbers: range) -> _Result:
        played: list[Played] = []
        started, failure = time.perf_counter(), None
        try:
            for chunk in self._chunks(numbers):
                played += self._play(chunk)
        except PharaohError as error:  # The games before it are still worth keeping.
            failure = error
        part = Part.of(played, self.observations) if played else None
        return _Result(part, time.perf_counter() - started, failure)

    def _chunks(self, numbers: range) -> list[Chunk]:
        entrants = self.referee.entrants
        rotation = match_fixtures(len(entrants), MOST_GAMES)
        # A match plays each deal in every rotation. Games that share dice make poorer data.
        fixtures = tuple(rotation[number]._replace(deal=number) for number in numbers)
        if all(entrant.is_compiled for entrant in entrants):
            return [fixtures]
        runs = itertools.groupby(fixtures, lambda fixture: fixture.number // self.lockstep)
        return [tuple(run) for _, run in runs]

    def _play(self, chunk: Chunk) -> Iterator[Played]:
        setup, (seated, counters) = self.referee.setup, self.referee.finish(chunk)
        for game, fixture in enumerate(chunk):
            fault = Fault.of(*seated.faults[game]) if game in seated.faults else None
            fallbacks = [move for move, _ in seated.fallbacks.get(game, ())]
            notes = setup.notes(fixture, fault, fallbacks)
            counted = [counters.get((game, seat), {}) for seat in range(len(fixture.seating))]
            if any(counted):
                notes["counters"] = counted
            start, end = setup.start(fixture.deal), seated.batch[game]
            yield Played(fixture.number, start, end, seated.actions(game), notes)


def _fill(folder: Path, player: _Player, settings: _Settings) -> None:
    gaps = parts.missing(folder, settings.games)
    write_missing_trades(folder)
    if gaps:
        migrations.upgrade_folder(folder)
    left, size = sum(map(len, gaps)), player.lockstep

    def tasks() -> Iterator[range]:
        for gap in gaps:
            first = gap.start
            while first < gap.stop:
                stop = min((first + size) // player.lockstep * player.lockstep, gap.stop)
                yield range(first, first := stop)

    fewest = max(settings.workers or os.cpu_count() or 1, left // MOST_GAMES_A_PART)
    count = min(-(-left // player.lockstep), fewest)
    results = spread(player, tasks(), count, settings.workers, settings.ray)
    with contextlib.closing(results), progress_bar(settings.progress) as bar:
        done = bar.add_task("Games", total=settings.games, completed=settings.games - left)
        for part, seconds, failure in results:
            if part:
                part.save(folder)
                bar.advance(done, len(part.numbers))
                # A kill loses the parts under way, so each is sized to take a few seconds.
                wanted = int(len(part.numbers) * min(_SECONDS_A_PART / seconds, _GROWTH))
                size = min(max(wanted, player.lockstep), MOST_GAMES_A_PART)
            if failure:
                raise failure
