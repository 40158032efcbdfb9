"""The states of one game in order, and the log of them that each seat may read."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from pharaoh_gym import State
from pharaoh_gym.drawing.svg import Point
from pharaoh_gym.presenter import Position, Presenter, verb_of


class Line(NamedTuple):
    """One move in a log."""

    seat: int
    verb: str
    text: str
    route: list[Point]
    is_minor: bool
    public_text: str = ""
    """The text without the card that only some seats saw."""


class Story:
    """A game's states, from its first to its last.

    Args:
        states: The game so far.
        presenter: Who words its log.
    """

    def __init__(self, states: Sequence[State], presenter: Presenter) -> None:
        self.states = list(states)
        self._presenter = presenter
        self._logs: dict[int | None, list[Line]] = defaultdict(list)

    @property
    def length(self) -> int:
        """The number of moves."""
        return len(self.states) - 1

    def seen(self, index: int, seat: int | None) -> Position:
        """Look at one position.

        Args:
            index: How many moves have been made.
            seat: The seat that looks on. `None` sees everything.

        Returns:
            The seat's view, or the state itself.
        """
        return self.states[index] if seat is None else self.states[index].view(seat)

    def add(self, action: int) -> str:
        """Make a move.

        Args:
            action: An action of the seat to move.

        Returns:
            Its verb.

        Raises:
            IllegalMoveError: The action is illegal, and nothing changes.
        """
        state = self.states[-1].clone()
        move = state.play(action)
        self.states.append(state)
        return verb_of(move)

    def cut(self, length: int) -> None:
        """Take moves back.

        Args:
            length: How many to keep.
        """
        del self.states[length + 1 :]
        for log in self._logs.values():
            del log[length:]

    def log(self, seat: int | None) -> list[Line]:
        """Tell the game from one seat's views alone, so that it holds no secret.

        Args:
            seat: The seat that looks on. `None` sees everything.

        Returns:
            A line for each move.
        """
        log = self._logs[seat]
        moves = self.seen(-1, seat).history[len(self.states[0].history) + len(log) :]
        for index, move in enumerate(moves, len(log)):
            log.append(self._line(self.seen(index, seat), self.seen(index + 1, seat), move))
        return log

    def _line(self, before: Position, after: Position, move: str) -> Line:
        presenter, seat, action = self._presenter, before.to_move, before.action(move)
        (choice,) = presenter.choices(before, [action])
        text = public_text = presenter.tell(before, after, move)
        bare = before.move_text(action)
        if move != bare and before.game.definition.witnesses(action, seat) is not None:
            public_text = presenter.tell(before, after, bare)
        is_minor = bool(presenter.is_minor(before, after, move))
        return Line(seat, verb_of(move), text, choice["route"], is_minor, public_text)
