"""`pharaoh-gym play`: a game against agents, or other people."""

import contextlib
import signal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pharaoh_app.options import GameOptions, load_game
from pharaoh_app.page_options import Adviser, Browser, Port, Terminal, require_web

if TYPE_CHECKING:
    from pharaoh_gym import State


def command(
    game: Annotated[str, typer.Argument(help="cheops, faraon, or a saved game's file.")],
    players: Annotated[
        list[str] | None,
        typer.Argument(help="One for each seat: you, or an agent. By default, you and heuristic."),
    ] = None,
    option: GameOptions = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Fixes the dice and the agents.")] = None,
    agent: Adviser = None,
    save: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="Where to save. By default, a new file in this folder."),
    ] = None,
    terminal: Terminal = False,
    port: Port = 0,
    browser: Browser = True,
) -> None:
    """Play in the browser or the terminal, or go on from a saved game."""
    from pharaoh_app.sessions.players import page_names, terminal_names
    from pharaoh_app.sessions.table import AgentError, Table

    if not terminal:
        require_web()
    states, players = _set_up(game, players, option, seed)
    names = terminal_names(players) if terminal else page_names(players)
    table = Table(states, players, names, seed=seed, adviser=agent, save_path=save)

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the game is saved then too.
    try:
        with contextlib.suppress(KeyboardInterrupt):
            if terminal:
                from pharaoh_app.terminal import play

                play(table)
            else:
                from pharaoh_app.web.api import table_api
                from pharaoh_app.web.server import serve

                serve(table_api(table), port, browser=browser)
    except AgentError as failure:
        raise AgentError(f"{failure} {failure.__cause__!r}") from None
    finally:
        if table.is_unsaved:
            print(f"\nSaved to {table.save()}")


def _set_up(
    source: str, players: list[str] | None, settings: list[str] | None, seed: int | None
) -> tuple[list["State"], list[str]]:
    """The game so far, and its players."""
    from pharaoh_app.sessions.players import HUMAN, saved_players
    from pharaoh_gym import ArgumentError, Record, game_names
    from pharaoh_gym.engine import MAX_SEATS

    is_file = Path(source).is_file() or Path(source).suffix
    if is_file and source.lower() not in game_names():
        if settings:
            raise ArgumentError("A saved game keeps its options, so --option does not apply.")
        record = Record.load(source)
        return record.states(seed), players or saved_players(record)
    if players and not 2 <= len(players) <= MAX_SEATS:
        raise ArgumentError(f"Name 2 to {MAX_SEATS} players, one a seat, as in: you heuristic")
    game = load_game(source, settings, **({"players": len(players)} if players else {}))
    return [game.new_state(seed)], players or [HUMAN, *["heuristic"] * (game.num_players - 1)]
