"""The command-line options that `play` and `replay` share."""

from typing import Annotated

import typer

Terminal = Annotated[bool, typer.Option("--terminal", help="Use the terminal, and no browser.")]
Port = Annotated[
    int, typer.Option(min=0, max=65535, show_default=False, help="By default, any free port.")
]
Browser = Annotated[bool, typer.Option(help="Open the page, or only print its address.")]
Adviser = Annotated[
    str | None,
    typer.Option(
        "--agent",
        metavar="AGENT",
        help="The agent to ask. By default, heuristic in a game and ppo in a replay.",
    ),
]


def require_web() -> None:
    """Raise `MissingExtraError` unless the page's server is installed."""
    from pharaoh_gym.errors import require_extra

    require_extra("web", "starlette", "uvicorn")
