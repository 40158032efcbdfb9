"""Each game in words and shapes for people. A presenter gets only what its reader may see."""

from collections.abc import Sequence

from pharaoh_app.presenters.base import Presenter
from pharaoh_app.presenters.cheops import CheopsPresenter
from pharaoh_app.presenters.faraon import FaraonPresenter
from pharaoh_app.presenters.plain import PlainPresenter
from pharaoh_gym import Game

_PRESENTERS: dict[str, type[Presenter]] = {"cheops": CheopsPresenter, "faraon": FaraonPresenter}


def presenter_for(game: Game, names: Sequence[str]) -> Presenter:
    """Choose how to show a game.

    Args:
        game: The game with its options.
        names: What each seat is called.

    Returns:
        The game's own presenter, or else a plain one that makes each legal move a button.
    """
    return _PRESENTERS.get(game.name, PlainPresenter)(game, names)
