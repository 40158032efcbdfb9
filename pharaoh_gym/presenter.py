"""How a game is shown to people who play it, in the browser page and in a terminal."""

from collections.abc import Mapping, Sequence
from importlib.metadata import entry_points
from importlib.resources.abc import Traversable
from typing import Any, ClassVar, NamedTuple, TypeAlias

from pharaoh_gym.drawing import Overlays, Picture, seat_badge, svg
from pharaoh_gym.game import Game
from pharaoh_gym.state import State, View

Position: TypeAlias = State | View
"""A moment of a game, as a watcher of everything or as one seat sees it."""
Data: TypeAlias = dict[str, Any]
"""Plain values, ready for JSON."""


class Setting(NamedTuple):
    """An option that a person may choose for a new game. The page can give it no other value."""

    label: str
    values: Sequence[bool | str]
    current: bool | str
    """What the game in play has. It need not be among `values`."""


class Presenter:
    """Shows any game, as its own picture with a button for each legal move.

    A game does better by naming a subclass in the entry points `pharaoh_gym.presenters`. A
    presenter is handed only what its reader may see. A *verb* is the first word of a move.

    Args:
        game: The game with its options.
        names: What each seat is called.
    """

    static: ClassVar[Traversable | None] = None
    """The folder with `game.js` and `game.css`, which draw the `scene` in the page."""
    drafting: ClassVar[frozenset[str]] = frozenset()
    """The verbs that only begin or extend a draft, such as an offer. They involve no chance."""
    brisk: ClassVar[frozenset[str]] = frozenset()
    """The verbs after which a watcher needs no pause."""

    def __init__(self, game: Game, names: Sequence[str]) -> None:
        self.game = game
        self.names = list(names)
        self.has_secrets = game.full_observation_layout.size > game.observation_layout.size
        """Whether one seat may see what another may not."""

    def settings(self) -> Mapping[str, Setting]:
        """The options that the page offers for a new game, by their names."""
        return {}

    def goal(self) -> str:
        """How to win, in one sentence."""
        return ""

    def rules(self) -> dict[str, list[str]]:
        """The rules under the game's options, as paragraphs by their titles."""
        return {"Rules": self.game.rules_text.splitlines()}

    def scene(self, position: Position, labels: bool) -> Data:
        """Gather what the page draws.

        Args:
            position: A state, or one seat's view of it.
            labels: Whether to draw the numbers that moves use.

        Returns:
            The `board` as SVG, a `caption`, the `players`, and whatever else `game.js` needs.
        """
        picture = self.game.definition.draw_picture(position, Overlays(self.names, labels))
        return {
            "board": board_document(picture),
            "caption": picture.caption,
            "players": self.seats(position),
        }

    def cover(self, scene: Data, position: Position) -> Data:
        """Take out of a scene what only one seat may see.

        Args:
            scene: What `scene` made of `position`.
            position: One seat's view.

        Returns:
            A scene for anyone at the screen.
        """
        return scene | {"board": board_document(Picture(1, 1, "")), "caption": "Hands are hidden"}

    def prompt(self, view: View) -> str:
        """Say what is wanted now.

        Args:
            view: The view of the seat to move.

        Returns:
            A short sentence to the seat to move.
        """
        return "Choose a move."

    def tip(self, view: View) -> str:
        """Say what a newcomer should know for the decision at hand.

        Args:
            view: The view of the seat to move.

        Returns:
            A sentence or two, or nothing.
        """
        return ""

    def formality(self, view: View) -> str | None:
        """Find a move that a person need not be asked for.

        Args:
            view: The view of the seat to move.

        Returns:
            The move to make for them, or `None` if they have something to decide.
        """
        return None

    def refusals(self, view: View) -> dict[str, str]:
        """Say why the seat to move cannot use each control.

        Args:
            view: The view of the seat to move.

        Returns:
            Sentences, by the keys that `game.js` has for its controls.
        """
        return {}

    def choices(self, position: Position, actions: Sequence[int]) -> list[Data]:
        """Describe moves to choose from.

        Args:
            position: A state, or one seat's view of it.
            actions: Actions of the seat to move.

        Returns:
            For each, its `action`, `verb`, `label` and `route`, a list of points on the board.
        """
        moves = zip(actions, map(position.move_text, actions), strict=True)
        return [
            {"action": action, "verb": verb_of(move), "label": move, "route": []}
            for action, move in moves
        ]

    def tell(self, before: Position, after: Position, move: str) -> str:
        """Tell a move that was made.

        Args:
            before: The position before the move.
            after: The position after it.
            move: The move's text, as the reader saw it.

        Returns:
            A line for the log.
        """
        return f"{self.names[before.to_move]}: {move}."

    def is_minor(self, before: Position, after: Position, move: str) -> bool:
        """Judge whether a move is worth a line.

        Args:
            before: The position before the move.
            after: The position after the move.
            move: The move's text, as the reader saw it.

        Returns:
            Whether a live game's log does without it.
        """
        return False

    def reveals(self, before: View, after: View, move: str) -> bool:
        """Judge whether a move told a seat of something hidden, so that it must not be undone.

        Args:
            before: The seat's view before the move.
            after: Its view after the move.
            move: The move's text, as the seat saw it.

        Returns:
            Whether it did. Only the game can tell, so by default any move may have.
        """
        return True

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


def presenter_for(game: Game, names: Sequence[str]) -> Presenter:
    """Choose how to show a game.

    Args:
        game: The game with its options.
        names: What each seat is called.

    Returns:
        The presenter that the game registers, or else the plain one.
    """
    found = entry_points(group="pharaoh_gym.presenters", name=game.name)
    return (found[game.name].load() if found else Presenter)(game, names)


def counted(count: int, word: str) -> str:
    """Put a number before a noun whose plural adds an "s", as in "1 step" or "2 steps"."""
    return f"{count} {word}{'s' * (count != 1)}"


def verb_of(move: str) -> str:
    """The first word of a move's text."""
    return move.partition(" ")[0]


def board_document(picture: Picture) -> str:
    """A drawn board, as an SVG document for the page."""
    return svg.document(round(picture.width), round(picture.height), picture.content, title="Board")


def icon(drawn: str, title: str) -> str:
    """SVG elements that are centred on 0, as a document 40 units square with this title."""
    return svg.document(40, 40, svg.at((20, 20), drawn), title=title)
