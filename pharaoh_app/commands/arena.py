"""`pharaoh-gym arena`: how good is this agent?"""

import contextlib
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from pharaoh_app.options import GameName, GameOptions, load_game


def command(
    game_name: GameName,
    entrants: Annotated[
        list[str],
        typer.Argument(
            metavar="AGENT...",
            help="Each a name such as heuristic or search:nodes=5000, module:Class, "
            "file.py:Class, or a saved model (.safetensors, or a MaskablePPO's .zip).",
        ),
    ],
    games: Annotated[
        int, Option(help="How many games; in a tournament, for each pair. Rounded up to deals.")
    ] = 2000,
    seed: Annotated[int, Option(help="Fixes every game.")] = 0,
    options: GameOptions = None,
    tournament: Annotated[
        bool,
        Option("--tournament", help="Play every pair and give ratings, as for over 4 agents."),
    ] = False,
    opening_moves: Annotated[
        int | None, Option(help="Random moves that start each deal: 6 in Faraon, 0 in Cheops.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Keep the games and the report here, and resume from here."),
    ] = None,
    records: Annotated[
        bool, Option("--records", help="Save every game's record in the --out folder.")
    ] = False,
    json: Annotated[bool, Option("--json", help="Print JSON instead of tables.")] = False,
    csv: Annotated[
        Path | None, Option(metavar="FILE", dir_okay=False, help="Write a row for each agent.")
    ] = None,
    picture: Annotated[
        Path | None, Option(metavar="FILE", dir_okay=False, help="Write the head-to-head SVG.")
    ] = None,
    workers: Annotated[int | None, Option(help="How many processes; all cores by default.")] = None,
    ray: Annotated[bool, Option("--ray", help="Play on Ray.")] = False,
    ray_address: Annotated[
        str | None, Option(metavar="ADDRESS", help="Play on the Ray cluster at this address.")
    ] = None,
    blunders: Annotated[bool, Option(help="Measure blunder rates, if the game is solved.")] = True,
    progress: Annotated[bool, Option(help="Show a progress bar on standard error.")] = True,
) -> None:
    """Compare agents: a match with one in each seat, or a tournament."""
    from rich.console import Console

    from pharaoh_agents import arena
    from pharaoh_gym import ArgumentError
    from pharaoh_gym.engine import MAX_SEATS
    from pharaoh_gym.files import write_atomically

    if len(entrants) < 2:
        raise ArgumentError(f"Name two agents or more, as in: {entrants[0]} random")
    if records and out is None:
        raise ArgumentError("--records needs a folder: add --out FOLDER.")
    fills_table = not tournament and len(entrants) <= MAX_SEATS
    game = load_game(game_name, options, **{"players": len(entrants)} if fills_table else {})
    play = arena.tournament if tournament or len(entrants) > game.num_players else arena.match

    folder = out or Path(tempfile.mkdtemp(prefix="pharaoh-arena-"))
    try:
        with contextlib.redirect_stdout(sys.stderr):
            report = play(
                game,
                entrants,
                games=games,
                seed=seed,
                opening_moves=opening_moves,
                folder=folder,
                records=records,
                workers=workers,
                ray=ray_address or ray,
                blunders=blunders,
                progress=progress,
            )
        if json:
            sys.stdout.write(report.to_json())
        else:
            Console().print(report)
        if csv:
            write_atomically(csv, report.to_csv())
        if picture:
            write_atomically(picture, report.to_svg())
    except BaseException as failure:
        if out is None and not any(folder.iterdir()):
            folder.rmdir()
        elif out is None or isinstance(failure, KeyboardInterrupt):
            print(f"To resume, run the same command with --out {folder}", file=sys.stderr)
        raise
    if out is None and not report.forfeits:  # The report points to a forfeit's record.
        shutil.rmtree(folder)
