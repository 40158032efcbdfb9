"""One agent's way through a benchmark: what it can play, its contests, and its scorecard."""

import functools
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pharaoh_gym
from pharaoh_agents.arena import ground_truth, running
from pharaoh_agents.arena.entrants import Entrant
from pharaoh_agents.arena.outcome import Fault
from pharaoh_agents.arena.running import Contest, RunSettings
from pharaoh_agents.arena.schedule import derive_seed, rotated_fixtures
from pharaoh_agents.arena.setup import ContestSetup
from pharaoh_agents.benchmark.definition import Benchmark, Table, Track
from pharaoh_agents.benchmark.scorecard import (
    ALL_POSITIONS,
    Exploit,
    Rate,
    Scorecard,
    TableResult,
    worst_and_mean,
)
from pharaoh_agents.benchmark.scores import figures, summaries
from pharaoh_agents.benchmark.statistics import Sample
from pharaoh_gym import ArgumentError, Game, PharaohError
from pharaoh_gym.agent.isolation import protected_globals
from pharaoh_gym.agent.runner import AGENT_FAILURES
from pharaoh_gym.errors import AgentUnavailableError

Trainer: TypeAlias = Callable[..., Path]
_EXPLOIT_TABLES = 4
"""The challenger plays as many games as this many tables have."""


class Trial:
    """Making it checks that the agent can be loaded, and finds the tracks that it cannot play."""

    def __init__(
        self, benchmark: Benchmark, tables: list[Table], quick: bool, name: str, spec: Any
    ) -> None:
        self._benchmark, self._tables, self._quick = benchmark, tables, quick
        self._name, self._spec = name, spec
        self._games = benchmark.quick_games if quick else benchmark.games
        self._tracks = {track.name: track for track in benchmark.tracks}
        self._loaded: dict[str, Entrant] = {}
        chosen = dict.fromkeys(table.track for table in tables)
        self._obstacles = {track: self._obstacle(track) for track in chosen}
        self._default = benchmark.tracks[0].name
        if not self._loaded:  # Where it plays nothing at all, the agent itself is wrong.
            self.check_default()
        self._contests: dict[Table, Contest] = {}

    def check_default(self) -> None:
        """Raise the error that keeps the agent from the game's default options, if any does."""
        if obstacle := self._default_obstacle():
            raise obstacle

    def contests(self, folder: Path | None, records: bool) -> list[Contest]:
        """A contest for each table that the agent can play."""
        for track in self._tracks.values():
            tables = [table for table in self._tables if table.track == track.name]
            if not tables or self._obstacles[track.name]:
                continue
            game = self._game(track)
            for table in tables:
                rivals = [opponent.spec for opponent in table.rivals]
                names, specs = [self._name, *rivals], [self._spec, *rivals]
                seed, openings = self._benchmark.seed(table), _openings(track, table)
                setup = ContestSetup(
                    game, names, specs, seed, 0, records, openings, shares_choices=True
                )
                place = folder / "tables" / table.name if folder else None
                self._contests[table] = Contest("table", setup, table.fixtures(self._games), place)
        return list(self._contests.values())

    def blunders(self) -> dict[str, Rate] | None:
        benchmark = self._benchmark
        count = benchmark.quick_positions if self._quick else benchmark.positions
        if not count or self._default_obstacle():
            return None
        truth = ground_truth.ground_truth_of(self._game(benchmark.tracks[0]))
        positions = truth.labelled_positions(benchmark.name, count)
        with ground_truth.examined(self._loaded[self._default]) as agent:
            overall, by_source, by_depth = positions.report(positions.ask(agent))
        groups = {ALL_POSITIONS: overall}
        groups |= {f"from {source} play": found for source, found in by_source.items()}
        groups |= {f"refuted in {plies} plies": found for plies, found in by_depth.items()}
        return {
            group: Rate(rate=found.rate, low=found.low, high=found.high, count=found.positions)
            for group, found in groups.items()
        }

    def exploit(self, trainer: Trainer, steps: int, folder: Path, settings: RunSettings) -> Exploit:
        """Train a challenger in `folder`, and play it alone against copies of the agent."""
        track = self._benchmark.tracks[0]
        game, seed = self._game(track), derive_seed(self._benchmark.name, "exploit")
        weights = trainer(game, self._spec, folder, steps=steps, workers=settings.workers or 1)
        names, specs = ["challenger", self._name], [weights, self._spec]
        setup = ContestSetup(game, names, specs, seed, openings=_openings(track, track.tables[0]))
        seating = (0,) + (1,) * (game.num_players - 1)
        fixtures = rotated_fixtures(seating, _EXPLOIT_TABLES * self._benchmark.games)
        contest = Contest("exploit", setup, fixtures, folder / "games")
        with running.Run(settings.model_copy(update={"folder": contest.folder})) as run:
            run.play([contest])
            found = contest.sheet.figures(0)
        low, high, games = found["low"], found["high"], found["games"]
        share = Rate(rate=found["win_rate"], low=low, high=high, count=games)
        return Exploit(steps=steps, share=share, even_share=1 / game.num_players)

    def scorecard(self, blunders: dict[str, Rate] | None, exploit: Exploit | None) -> Scorecard:
        """Call it once the contests are played."""
        tables = list(map(self._result, self._tables))
        standings = [contest.sheet.figures(0) for contest in self._contests.values()]
        decisions = sum(each["decisions"] for each in standings)
        seconds = sum(each["decisions"] * (each["seconds_per_decision"] or 0) for each in standings)
        forfeits = (each for contest in self._contests.values() for each in contest.forfeits())
        return Scorecard(
            benchmark=self._benchmark.name,
            agent=self._name,
            quick=self._quick,
            partial=self._tables != self._benchmark.tables(),
            **summaries(tables, functools.partial(worst_and_mean, tables)),
            library_version=pharaoh_gym.__version__,
            agent_version=next(iter(self._loaded.values())).version,
            seconds_per_decision=seconds / decisions if decisions else None,
            counters=dict(sum((Counter(each["counters"]) for each in standings), Counter())),
            blunders=blunders,
            exploit=exploit,
            first_forfeit=next((each.reason for each in forfeits if each.player == 0), None),
            tables=tables,
        )

    def _result(self, table: Table) -> TableResult:
        if obstacle := self._obstacles[table.track]:
            return TableResult(**setting_of(table), not_played=str(obstacle))
        sheet = self._contests[table].sheet
        standing, shares = sheet.figures(0), sheet.shares_by_deal(0)
        return TableResult(
            **setting_of(table),
            **figures(Sample(shares, table.seats, len(table.opponents)).score()),
            games=standing["games"],
            win_rate=standing["win_rate"],
            unfinished=sheet.without_winner(),
            forfeits=standing["forfeits"],
            shares=shares.tolist(),
        )

    def _default_obstacle(self) -> PharaohError | None:
        if self._default not in self._obstacles:
            self._obstacles[self._default] = self._obstacle(self._default)
        return self._obstacles[self._default]

    def _obstacle(self, track: str) -> PharaohError | None:
        """The error that the agent raises when it is made for a track, or asked for a move."""
        game = self._game(self._tracks[track])
        state = game.new_state(seed=0)
        try:
            entrant = Entrant(self._name, self._spec, game)
            with protected_globals():
                entrant.agent(seed=0).act(state.view(state.to_move))
        except AgentUnavailableError:
            raise
        except PharaohError as failure:
            return failure
        except AGENT_FAILURES as failure:
            reason = Fault.of(0, failure).reason
            return ArgumentError(f"The agent {self._name} fails at its first move. {reason}")
        self._loaded[track] = entrant
        return None

    def _game(self, track: Track) -> Game:
        return pharaoh_gym.load(self._benchmark.game, **track.options)


def _openings(track: Track, table: Table) -> Sequence[Mapping[str, Any]]:
    return track.openings(table) if track.openings else ()


def setting_of(table: Table) -> dict[str, Any]:
    """The fields of a `TableScore` that say which table it is."""
    return {
        "track": table.track,
        "opponents": [opponent.spec for opponent in table.opponents],
        "seats": table.seats,
        "held_out": any(opponent.is_held_out for opponent in table.opponents),
    }
