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
        """Gather what the page draws.

        Args:
            position: A state, or one seat's view of it.
            labels: Whether to draw the numbers that moves use.

        Returns:
            The `board` as SVG, a `caption`, the `players`, and whatever else `script` needs.
        """

    def cover(self, scene: Data, position: Position) -> Data:
        """Take out of a scene what only one seat may see.

        Args:
            scene: What `scene` made of `position`.
            position: One seat's view.

        Returns:
            A scene for anyone at the screen.
        """
        return scene

    def rules(self) -> dict[str, str]:
        """The rules in short, true to the options: paragraphs by their titles, the goal first."""
        return {}

    @abstractmethod
    def prompt(self, view: View) -> str:
        """Say what is wanted now.

        Args:
            view: The view of the seat to move.

        Returns:
            A short sentence to the seat to move.
        """

    def tip(self, view: View) -> str:
        """Say what a newcomer should know for the decision at hand.

        Args:
            view: The view of the seat to move.

        Returns:
            A sentence or two, or nothing.
        """
        return ""

    def refusals(self, view: View) -> dict[str, str]:
        """Say why the seat to move cannot use each control.

        Args:
            view: The view of the seat to move.

        Returns:
            Sentences, by the keys that `script` has for its controls.
        """
        return {}

    @abstractmethod
    def choices(self, position: Position, actions: Sequence[int]) -> list[Data]:
        """Describe moves to choose from.

        Args:
            position: A state, or one seat's view of it.
            actions: Actions of the seat to move.

        Returns:
            For each, its `action`, `verb`, `label` and `route`, a list of points on the board.
        """

    @abstractmethod
    def tell(self, before: Position, after: Position, move: str) -> str:
        """Tell a move that was made.

        Args:
            before: The position before the move.
            after: The position after it.
            move: The move's text, as the reader saw it.

        Returns:
            A line for the log.
        """

    def is_minor(self, after: Position, move: str) -> bool:
        """Judge whether a move is worth a line.

        Args:
            after: The position after the move.
            move: The move's text, as the reader saw it.

        Returns:
            Whether a live game's log does without it.
        """
        return False

    def turn_of(self, position: Position) -> int:
        """Find whose turn it is.

        Args:
            position: A state, or one seat's view of it.

        Returns:
            That seat. Others may have to decide within its turn.
        """
        return position.to_move

    def scores(self, position: Position) -> list[int]:
        """Read everyone's points.

        Args:
            position: A state, or one seat's view of it.

        Returns:
            Each seat's, as the position shows them. Empty in a game that is not for points.
        """
        return []

    def blunders(self, states: Sequence[State], actions: Sequence[int]) -> set[int] | None:
        """Find the moves that gave away a win or a draw.

        Args:
            states: The game's states, in order.
            actions: The action that was taken in each.

        Returns:
            Their indices, or `None` if the game is not solved.
        """
        return None

    def solved_values(self, states: Sequence[State], seat: int) -> list[float]:
        """Look up the result of best play.

        Args:
            states: The game's states, in order.
            seat: Whose result.

        Returns:
            The seat's reward from each state. Empty if the game is not solved.
        """
        return []

    def how_to_solve(self) -> str | None:
        """What to do to get `blunders`, if they could be had and are not."""
        return None

    def seats(self, position: Position) -> list[Data]:
        """Describe the players.

        Args:
            position: A state, or one seat's view of it.

        Returns:
            Each seat's `name` and `badge`, and whether it is `to_move` or has `won`.
        """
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
    """Put a number before a noun.

    Args:
        count: How many.
        word: A noun whose plural adds an "s".

    Returns:
        Such as "1 step" or "2 steps".
    """
    return f"{count} {word}{'s' * (count != 1)}"


def verb_of(move: str) -> str:
    """Tell a move's kind.

    Args:
        move: The move's text.

    Returns:
        Its first word.
    """
    return move.partition(" ")[0]


def board_document(picture: Picture) -> str:
    """Wrap a board for the page.

    Args:
        picture: The drawn board.

    Returns:
        An SVG document.
    """
    return svg.document(round(picture.width), round(picture.height), picture.content, title="Board")


def icon(drawn: str, title: str) -> str:
    """Wrap a small drawing for the page.

    Args:
        drawn: SVG elements that are centred on 0.
        title: What it shows, for a screen reader.

    Returns:
        An SVG document, 40 units square.
    """
    return svg.document(40, 40, svg.at((20, 20), drawn), title=title)
