"""A view, read once for all the parts of its description."""

from collections.abc import Iterable
from typing import Any

from cheops_env.board import Board
from cheops_env.components import KIND_NAMES
from cheops_env.options import HexOptions
from cheops_env.summary import Counts, summarise
from pharaoh_gym.state import View, telling


class Sight:
    """The view with its summary, and the facts that only its observation has."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.board: Board = view.board
        self.options: HexOptions = view.game.definition.options
        self.fields = view.fields
        self.summary = summarise(view)
        self.rules = self.summary.rules
        self.names = telling.names_for(view)
        self._seen = view.game.observation_layout.split(view.observation)

    @staticmethod
    def counts(names: Iterable[str], row: Any) -> Counts:
        """The first entries of `row`, as many as have names."""
        return dict(zip(names, row.tolist(), strict=False))

    def rates(self, host: int) -> Counts:
        """What the observer pays for one card at the harbours of `host`, who may be itself."""
        rates = self._seen["rates"]
        return self.counts(KIND_NAMES, rates[self._steps_to(host)] if rates.ndim > 1 else rates)

    def reaches_rim(self, host: int) -> bool:
        """Whether the observer owns, or is linked to, a building of `host` on the rim."""
        return bool(self._seen["rim"][self._steps_to(host)])

    def _steps_to(self, seat: int) -> int:
        return (seat - self.view.seat) % self.options.players
