"""One agent's way through a benchmark: what it can play, its contests, and its scorecard."""

import functools
from collections import Counter
from pathlib import Path
from typing import Any

import pharaoh_gym
from pharaoh_agents.arena import ground_truth
from pharaoh_agents.arena.entrants import Entrant
from pharaoh_agents.arena.outcome import Fault
from pharaoh_agents.arena.running import Contest, Run
from pharaoh_agents.benchmark import ladder, planning, provenance
from pharaoh_agents.benchmark.definition import Benchmark, Opponent, Table
from pharaoh_agents.benchmark.exploiting import Challengers
from pharaoh_agents.benchmark.ladder import Rung
from pharaoh_agents.benchmark.scorecard import (
    ALL_POSITIONS,
    Exploit,
    Rate,
    RungResult,
    Scorecard,
    TableResult,
    worst_and_mean,
)
from pharaoh_agents.benchmark.scores import Score, figures, summaries
from pharaoh_agents.benchmark.statistics import Sample
from pharaoh_agents.results import Estimate
from pharaoh_gym import AgentUnavailableError, ArgumentError, PharaohError, load_agent
from pharaoh_gym.agent.isolation import protected_globals
from pharaoh_gym.agent.runner import AGENT_FAILURES

_RungContests = dict[tuple[Rung, str], Contest]
"""By rung and track."""


class Assessment:
    """Making it checks that the agent can be loaded, and finds the tracks that it cannot play.

    Then play `first_contests`, then `rating_contests`, and ask for the `scorecard`.
    """

    def __init__(
        self,
        benchmark: Benchmark,
        tables: list[Table],
        name: str,
        spec: Any,
        *,
        quick: bool = False,
        folder: Path | None = None,
        records: bool = False,
    ) -> None:
        self._benchmark, self._tables, self._name, self._spec = benchmark, tables, name, spec
        self._quick, self.folder, self._records = quick, folder, records
        self._loaded: dict[str, Entrant] = {}
        chosen = dict.fromkeys(table.track for table in tables)
        self._obstacles = {track: self._obstacle(track) for track in chosen}
        self._tracks = [benchmark.track(track) for track in chosen if track in self._loaded]
        self._default = benchmark.tracks[0].name
        if not self._loaded:  # Where it plays nothing at all, the agent itself is wrong.
            self.check_default()
        is_rated = tables == benchmark.tables(list(chosen))  # No opponents were selected.
        self._ladder = benchmark.ladder if is_rated else None
        self.matchups: dict[Table, Contest] = {}
        self._is_copy: dict[Opponent, bool] = {}
        self._is_met: dict[Opponent, bool] = {}
        self._placement: _RungContests = {}
        self._rating: _RungContests = {}

    def check_default(self) -> None:
        """Raise the error that keeps the agent from the game's default options, if any does."""
        if obstacle := self._default_obstacle():
            raise obstacle

    def first_contests(self) -> list[Contest]:
        """Each matchup that the agent can play, and a few deals against every rung."""
        benchmark = self._benchmark
        games = benchmark.quick_games if self._quick else benchmark.games
        self.matchups = {
            table: planning.matchup_contest(
                benchmark, table, self._name, self._spec, games, self.folder, self._records
            )
            for table in self._tables
            if not self._obstacles[table.track]
        }
        return [*self.matchups.values(), *self.placement_contests()]

    def placement_contests(self) -> list[Contest]:
        rungs = list(self._ladder.ratings) if self._ladder else []
        self._placement = self._against(rungs, "placement", ladder.PLACEMENT_DEALS)
        return list(self._placement.values())

    def rating_contests(self) -> list[Contest]:
        """New deals against the nearest rungs. The deals that chose those would bias a rating."""
        if self._ladder and self._placement:
            placed = _rating(self._rung_results(self._placement))
            deals = self._ladder.quick_deals if self._quick else self._ladder.deals
            rungs = ladder.nearest(self._ladder.ratings, placed.value)
            self._rating = self._against(rungs, "rating", deals)
        return list(self._rating.values())

    def rating(self) -> Score:
        return Score.of(_rating(self._rung_results(self._rating)))

    def blunders(self) -> dict[str, Rate] | None:
        benchmark = self._benchmark
        count = benchmark.quick_positions if self._quick else benchmark.positions
        if not count or self._default_obstacle():
            return None
        truth = ground_truth.ground_truth_of(benchmark.load_game(benchmark.tracks[0]))
        positions = truth.labelled_positions(benchmark.name, count)
        with ground_truth.examined(self._loaded[self._default]) as agent:
            overall, by_source, by_depth = positions.report(positions.ask(agent))
        groups = {ALL_POSITIONS: overall}
        groups |= {f"from {source} play": found for source, found in by_source.items()}
        groups |= {f"refuted in {plies} plies": found for plies, found in by_depth.items()}
        return {group: Rate.of(found[:3], found.positions) for group, found in groups.items()}

    def exploit(self, challengers: Challengers, run: Run) -> Exploit:
        is_compiled = self._loaded[self._default].is_compiled
        return challengers.exploit(
            self._benchmark, self._name, self._spec, is_compiled, run, self.folder
        )

    def scorecard(self, blunders: dict[str, Rate] | None, exploit: Exploit | None) -> Scorecard:
        benchmark, entrant = self._benchmark, next(iter(self._loaded.values()))
        tables, rungs = list(map(self._result, self._tables)), self._rung_results(self._rating)
        contests = [*self.matchups.values(), *self._rating.values()]
        standings = [contest.sheet.figures(0) for contest in contests]
        decisions = sum(each["decisions"] for each in standings)
        seconds = sum(each["decisions"] * (each["seconds_per_decision"] or 0) for each in standings)
        forfeits = (each for contest in contests for each in contest.forfeits())
        return Scorecard(
            benchmark=benchmark.name,
            agent=self._name,
            quick=self._quick,
            partial=self._tables != benchmark.tables(),
            rating=self.rating() if rungs else None,
            **summaries(tables, functools.partial(worst_and_mean, tables)),
            library_version=pharaoh_gym.__version__,
            agent_version=entrant.version,
            provenance=provenance.provenance_of(entrant.sample),
            decisions=decisions,
            fallbacks=sum(each["fallbacks"] for each in standings),
            seconds_per_decision=seconds / decisions if decisions else None,
            counters=dict(sum((Counter(each["counters"]) for each in standings), Counter())),
            unwon=benchmark.unwon,
            blunders=blunders,
            exploit=exploit,
            first_forfeit=next((each.reason for each in forfeits if each.player == 0), None),
            tables=tables,
            rungs=rungs,
            options={track.name: benchmark.options(track) for track in self._tracks},
        )

    def _against(self, rungs: list[Rung], stage: str, deals: int) -> _RungContests:
        rest = self._name, self._spec, stage, deals, self.folder, self._records
        return {
            (rung, track.name): planning.rung_contest(self._benchmark, track, rung, *rest)
            for rung in rungs
            for track in self._tracks
        }

    def _rung_results(self, contests: _RungContests) -> list[RungResult]:
        ratings = self._ladder.ratings if self._ladder else {}
        return [
            RungResult(
                rung=rung.name,
                rating=ratings[rung],
                track=track,
                games=len(contest.fixtures),
                forfeits=contest.sheet.figures(0)["forfeits"],
                shares=contest.sheet.shares_by_deal(0, self._benchmark.unwon).tolist(),
            )
            for (rung, track), contest in contests.items()
        ]

    def _result(self, table: Table) -> TableResult:
        if obstacle := self._obstacles[table.track]:
            return TableResult(**setting_of(table), not_played=str(obstacle))
        sheet = self.matchups[table].sheet
        standing, shares = sheet.figures(0), sheet.shares_by_deal(0, self._benchmark.unwon)
        return TableResult(
            **setting_of(table) | self._kinship(table),
            **figures(Sample(shares, table.seats, len(table.opponents)).score()),
            games=standing["games"],
            win_rate=standing["win_rate"],
            unfinished=sheet.without_winner(),
            forfeits=standing["forfeits"],
            shares=shares.tolist(),
        )

    def _kinship(self, table: Table) -> dict[str, Any]:
        """Whether the opponents are really held out, and whether they are the agent itself."""
        agent, game = self._loaded[table.track].sample, self.matchups[table].setup.game
        opponents = self._benchmark.track(table.track).opponents
        allowed = [each for each in opponents if not each.is_held_out]
        for each in set(table.rivals) - self._is_copy.keys():
            rival = load_agent(each.spec, game)
            self._is_copy[each] = provenance.is_copy(agent, rival)
            self._is_met[each] = each.is_held_out and provenance.has_met(
                agent, each, rival, allowed
            )
        held = [each for each in table.rivals if each.is_held_out]
        is_met = any(self._is_met[each] for each in held)
        is_own = all(self._is_copy[each] for each in table.rivals)
        # The lists without a ladder were published with an agent's own copies in its worst.
        return {
            "held_out": bool(held) and not is_met,
            "own_copy": is_own and bool(self._benchmark.ladder),
        }

    def _default_obstacle(self) -> PharaohError | None:
        if self._default not in self._obstacles:
            self._obstacles[self._default] = self._obstacle(self._default)
        return self._obstacles[self._default]

    def _obstacle(self, track: str) -> PharaohError | None:
        """The error that the agent raises when it is made for a track, or asked for a move."""
        game = self._benchmark.load_game(self._benchmark.track(track))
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


def _rating(results: list[RungResult]) -> Estimate:
    return ladder.rating_from([(each.rating, each.shares) for each in results])


def setting_of(table: Table) -> dict[str, Any]:
    """The fields of a `TableScore` that the benchmark's list settles."""
    return {
        "track": table.track,
        "opponents": [opponent.spec for opponent in table.opponents],
        "seats": table.seats,
        "held_out": any(opponent.is_held_out for opponent in table.opponents),
    }
