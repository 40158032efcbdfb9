"""The `pharaoh-gym` command."""

import importlib
import pkgutil
import sys
from importlib import metadata
from typing import Annotated

import typer

from pharaoh_app import commands


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print("pharaoh-gym", metadata.version("pharaoh-gym"))
        raise typer.Exit


_Version = Annotated[
    bool, typer.Option("--version", callback=_print_version, help="Print the version and exit.")
]


def build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def describe(version: _Version = False) -> None:
        """Play, solve, train and compare agents in the board games Cheops, Faraon and Catan."""

    for found in pkgutil.iter_modules(commands.__path__):
        module = importlib.import_module(f"{commands.__name__}.{found.name}")
        app.command(found.name.replace("_", "-"))(module.command)
    return app


def main() -> None:
    """Run the command line. A user's mistake gets a message and status 1, and no traceback."""
    try:
        build_app()(prog_name="pharaoh-gym")
    except Exception as failure:
        from pharaoh_gym import PharaohError

        if not isinstance(failure, PharaohError | OSError):
            raise
        sys.exit(f"Error: {failure}")
