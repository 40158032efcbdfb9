"""`pharaoh-gym arena`: how good is this agent?"""

import contextlib
import functools
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from pharaoh_app import contests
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
    lopsided: Annotated[
        bool, Option("--lopsided", help="A tournament that also seats one against three.")
    ] = False,
    opening_moves: Annotated[
        int | None, Option(help="Random moves that start each deal: 6 in Faraon, 0 in Cheops.")
    ] = None,
    out: contests.Out = None,
    records: contests.Records = False,
    json: contests.Json = False,
    csv: Annotated[
        Path | None, Option(metavar="FILE", dir_okay=False, help="Write a row for each agent.")
    ] = None,
    picture: Annotated[
        Path | None, Option(metavar="FILE", dir_okay=False, help="Write the head-to-head SVG.")
    ] = None,
    workers: contests.Workers = None,
    ray: contests.Ray = False,
    ray_address: contests.RayAddress = None,
    blunders: contests.Blunders = None,
    progress: contests.Progress = True,
) -> None:
    """Compare agents: a match with one in each seat, or a tournament."""
    from pharaoh_agents import arena
    from pharaoh_gym import ArgumentError
    from pharaoh_gym.engine import MAX_SEATS
    from pharaoh_gym.files import write_atomically

    if len(entrants) < 2:
        raise ArgumentError(f"Name two agents or more, as in: {entrants[0]} random")
    is_match = not (tournament or lopsided) and len(entrants) <= MAX_SEATS
    game = load_game(game_name, options, **{"players": len(entrants)} if is_match else {})
    is_match = is_match and len(entrants) <= game.num_players
    play = arena.match if is_match else functools.partial(arena.tournament, lopsided=lopsided)

    with contests.resumable(out, records) as folder:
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
        contests.show(report, json)
        if csv:
            write_atomically(csv, report.to_csv())
        if picture:
            write_atomically(picture, report.to_svg())
