"""Each game in words and shapes for people. A presenter gets only what its reader may see."""

from collections.abc import Sequence

from pharaoh_app.presenters.base import Presenter
from pharaoh_app.presenters.cheops import CheopsPresenter
from pharaoh_app.presenters.faraon import FaraonPresenter
from pharaoh_gym import ArgumentError, Game

_PRESENTERS: dict[str, type[Presenter]] = {"cheops": CheopsPresenter, "faraon": FaraonPresenter}


def presenter_for(game: Game, names: Sequence[str]) -> Presenter:
    if game.name not in _PRESENTERS:
        raise ArgumentError(f"Only {' and '.join(_PRESENTERS)} can be shown, not {game.name}.")
    return _PRESENTERS[game.name](game, names)
