"""`pharaoh-gym replay`: stepping through a record."""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from pharaoh_app.page_options import Adviser, Browser, Port, Terminal, require_web


def command(
    file: Annotated[Path, typer.Argument(help="A record, such as a saved game.")],
    seat: Annotated[
        int | None, typer.Option(help="Show what this seat saw. By default, everything.")
    ] = None,
    agent: Adviser = None,
    gif: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write an animated GIF, and stop.")
    ] = None,
    terminal: Terminal = False,
    port: Port = 0,
    browser: Browser = True,
) -> None:
    """Step through a recorded game, with an agent's opinion of each move."""
    from pharaoh_app.sessions.players import page_names, terminal_names
    from pharaoh_app.sessions.replay import Replay
    from pharaoh_gym import Record
    from pharaoh_gym.drawing import seat_names
    from pharaoh_gym.pictures import recorded_names, save_gif

    record = Record.load(file)
    if gif is not None:
        save_gif(record, gif, seat=seat)
        print(f"Wrote {gif}")
        return
    if not terminal:
        require_web()
    players, naming = recorded_names(record), terminal_names if terminal else page_names
    names = naming(players) if players else seat_names(record.game.num_players)
    session = Replay(record, names, agent)
    seat = session.check_seat(seat)

    with contextlib.suppress(KeyboardInterrupt):
        if terminal:
            from pharaoh_app.terminal import replay

            replay(session, seat)
        else:
            from pharaoh_app.web.api import replay_api
            from pharaoh_app.web.server import serve

            serve(replay_api(session, seat), port, browser=browser)
