"""What the commands that play many games share: their options, their folder and their output."""

import contextlib
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Option

Out = Annotated[
    Path | None,
    Option(metavar="FOLDER", help="Keep the games and the result here, and resume from here."),
]
Records = Annotated[bool, Option("--records", help="Save every game's record in the --out folder.")]
Json = Annotated[bool, Option("--json", help="Print JSON instead of tables.")]
Workers = Annotated[int | None, Option(help="How many processes; all cores by default.")]
Ray = Annotated[bool, Option("--ray", help="Play on Ray.")]
RayAddress = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on the Ray cluster at this address.")
]
Blunders = Annotated[
    bool | None,
    Option("--blunders/--no-blunders", help="Measure blunder rates, where true values are known."),
]
Progress = Annotated[bool, Option(help="Show the progress on standard error.")]


@contextlib.contextmanager
def resumable(out: Path | None, records: bool) -> Iterator[Path]:
    """`out`, or a temporary folder that stays only if the run is cut short or has forfeits."""
    from pharaoh_gym import ArgumentError
    from pharaoh_gym.errors import AgentUnavailableError

    if records and out is None:
        raise ArgumentError("--records needs a folder: add --out FOLDER.")
    folder = out or Path(tempfile.mkdtemp(prefix="pharaoh-arena-"))
    try:
        yield folder
    except BaseException as failure:
        if out is None and not any(folder.rglob("games.jsonl")):
            shutil.rmtree(folder)
        elif out is None or isinstance(failure, KeyboardInterrupt | AgentUnavailableError):
            print(f"To resume, run the same command with --out {folder}", file=sys.stderr)
        raise
    if out is None and any(folder.rglob("records")):
        print(f"The forfeited games' records are in {folder}", file=sys.stderr)
    elif out is None:
        shutil.rmtree(folder)


def show(result: Any, as_json: bool) -> None:
    from rich.console import Console

    if as_json:
        sys.stdout.write(result.to_json())
    else:
        Console(width=None if sys.stdout.isatty() else 120).print(result)
