"""`pharaoh-gym check-map`: is this map of Cheops or Catan typed right, and is it fair?"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from pharaoh_app.options import GameOptions, load_game, split_settings

if TYPE_CHECKING:
    from pharaoh_gym import State


def command(
    file: Annotated[str, typer.Argument(help="A map file, or a shipped map's name.")],
    name: Annotated[
        str | None,
        Option(
            "--game", metavar="GAME", help="catan, or else cheops. A shipped map knows its own."
        ),
    ] = None,
    games: Annotated[int, Option(min=0, help="How many games to play; 0 only draws.")] = 2000,
    agent: Annotated[str, Option(help="The compiled agent in every seat.")] = "heuristic",
    seed: Annotated[int, Option(min=0, help="Fixes every game.")] = 0,
    options: GameOptions = None,
    picture: Annotated[
        Path | None, Option(metavar="FILE", dir_okay=False, help="Also draw it as .svg or .png.")
    ] = None,
) -> None:
    """Draw a map with its numbers, and report seat balance and how games on it end.

    It takes the map as it is written, in Catan too. With `-o shuffle=true` it draws the seed's
    board, and plays each game on a new one.
    """
    from catan_env.definition import MAPS
    from cheops_env.map_file import map_names
    from pharaoh_app import map_report
    from pharaoh_gym import ArgumentError

    if "map" in split_settings(options):
        raise ArgumentError("The map is the first argument, so leave out the option 'map'.")
    name = (name or ("catan" if file.lower() in map_names(MAPS) else "cheops")).lower()
    if name not in ("catan", "cheops"):
        raise ArgumentError(f"Only catan and cheops have maps, and not {name!r:.40}.")
    game = load_game(name, options, map=file, shuffle=False)
    start = game.new_state(seed)
    if picture:
        _save_picture(start, picture)
    typer.echo(f"{start}\n\n{map_report.describe(game)}")
    if games:
        typer.echo(f"\n{map_report.play_and_report(game, agent, games, seed)}")


def _save_picture(start: "State", path: Path) -> None:
    import io

    from PIL import Image

    from pharaoh_gym import ArgumentError, pictures
    from pharaoh_gym.files import write_atomically

    suffix = path.suffix.lower()
    if suffix == ".svg":
        write_atomically(path, pictures.to_svg(start, labels=True))
    elif suffix == ".png":
        png = io.BytesIO()
        Image.fromarray(pictures.to_rgb(start, labels=True)).save(png, "PNG")
        write_atomically(path, png.getvalue())
    else:
        raise ArgumentError(f"--picture writes an .svg or a .png file, not {path.name!r}.")
