"""The contests of a benchmark: who plays whom, on which deals."""

from pathlib import Path
from typing import Any

from pharaoh_agents.arena.running import Contest
from pharaoh_agents.arena.schedule import Schedule, derive_seed, tournament_fixtures
from pharaoh_agents.arena.setup import ContestSetup
from pharaoh_agents.benchmark.definition import Benchmark, Opponent, Table, Track
from pharaoh_agents.benchmark.ladder import Rung


def matchup_contest(
    benchmark: Benchmark,
    table: Table,
    name: str,
    spec: Any,
    games: int,
    folder: Path | None = None,
    records: bool = False,
) -> Contest:
    """The agent, as entrant 0, in one matchup."""
    track, rivals = benchmark.track(table.track), [opponent.spec for opponent in table.rivals]
    setup = ContestSetup(
        benchmark.load_game(track),
        [name, *rivals],
        [spec, *rivals],
        benchmark.seed(table),
        records=records,
        openings=track.openings(table) if track.openings else (),
        shares_choices=True,
    )
    return Contest("table", setup, table.fixtures(games), folder and folder / "tables" / table.name)


def rung_contest(
    benchmark: Benchmark,
    track: Track,
    rung: Rung,
    name: str,
    spec: Any,
    stage: str,
    deals: int,
    folder: Path | None = None,
    records: bool = False,
) -> Contest:
    """The agent, as entrant 0, and a rung in alternate seats. Each stage has deals of its own."""
    game = benchmark.load_game(track)
    facing = Table(track.name, 1, (Opponent(rung.folder_name, rung.spec, is_held_out=False),))
    setup = ContestSetup(
        game,
        [name, rung.name],
        [spec, rung.agent],
        derive_seed(benchmark.name, stage, track.name, rung.name),
        records=records,
        openings=track.openings(facing) if track.openings else (),
        shares_choices=True,
    )
    cycle = tournament_fixtures(2, game.num_players, 1).cycle
    place = folder and folder / stage / track.name / rung.folder_name
    return Contest(stage, setup, Schedule(cycle, deals * len(cycle[0])), place)
