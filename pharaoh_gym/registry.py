"""Finding games and agents by name, through entry points, so that the core imports none."""

import functools
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from pharaoh_gym.errors import ArgumentError, unknown


@functools.cache
def _registered(group: str) -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=f"pharaoh_gym.{group}")}


def game_names() -> list[str]:
    """The names of the installed games, for `load`."""
    return sorted(_registered("games"))


def agent_names(game: str) -> list[str]:
    """The installed agents that play the game of this name."""
    return sorted(_agents(game))


def _agents(game: str) -> dict[str, EntryPoint]:
    found = {}
    for key, point in _registered("agents").items():
        owner, _, name = key.rpartition(".")
        if owner == game or (not owner and name not in found):
            found[name] = point
    return found


def find_game(name: str) -> Any:
    """The `Definition` class of a game."""
    return _find("game", name, _registered("games"))


def find_agent(game: str, name: str) -> Any:
    """The class of a named agent."""
    return _find(f"{game} agent", name, _agents(game))


def find_model_class(suffix: str) -> Any:
    """The class of the agent that plays a saved model with this suffix, such as "zip"."""
    return _find("kind of model", suffix, _registered("models"))


def find_trade_table(game: str) -> Any:
    """The `TradeTable` of a game, or None if it has none."""
    point = _registered("trades").get(game)
    return point and point.load()


def _find(what: str, name: str, points: dict[str, EntryPoint]) -> Any:
    if not isinstance(name, str) or name.lower() not in points:
        raise ArgumentError(unknown(what, name, points))
    return points[name.lower()].load()
