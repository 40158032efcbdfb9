"""`pharaoh-gym solve`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from pharaoh_app.options import load_game

if TYPE_CHECKING:
    from pharaoh_agents.faraon.solver import Table
    from pharaoh_gym import Game

_RESULTS = {1: "win", 0: "draw", -1: "loss"}
_INTERRUPTED = 130


def command(
    name: Annotated[str, Argument(metavar="GAME", help="faraon, for two players.")],
    stones: Annotated[int, Option(help="2 to 7. Up to 5 take seconds, and 7 needs 5 GB.")] = 7,
    threads: Annotated[int | None, Option(help="All cores by default.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the result as JSON.")] = False,
    progress: Annotated[bool, Option(help="Show progress on standard error.")] = True,
    positions: Annotated[
        Path | None,
        Option(help="Also write this Parquet file of positions with their values and best moves."),
    ] = None,
    count: Annotated[int | None, Option(help="How many --positions. 3,000 by default.")] = None,
    seed: Annotated[int | None, Option(help="Fixes the --positions. 0 by default.")] = None,
) -> None:
    """Find the exact value of every position, and cache the table. A stopped run resumes."""
    from pharaoh_agents.faraon.solver import storage, table
    from pharaoh_agents.faraon.value_positions import value_positions
    from pharaoh_gym.errors import ArgumentError, require_extra

    table.stones_of(load_game(name, None))  # Another game is refused before its options are.
    game = load_game(name, None, stones=stones)
    sample = {key: value for key, value in (("count", count), ("seed", seed)) if value is not None}
    if positions:
        require_extra("data", "pyarrow")
    elif sample:
        raise ArgumentError(
            "--count and --seed describe a file of positions. Add --positions FILE."
        )
    try:
        solved = _solve(game, threads, progress)
    except KeyboardInterrupt:
        typer.echo("Stopped. The same command resumes after the last whole sweep.", err=True)
        raise typer.Exit(_INTERRUPTED) from None

    if positions:
        value_positions(game, **sample).save(positions)
    summary, path = solved.summary, storage.table_path(stones)
    start = _RESULTS[solved.outcome(game.new_state(0)).value]
    if as_json:
        result = {"stones": stones, **summary._asdict(), "start": start, "table": str(path)}
        typer.echo(json.dumps(result, indent=2))
        return
    typer.echo(f"Faraon with {stones} stones has {summary.positions:,} positions. The mover has:")
    width = len(f"{summary.positions:,}")
    for word, count in {
        "wins": summary.wins,
        "losses": summary.losses,
        "draws": summary.draws,
    }.items():
        typer.echo(f"  {count:>{width},} {word:<6} {count / summary.positions:6.1%}")
    typer.echo(f"The start is a {start}. The longest forced game is {summary.longest} plies.")
    typer.echo(f"The table is {path}")
    if positions:
        typer.echo(f"The positions are in {positions}")


def _solve(game: "Game", threads: int | None, is_shown: bool) -> "Table":
    from rich import progress
    from rich.console import Console

    from pharaoh_agents.faraon.solver import Progress, solve

    console = Console(stderr=True)
    columns = "{task.description}", progress.BarColumn(), progress.TimeElapsedColumn()
    has_bar = is_shown and console.is_terminal
    with progress.Progress(*columns, console=console, transient=True, disable=not has_bar) as bar:
        task = bar.add_task("Preparing", total=1)

        def show(now: Progress) -> None:
            text = f"Sweep {now.plies}: {now.decided:,} positions decided"
            # A task that reaches its total stops its clock.
            bar.update(task, description=text, completed=min(now.share, 0.999))
            if now.share == 1 and not has_bar:
                typer.echo(text, err=True)

        return solve(game, threads=threads, progress=show if is_shown else None)
