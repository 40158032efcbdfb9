"""Who plays each seat, and what they are called."""

import re
from collections.abc import Sequence

from pharaoh_gym import ArgumentError, Record, registry
from pharaoh_gym.drawing import SEAT_COLOUR_NAMES
from pharaoh_gym.drawing.svg import printable
from pharaoh_gym.pictures import recorded_names

HUMAN = "you"

_LONGEST_NAME = 120
_PARAMETER = r"(?!weights=|url=)[a-z_]+=[\w.+-]+"
_PLAIN_AGENT = re.compile(rf"(?P<name>[a-z-]+?)(-v\d+)?(:{_PARAMETER}(,{_PARAMETER})*)?")


def is_human(player: str) -> bool:
    """Tell people from agents.

    Args:
        player: A player's name.

    Returns:
        Whether it is "you", in any case.
    """
    return player.strip().lower() == HUMAN


def page_names(players: Sequence[str]) -> list[str]:
    """Name the seats for the page.

    Args:
        players: For each seat, "you" or an agent's name.

    Returns:
        Printable names. One that several seats share gets the seat's colour.
    """
    person = "You" if sum(map(is_human, players)) == 1 else "player"
    names = [person if is_human(player) else printable(player, _LONGEST_NAME) for player in players]
    return [
        f"{colour} {name}" if names.count(name) > 1 else name
        for colour, name in zip(SEAT_COLOUR_NAMES, names, strict=False)
    ]


def terminal_names(players: Sequence[str]) -> list[str]:
    """Name the seats for the terminal.

    Args:
        players: For each seat, "you" or an agent's name.

    Returns:
        Printable names with the seats' numbers, which the board and the moves use.
    """
    return [
        f"Seat {seat} ({printable(player, _LONGEST_NAME)})" for seat, player in enumerate(players)
    ]


def saved_players(record: Record) -> list[str]:
    """The players to go on with: people and registered agents, but no code, file or address.

    Args:
        record: A saved game.

    Returns:
        A player for each seat, from the record's notes.

    Raises:
        ArgumentError: The record names no players, or one that is not safe to load.
    """
    players, known = recorded_names(record), registry.agent_names(record.game.name)
    if players is None:
        raise ArgumentError("This record names no players. Name one for each seat after the file.")
    for player in players:
        plain = _PLAIN_AGENT.fullmatch(player)
        if not is_human(player) and (plain is None or plain["name"] not in known):
            raise ArgumentError(
                f"This record's player {printable(player, 80)!r} is not a plain registered agent. "
                "To load it, name a player for each seat after the file."
            )
    return players
