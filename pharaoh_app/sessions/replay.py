"""A record to step through."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from pharaoh_agents.arena.ground_truth import ground_truth_of
from pharaoh_app.sessions.advice import Advice, Advisers
from pharaoh_app.sessions.curve import (
    Drop,
    as_chance,
    can_judge,
    estimate_chances,
    has_chances,
    largest_drops,
)
from pharaoh_app.sessions.story import Story
from pharaoh_gym import ArgumentError, Record, checks
from pharaoh_gym.presenter import presenter_for

_JUDGE = "ppo"


class Curve(NamedTuple):
    """One seat's game, with an entry for each position. A list is empty if nobody can tell."""

    judge: str | None
    """The agent that estimated the chances."""
    is_calibrated: bool
    """Whether it gave chances, and not values that were only rescaled."""
    chances: list[float | None]
    solved: list[float]
    """The seat's share of the win with best play."""
    drops: list[Drop]


class Replay:
    """A recorded game. Move `index` is the one made from position `index`.

    Args:
        record: The game.
        names: What each seat is called.
        adviser: The agent to ask by default. Without one it is `ppo`, if that can play the game.
    """

    def __init__(self, record: Record, names: Sequence[str], adviser: str | None = None) -> None:
        self.game = record.game
        self.presenter = presenter_for(self.game, names)
        self.advisers = Advisers(self.game, adviser, preferred=[_JUDGE])
        self.story = Story(record.states(seed=0), self.presenter)
        moves = list(zip(self.story.states, record.moves, strict=False))
        self.actions = [state.action(move) for state, move in moves]
        truth = ground_truth_of(self.game)
        self._truth = truth if truth and truth.is_solved(self.game) else None
        self.blunders: set[int] | None = None
        """The moves that gave away a win or a draw, or `None` if the game is not solved."""
        if self._truth:
            played = enumerate(zip(self.story.states, self.actions, strict=False))
            self.blunders = {index for index, move in played if truth.is_blunder(*move)}
        command = truth and truth.how_to_solve(self.game)
        self.how_to_solve = command and f"To get blunders marked, run this once: {command}"
        """What to do to get `blunders`, if they could be had and are not."""
        self._curves: dict[tuple[int, str | None], Curve] = {}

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
            Its opinion, with a verdict on the move. `None` once the game is over, or if the
            mover's choices would give their cards away.

        Raises:
            PharaohError: The adviser is unknown, or cannot play this game.
        """
        state = self.story.states[index]
        if state.is_over or not self._may_see(seat, state.to_move):
            return None
        played = self.actions[index] if index < len(self.actions) else None
        return self.advisers.ask(state.view(state.to_move), adviser, played)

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
            adviser: The judge, if it `can_judge`. Otherwise `ppo` judges, if it can.

        Returns:
            Its chances, and their largest drops.

        Raises:
            ArgumentError: The curve would tell `seat` of the subject's cards.
        """
        if not self._may_see(seat, subject):
            raise ArgumentError("A seat's view shows only its own curve.")
        names = [adviser or self.advisers.default, *filter(self.advisers.can_play, [_JUDGE])]
        judge = next((name for name in names if can_judge(self.advisers.agent(name))), None)
        if (subject, judge) not in self._curves:
            self._curves[subject, judge] = self._judged(subject, judge)
        return self._curves[subject, judge]

    def _judged(self, subject: int, judge: str | None) -> Curve:
        states, players = self.story.states, self.game.num_players
        agent = judge and self.advisers.agent(judge)
        chances = estimate_chances(agent, states, subject) if judge else []
        values = [self._truth.true_value(each, subject) for each in states] if self._truth else []
        solved = [as_chance(value, players) for value in values]

        def is_news(drop: Drop) -> bool:
            """A move that the judge expected, and that left nothing to chance, loses nothing."""
            state, action = states[drop.move], self.actions[drop.move]
            is_own = chances and chances[drop.move + 1] is not None and state.to_move == subject
            if not is_own or self.game.definition.outcome_texts(action):
                return True
            return self.advisers.ask(state.view(subject), judge, action).verdict == "differs"

        drops = largest_drops(chances or solved, is_news)
        return Curve(judge, has_chances(agent), chances, solved, drops)
