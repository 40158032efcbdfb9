"""What the page and the terminal need to know of a game."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, TypeAlias

from pharaoh_gym import Game, State, View, svg
from pharaoh_gym.drawing import Picture, seat_badge

Position: TypeAlias = State | View
Data: TypeAlias = dict[str, Any]
"""Plain values, ready for JSON."""


class Presenter(ABC):
    """The sets below hold *verbs*: the first words of moves."""

    has_secrets: ClassVar[bool] = False
    revealing: ClassVar[frozenset[str]] = frozenset()
    """These show their player a hidden card."""
    formalities: ClassVar[frozenset[str]] = frozenset()
    """Nobody wants to be asked for one of these when it is the only legal move."""
    brisk: ClassVar[frozenset[str]] = frozenset()
    """A watcher needs no pause after these."""

    def __init__(self, game: Game, names: Sequence[str]) -> None:
        self.game = game
        self.names = list(names)

    @abstractmethod
    def scene(self, position: Position, labels: bool) -> Data:
        """The `board` as SVG, a `caption`, the `players`, and whatever else the game shows."""

    @abstractmethod
    def prompt(self, view: View) -> str:
        """What the seat to move is asked to do."""

    @abstractmethod
    def choices(self, position: Position, actions: Sequence[int]) -> list[Data]:
        """For each action, its `action`, `verb`, `label` and `route`, a list of points."""

    @abstractmethod
    def tell(self, before: Position, after: Position, move: str) -> str:
        """A move that was made, in plain words. `move` is its text as the reader saw it."""

    def is_minor(self, after: Position, move: str) -> bool:
        """Whether a live game's log does without this move."""
        return False

    def seats(self, position: Position) -> list[Data]:
        return [
            {
                "name": name,
                "badge": icon(seat_badge(seat, (0, 0), 18), name),
                "to_move": seat == position.to_move and not position.is_over,
                "won": seat in position.winners,
            }
            for seat, name in enumerate(self.names)
        ]


def verb_of(move: str) -> str:
    return move.partition(" ")[0]


def board_document(picture: Picture) -> str:
    return svg.document(round(picture.width), round(picture.height), picture.content, title="Board")


def icon(drawn: str, title: str) -> str:
    """A small SVG document around a drawing that is centred on 0."""
    return svg.document(40, 40, svg.at((20, 20), drawn), title=title)
