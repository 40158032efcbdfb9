"""`pharaoh-gym collect`: games as Parquet tables."""

import contextlib
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from pharaoh_app import contests
from pharaoh_app.options import GameName, GameOptions, load_game

if TYPE_CHECKING:
    from pharaoh_gym.data.tables import Dataset


def command(
    game_name: GameName,
    entrants: Annotated[
        list[str],
        typer.Argument(metavar="AGENT...", help="One for each seat, named as in the arena."),
    ],
    out: Annotated[
        Path, Option(metavar="FOLDER", help="Write the tables here, and resume from here.")
    ],
    games: Annotated[int, Option(help="How many games the folder is to hold.")] = 1000,
    observations: Annotated[
        bool, Option("--observations", help="Add the mover's observation and mask to each move.")
    ] = False,
    seed: Annotated[int, Option(help="Fixes every game.")] = 0,
    options: GameOptions = None,
    opening_moves: Annotated[
        int | None, Option(help="Random moves that start each game: 6 in Faraon, else 0.")
    ] = None,
    workers: contests.Workers = None,
    ray: contests.Ray = False,
    ray_address: contests.RayAddress = None,
    progress: contests.Progress = True,
) -> None:
    """Play games, and write them and their moves as Parquet tables."""
    from pharaoh_agents import collect
    from pharaoh_gym import ArgumentError
    from pharaoh_gym.engine import MAX_SEATS

    if not 2 <= len(entrants) <= MAX_SEATS:
        raise ArgumentError(f"Name an agent for each seat: 2 to {MAX_SEATS}, not {len(entrants)}.")
    game = load_game(game_name, options, players=len(entrants))
    with contests.resumable(out, records=False), contextlib.redirect_stdout(sys.stderr):
        data = collect(
            game,
            entrants,
            out,
            games=games,
            observations=observations,
            seed=seed,
            opening_moves=opening_moves,
            workers=workers,
            ray=ray_address or ray,
            progress=progress,
        )
    print(f"{len(data):,} games are in {out / 'games'}, and their moves in {out / 'moves'}.")
    if (out / "trades").is_dir():
        print(f"Their offers of trade are in {out / 'trades'}.")
    _warn_of_forfeits(data)
    _warn_of_fallbacks(data)


def _warn_of_forfeits(data: "Dataset") -> None:
    import pyarrow.compute as pc

    forfeited = data.games(["game", "ending"]).filter(pc.field("ending") == "forfeit")["game"]
    if len(forfeited):
        notes = data.record(first := forfeited[0].as_py()).notes
        agent, reason = notes["players"][notes["forfeit"]["seat"]], notes["forfeit"]["reason"]
        print(
            f"{len(forfeited):,} of them ended in a forfeit. In game {first}, {agent} "
            f"failed with {reason!r}",
            file=sys.stderr,
        )


def _warn_of_fallbacks(data: "Dataset") -> None:
    import pyarrow.compute as pc

    notes = data.games(["notes"])["notes"]
    with_some = notes.filter(pc.match_substring(notes, '"fallbacks"')).to_pylist()
    if count := sum(len(json.loads(each).get("fallbacks", ())) for each in with_some):
        print(
            f"{count:,} moves were random fallbacks, played for an agent that gave no legal "
            "answer. The column `fallback` marks them.",
            file=sys.stderr,
        )
