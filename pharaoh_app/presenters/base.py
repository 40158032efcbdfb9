"""What the page and the terminal need to know of a game."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, TypeAlias

from pharaoh_gym import Game, State, View
from pharaoh_gym.drawing import Picture, seat_badge, svg

Position: TypeAlias = State | View
"""A moment of a game, as a watcher of everything or as one seat sees it."""
Data: TypeAlias = dict[str, Any]
"""Plain values, ready for JSON."""


class Presenter(ABC):
    """A game for people. The sets below hold *verbs*: the first words of moves.

    Args:
        game: The game with its options.
        names: What each seat is called.
    """

    script: ClassVar[str] = "plain"
    """The file of `web/static`, without ".js", that draws the game's scene."""
    switches: ClassVar[Mapping[str, str]] = {}
    """The game's yes-or-no options that the page offers for a new game, each with its label."""
    revealing: ClassVar[frozenset[str]] = frozenset()
    """These show their player a hidden card."""
    formalities: ClassVar[frozenset[str]] = frozenset()
    """Nobody wants to be asked for one of these when it is the only legal move."""
    brisk: ClassVar[frozenset[str]] = frozenset()
    """A watcher needs no pause after these."""

    def __init__(self, game: Game, names: Sequence[str]) -> None:
        self.game = game
        self.names = list(names)
        self.has_secrets = game.full_observation_layout.size > game.observation_layout.size
        """Whether one seat may see what another may not."""

    @abstractmethod
    def scene(self, position: Position, labels: bool) -> Data:
        """The `board` as SVG, a `caption`, the `players`, and whatever else the game shows."""

    def cover(self, scene: Data, position: Position) -> Data:
        """The `scene` of one seat's `position`, without what only that seat may see."""
        return scene

    def rules(self) -> dict[str, str]:
        """The rules in short, true to the options: paragraphs by their titles, the goal first."""
        return {}

    @abstractmethod
    def prompt(self, view: View) -> str:
        """What the seat to move is asked to do."""

    def tip(self, view: View) -> str:
        """What a newcomer should know for that decision."""
        return ""

    def refusals(self, view: View) -> dict[str, str]:
        """Why the seat to move cannot use a control, by the key that the script has for it."""
        return {}

    @abstractmethod
    def choices(self, position: Position, actions: Sequence[int]) -> list[Data]:
        """For each action, its `action`, `verb`, `label` and `route`, a list of points."""

    @abstractmethod
    def tell(self, before: Position, after: Position, move: str) -> str:
        """A move that was made, in plain words. `move` is its text as the reader saw it."""

    def is_minor(self, after: Position, move: str) -> bool:
        """Whether a live game's log does without this move."""
        return False

    def turn_of(self, position: Position) -> int:
        """The seat whose turn it is. Others may have to decide within it."""
        return position.to_move

    def scores(self, position: Position) -> list[int]:
        """Each seat's points as the position shows them. Empty in a game that is not for points."""
        return []

    def blunders(self, states: Sequence[State], actions: Sequence[int]) -> set[int] | None:
        """The indices of the actions that gave away a win or a draw; `None` if not solved."""
        return None

    def solved_values(self, states: Sequence[State], seat: int) -> list[float]:
        """The reward of `seat` with best play from each state. Empty if the game is not solved."""
        return []

    def how_to_solve(self) -> str | None:
        """What to do to get `blunders`, if they could be had and are not."""
        return None

    def seats(self, position: Position) -> list[Data]:
        """Each seat's `name` and `badge`, and whether it is `to_move` or has `won`."""
        return [
            {
                "name": name,
                "badge": icon(seat_badge(seat, (0, 0), 18), name),
                "to_move": seat == position.to_move and not position.is_over,
                "won": seat in position.winners,
            }
            for seat, name in enumerate(self.names)
        ]


def counted(count: int, word: str) -> str:
    """Such as "1 step" or "2 steps"."""
    return f"{count} {word}{'s' * (count != 1)}"


def verb_of(move: str) -> str:
    """The first word of a move."""
    return move.partition(" ")[0]


def board_document(picture: Picture) -> str:
    """An SVG document around a board."""
    return svg.document(round(picture.width), round(picture.height), picture.content, title="Board")


def icon(drawn: str, title: str) -> str:
    """A small SVG document around a drawing that is centred on 0."""
    return svg.document(40, 40, svg.at((20, 20), drawn), title=title)
