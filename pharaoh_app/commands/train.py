"""`pharaoh-gym train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from pharaoh_app.options import GameOptions, load_game, split_settings


def command(
    recipe: Annotated[
        str | None,
        typer.Argument(help="A shipped recipe's name, such as cheops or faraon, or a recipe file."),
    ] = None,
    folder: Annotated[
        Path | None, typer.Option(help="Where the run is kept.", show_default="runs/RECIPE")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on from the folder's last checkpoint.")
    ] = False,
    steps: Annotated[int | None, typer.Option(help="How many steps to learn from in all.")] = None,
    seed: int | None = None,
    device: Annotated[str | None, typer.Option(help="cpu, cuda, mps or auto.")] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Any recipe key, such as policy=mlp."),
    ] = None,
    option: GameOptions = None,
) -> None:
    """Train an agent with MaskablePPO."""
    from pharaoh_gym import ArgumentError
    from pharaoh_training import load_recipe, stored_recipe
    from pharaoh_training.reporting import train_with_report
    from pharaoh_training.run_folder import recipe_to_resume

    if recipe is None and not (resume and folder):
        raise ArgumentError("Name a recipe, such as cheops, or give --resume with a --folder.")
    folder = folder or Path("runs") / Path(recipe or "").stem
    named = load_recipe(recipe) if recipe else None
    chosen = named or stored_recipe(folder)

    flags = {"steps": steps, "seed": seed, "device": device}
    changes: dict[str, Any] = {key: value for key, value in flags.items() if value is not None}
    if option:
        game = load_game(chosen.game, option, **chosen.options)
        typed = dict(game.definition.options) | dict(game.options)  # The second omits defaults.
        names = (path.partition(".")[0] for path in split_settings(option))
        changes["options"] = {name: typed[name] for name in names}
    changes = split_settings(settings) | changes
    chosen = recipe_to_resume(folder, named, changes) if resume else chosen.changed(changes)
    train_with_report(chosen, folder, resume=resume)
