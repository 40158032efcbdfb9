"""A record to step through."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from pharaoh_app.presenters import presenter_for
from pharaoh_app.sessions.advice import Advice, Advisers
from pharaoh_app.sessions.curve import Drop, as_chance, estimate_chances, has_values, largest_drops
from pharaoh_app.sessions.story import Story
from pharaoh_gym import ArgumentError, Record, checks


class Curve(NamedTuple):
    """One seat's game, with an entry for each position. A list is empty if nobody can tell."""

    judge: str | None
    """The agent whose values the chances are."""
    chances: list[float | None]
    solved: list[float]
    """The seat's share of the win with best play."""
    drops: list[Drop]


class Replay:
    """A recorded game. Move `index` is the one made from position `index`.

    Args:
        record: The game.
        names: What each seat is called.
        adviser: The agent to ask by default.
    """

    def __init__(self, record: Record, names: Sequence[str], adviser: str | None = None) -> None:
        self.game = record.game
        self.presenter = presenter_for(self.game, names)
        self.advisers = Advisers(self.game, adviser)
        self.story = Story(record.states(seed=0), self.presenter)
        moves = list(zip(self.story.states, record.moves, strict=False))
        self.actions = [state.action(move) for state, move in moves]
        self.blunders = self.presenter.blunders(self.story.states, self.actions)
        """The moves that gave away a win or a draw, or `None` if the game is not solved."""

    def check_seat(self, seat: object) -> int | None:
        """Check a seat from a person.

        Args:
            seat: A seat's number, or `None`.

        Returns:
            The seat, or `None` as given.

        Raises:
            ArgumentError: The game has no such seat.
        """
        last = self.game.num_players - 1
        return None if seat is None else checks.whole_number(seat, "The seat", 0, last)

    def check_index(self, index: object) -> int:
        """Check a position's number from a person.

        Args:
            index: How many moves have been made.

        Returns:
            The number.

        Raises:
            ArgumentError: The record has no such position.
        """
        return checks.whole_number(index, "The move's number", 0, self.story.length)

    def _may_see(self, seat: int | None, other: int) -> bool:
        return not self.presenter.has_secrets or seat in (None, other)

    def advice(self, index: int, seat: int | None, adviser: str | None = None) -> Advice | None:
        """Ask an adviser about one decision.

        Args:
            index: How many moves have been made.
            seat: The seat that looks on. `None` sees everything.
            adviser: One of `advisers.names`. By default, the first.

        Returns:
            Its opinion. `None` once the game is over, or if the mover's choices would give their
            cards away.

        Raises:
            PharaohError: The adviser is unknown, or cannot play this game.
        """
        state = self.story.states[index]
        if state.is_over or not self._may_see(seat, state.to_move):
            return None
        return self.advisers.ask(state.view(state.to_move), adviser)

    def scores(self, seat: int | None) -> list[list[int]]:
        """Follow everyone's points.

        Args:
            seat: The seat that looks on. `None` sees everything.

        Returns:
            Those of each position, as `seat` saw them. Empty if the game is not for points.
        """
        positions = (self.story.seen(index, seat) for index in range(self.story.length + 1))
        return list(itertools.takewhile(bool, map(self.presenter.scores, positions)))

    def curve(self, subject: int, seat: int | None, adviser: str | None = None) -> Curve:
        """Follow how the game went for one seat.

        Args:
            subject: Whose curve.
            seat: The seat that looks on. `None` sees everything.
            adviser: The judge, if it has values. Otherwise the first adviser that has judges.

        Returns:
            Its chances, and their largest drops.

        Raises:
            ArgumentError: The curve would tell `seat` of the subject's cards.
        """
        if not self._may_see(seat, subject):
            raise ArgumentError("A seat's view shows only its own curve.")
        names = [adviser or self.advisers.default, *self.advisers.names]
        judge = next((name for name in names if has_values(self.advisers.agent(name))), None)
        states, players = self.story.states, self.game.num_players
        chances = estimate_chances(self.advisers.agent(judge), states, subject) if judge else []
        values = self.presenter.solved_values(states, subject)
        solved = [as_chance(value, players) for value in values]
        return Curve(judge, chances, solved, largest_drops(chances or solved))
