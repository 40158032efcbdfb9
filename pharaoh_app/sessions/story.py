"""The states of one game in order, and the log of them that each seat may read."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from pharaoh_app.presenters.base import Position, Presenter, verb_of
from pharaoh_gym import State
from pharaoh_gym.svg import Point


class Line(NamedTuple):
    seat: int
    verb: str
    text: str
    route: list[Point]
    is_minor: bool


class Story:
    """A `seat` of `None` sees everything."""

    def __init__(self, states: Sequence[State], presenter: Presenter) -> None:
        self.states = list(states)
        self._presenter = presenter
        self._logs: dict[int | None, list[Line]] = defaultdict(list)

    @property
    def length(self) -> int:
        """The number of moves."""
        return len(self.states) - 1

    def seen(self, index: int, seat: int | None) -> Position:
        return self.states[index] if seat is None else self.states[index].view(seat)

    def add(self, action: int) -> str:
        """Make a move, and return its verb."""
        state = self.states[-1].clone()
        move = state.play(action)
        self.states.append(state)
        return verb_of(move)

    def cut(self, length: int) -> None:
        del self.states[length + 1 :]
        for log in self._logs.values():
            del log[length:]

    def log(self, seat: int | None) -> list[Line]:
        """A line for each move. It is made from the seat's views alone, so it holds no secret."""
        log = self._logs[seat]
        moves = self.seen(-1, seat).history[len(self.states[0].history) + len(log) :]
        for index, move in enumerate(moves, len(log)):
            before, after = self.seen(index, seat), self.seen(index + 1, seat)
            (choice,) = self._presenter.choices(before, [before.action(move)])
            text = self._presenter.tell(before, after, move)
            is_minor = bool(self._presenter.is_minor(after, move))
            log.append(Line(before.to_move, verb_of(move), text, choice["route"], is_minor))
        return log
