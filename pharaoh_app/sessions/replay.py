"""A record to step through."""

from collections.abc import Sequence

from pharaoh_agents.faraon import blunders
from pharaoh_app.presenters import presenter_for
from pharaoh_app.sessions.advice import Advice, Advisers
from pharaoh_app.sessions.story import Story
from pharaoh_gym import Record, checks


class Replay:
    """Move `index` is the one made from position `index`. A `seat` of `None` sees everything."""

    def __init__(self, record: Record, names: Sequence[str], adviser: str | None = None) -> None:
        self.game = record.game
        self.presenter = presenter_for(self.game, names)
        self.advisers = Advisers(self.game, adviser)
        self.story = Story(record.states(seed=0), self.presenter)
        moves = list(zip(self.story.states, record.moves, strict=False))
        self.actions = [state.action(move) for state, move in moves]
        self.blunders: set[int] | None = None
        """The moves that gave away a win or a draw, if there is a solved table to tell."""
        if self.game.name == "faraon" and blunders.has_table(self.game):
            played = enumerate(zip(self.story.states, self.actions, strict=False))
            self.blunders = {
                i for i, (state, action) in played if blunders.is_blunder(state, action)
            }

    def check_seat(self, seat: object) -> int | None:
        last = self.game.num_players - 1
        return None if seat is None else checks.whole_number(seat, "The seat", 0, last)

    def check_index(self, index: object) -> int:
        return checks.whole_number(index, "The move's number", 0, self.story.length)

    def advice(self, index: int, seat: int | None, adviser: str | None = None) -> Advice | None:
        """`None` once the game is over, or if the mover's choices would give away their cards."""
        state = self.story.states[index]
        if state.is_over or (self.presenter.has_secrets and seat not in (None, state.to_move)):
            return None
        return self.advisers.ask(state.view(state.to_move), adviser)
