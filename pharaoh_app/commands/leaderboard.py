"""`pharaoh-gym leaderboard`: rank stored scorecards."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    scorecards: Annotated[
        list[Path],
        Argument(
            metavar="SCORECARD...", help="Each a scorecard's .json file, or a folder of them."
        ),
    ],
    save: Annotated[
        Path | None, Option(metavar="FILE", dir_okay=False, help="Write here instead of printing.")
    ] = None,
) -> None:
    """Rank the scorecards that the benchmark wrote, as a page of Markdown."""
    from pharaoh_agents.benchmark import Scorecard, leaderboard
    from pharaoh_gym import ArgumentError
    from pharaoh_gym.files import write_atomically

    paths = []
    for given in scorecards:
        found = sorted(given.glob("*.json")) if given.is_dir() else [given]
        if not found:
            raise ArgumentError(f"{given} holds no .json file.")
        paths += found
    page = leaderboard(map(Scorecard.load, paths))
    if save:
        write_atomically(save, page)
    else:
        sys.stdout.write(page)
