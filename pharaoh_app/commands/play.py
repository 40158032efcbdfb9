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
    game: Annotated[str, typer.Argument(help="A game's name, or a saved game's file.")],
    players: Annotated[
        list[str] | None,
        typer.Argument(help="One for each seat: you, or an agent. By default, you and heuristic."),
    ] = None,
    option: GameOptions = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Fixes the dice and the agents.")] = None,
    agent: Adviser = None,
    save: Annotated[
        Path | None,
        typer.Option(
            dir_okay=False,
            help="Where to save. By default, a new file in this folder. "
            "If the file holds something else, the game goes to a new one beside it.",
        ),
    ] = None,
    terminal: Terminal = False,
    port: Port = 0,
    browser: Browser = True,
) -> None:
    """Play in the browser or the terminal, or go on from a saved game."""
    from pharaoh_app.sessions.live import AgentError, LiveGame
    from pharaoh_app.sessions.players import page_names, terminal_names

    if not terminal:
        require_web()
    states, players = _set_up(game, players, option, seed)
    names = terminal_names(players) if terminal else page_names(players)
    live = LiveGame(states, players, names, seed=seed, adviser=agent, save_path=save, autosave=True)
    if _is_file(game):
        live.cover()

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # To say where the game is, too.
    try:
        with contextlib.suppress(KeyboardInterrupt):
            if terminal:
                from pharaoh_app.terminal import play

                play(live)
            else:
                from pharaoh_app.web.api import play_api
                from pharaoh_app.web.server import serve

                serve(play_api(live), port, browser=browser)
    except AgentError as failure:
        raise AgentError(f"{failure} {failure.__cause__!r}") from None
    finally:
        live.autosave()
        if live.saved_to and not live.is_unsaved:
            print(f"\nSaved to {live.saved_to}")
    if live.why_not_saved:
        raise OSError(live.why_not_saved)


def _is_file(source: str) -> bool:
    from pharaoh_gym import game_names

    return source.lower() not in game_names() and (
        Path(source).is_file() or bool(Path(source).suffix)
    )


def _set_up(
    source: str, players: list[str] | None, settings: list[str] | None, seed: int | None
) -> tuple[list["State"], list[str]]:
    """The game so far, and its players."""
    from pharaoh_app.sessions.advice import default_agent
    from pharaoh_app.sessions.players import HUMAN, saved_players
    from pharaoh_gym import ArgumentError, Record
    from pharaoh_gym.engine import MAX_SEATS

    if _is_file(source):
        if settings:
            raise ArgumentError("A saved game keeps its options, so --option does not apply.")
        record = Record.load(source)
        return record.states(seed), players or saved_players(record)
    if players and not 2 <= len(players) <= MAX_SEATS:
        raise ArgumentError(f"Name 2 to {MAX_SEATS} players, one a seat, as in: you heuristic")
    game = load_game(source, settings, **({"players": len(players)} if players else {}))
    opponents = [default_agent(game)] * (game.num_players - 1)
    return [game.new_state(seed)], players or [HUMAN, *opponents]
