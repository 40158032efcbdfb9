"""A view, read once for all the parts of its description."""

from collections.abc import Iterable
from typing import Any

from cheops_env.board import Board
from cheops_env.components import KIND_NAMES
from cheops_env.options import Options
from cheops_env.summary import Counts, summarise
from pharaoh_gym.state import View, telling


class Sight:
    """The view with its summary, and the facts that only its observation has."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.board: Board = view.board
        self.options: Options = view.game.definition.options
        self.fields = view.fields
        self.summary = summarise(view)
        self.names = telling.names_for(view)
        self._seen = view.game.observation_layout.split(view.observation)

    @staticmethod
    def counts(names: Iterable[str], row: Any) -> Counts:
        return dict(zip(names, row.tolist(), strict=True))

    def rates(self, host: int) -> Counts:
        """What the observer pays for one card at the harbours of `host`, who may be itself."""
        return self.counts(KIND_NAMES, self._seen["rates"][self._steps_to(host)])

    def reaches_rim(self, host: int) -> bool:
        """Whether the observer owns, or is linked to, a building of `host` on the rim."""
        return bool(self._seen["rim"][self._steps_to(host)])

    def _steps_to(self, seat: int) -> int:
        return (seat - self.view.seat) % self.options.players
