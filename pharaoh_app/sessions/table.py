"""A live game between people and agents."""

import os
import time
from collections.abc import Sequence
from pathlib import Path

import pharaoh_agents
from pharaoh_app.presenters import presenter_for
from pharaoh_app.presenters.base import Position, verb_of
from pharaoh_app.sessions.advice import Advice, Advisers
from pharaoh_app.sessions.players import is_human
from pharaoh_app.sessions.story import Line, Story
from pharaoh_gym import ArgumentError, IllegalMoveError, PharaohError, State, View


class AgentError(PharaohError):
    """An agent failed. The cause may name its cards, so only `__cause__` tells it."""


class Table:
    """The true state stays in here. All that it hands out is what `viewer` may see."""

    def __init__(
        self,
        states: Sequence[State],
        players: Sequence[str],
        names: Sequence[str],
        *,
        seed: int | None = None,
        adviser: str | None = None,
        save_path: Path | None = None,
    ) -> None:
        self.game = game = states[0].game
        if len(players) != game.num_players:
            raise ArgumentError(f"The game has {game.num_players} seats: name a player for each.")
        if save_path is not None and not _is_writable(save_path):
            raise ArgumentError(f"Cannot save to {save_path}: its folder cannot be written to.")
        self.presenter = presenter_for(game, names)
        self.advisers = Advisers(game, adviser)
        self.revision = 0
        """Rises with every change, so that a move chosen for an older position can be refused."""
        self._players = list(players)
        self._people = [seat for seat, player in enumerate(players) if is_human(player)]
        self._agents = {
            seat: pharaoh_agents.load(player, game, None if seed is None else seed + 1 + seat)
            for seat, player in enumerate(players)
            if seat not in self._people
        }
        self._story = Story(states, self.presenter)
        self._save_path = save_path
        self._saved = states[-1]
        self.viewer = self._people[0] if self._people else None
        """The person at the screen. With only agents at the table, a watcher sees everything."""
        self._changed()

    @property
    def _state(self) -> State:
        return self._story.states[-1]

    @property
    def position(self) -> Position:
        return self._story.seen(-1, self.viewer)

    @property
    def log(self) -> list[Line]:
        return [line for line in self._story.log(self.viewer) if not line.is_minor]

    @property
    def runs_by_itself(self) -> bool:
        """Whether the next move needs no person, so that `step` makes it."""
        return not self._state.is_over and not self._asks_a_person(self._state)

    @property
    def awaited(self) -> int | None:
        """The person who is to move, while another one still has the screen."""
        is_asked = not self._state.is_over and self._asks_a_person(self._state)
        return self._state.to_move if is_asked and self._state.to_move != self.viewer else None

    @property
    def decision(self) -> View | None:
        """The viewer's view, if the game waits for them."""
        if self._state.is_over or self.runs_by_itself or self.awaited is not None:
            return None
        return self._state.view(self._state.to_move)

    def _asks_a_person(self, state: State) -> bool:
        # Among several people, a question that was skipped would give a hand away.
        if self._people == [state.to_move]:
            moves = state.legal_moves()
            return len(moves) > 1 or verb_of(moves[0]) not in self.presenter.formalities
        return state.to_move in self._people

    def _changed(self) -> None:
        self.revision += 1
        if not self.presenter.has_secrets and self.awaited is not None:
            self.viewer = self.awaited

    def _own_view(self) -> View:
        view = self.decision
        if view is None:
            raise IllegalMoveError("The game is over." if self._state.is_over else "Not your move.")
        return view

    def hand_over(self) -> None:
        """Show the game to the person who is to move."""
        if self.awaited is not None:
            self.viewer = self.awaited
            self._changed()

    def play(self, move: int | str) -> None:
        """Make the viewer's move. Chance decides its outcome, whatever the text names."""
        view = self._own_view()
        self._story.add(view.action(move) if isinstance(move, str) else move)
        self._changed()

    def step(self) -> None:
        """Let the agents play, up to the next move that is worth a look."""
        while self.runs_by_itself:
            verb = self._play_for(self._state.view(self._state.to_move))
            self._changed()
            if verb not in self.presenter.brisk:
                break

    def _play_for(self, view: View) -> str:
        if view.seat not in self._agents:
            return self._story.add(view.legal_actions()[0])
        try:
            return self._story.add(view.action(self._agents[view.seat].act(view)))
        except Exception as failure:
            raise AgentError(f"{self.presenter.names[view.seat]} failed to move.") from failure

    def hint(self, adviser: str | None = None) -> Advice:
        return self.advisers.ask(self._own_view(), adviser)

    def _last_decision(self) -> int | None:
        indices = reversed(range(self._story.length))
        return next((i for i in indices if self._asks_a_person(self._story.states[i])), None)

    @property
    def why_no_undo(self) -> str | None:
        index = self._last_decision()
        if index is None:
            return "There is nothing to undo."
        if not self.presenter.has_secrets:
            return None
        line = self._story.log(self.viewer)[index]
        if line.seat != self.viewer:
            return "Another person has moved since your last move."
        if line.verb in self.presenter.revealing or self._state.is_over:
            return "That move stands, because it told you of hidden cards."
        return None

    def undo(self) -> None:
        """Go back to a person's last decision. The dice and cards to come stay the same."""
        index = self._last_decision()
        if self.why_no_undo or index is None:
            raise IllegalMoveError(self.why_no_undo)
        self._story.cut(index)
        self._changed()

    @property
    def is_unsaved(self) -> bool:
        """Whether to leave now would lose a person's unfinished game, or one that has a file."""
        is_wanted = self._save_path is not None or (self._people and not self._state.is_over)
        return bool(is_wanted) and self._state is not self._saved

    def save(self) -> Path:
        """Write the record to a file. It names the hidden cards, so it never goes to the page."""
        self._save_path = self._save_path or _free_path(self.game.name)
        self._state.record(players=self._players).save(self._save_path)
        self._saved = self._state
        return self._save_path.resolve()


def _is_writable(path: Path) -> bool:
    folder = next(each for each in path.resolve().parents if each.exists())
    return folder.is_dir() and os.access(folder, os.W_OK)


def _free_path(game: str) -> Path:
    stem, copy = f"{game}-{time.strftime('%Y%m%d-%H%M')}", 1
    folder = Path() if _is_writable(Path(stem)) else Path.home()
    path = folder / f"{stem}.json"
    while path.exists():
        copy += 1
        path = folder / f"{stem}-{copy}.json"
    return path
