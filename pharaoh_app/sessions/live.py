"""A live game between people and agents."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pharaoh_agents
import pharaoh_gym
from pharaoh_app.sessions.advice import Advice, Advisers
from pharaoh_app.sessions.players import is_human
from pharaoh_app.sessions.saving import SaveFiles
from pharaoh_app.sessions.story import Line, Story
from pharaoh_gym import ArgumentError, IllegalMoveError, PharaohError, Record, State, View
from pharaoh_gym.errors import unknown
from pharaoh_gym.presenter import Data, Position, presenter_for, verb_of


class AgentError(PharaohError):
    """An agent failed. The cause may name its cards, so only `__cause__` tells it."""


class LiveGame:
    """A game in play. The true state stays in here: it hands out only what `viewer` may see.

    Args:
        states: The game so far, from its first state to its present one.
        players: For each seat, "you" or an agent as `pharaoh_agents.load` takes it.
        names: What each seat is called.
        seed: Fixes the agents' choices.
        adviser: The agent that gives hints by default.
        save_path: Where to save. By default, a new file in the current folder.
        autosave: Whether to write the game to disk after every change.

    Raises:
        ArgumentError: A player is missing or unknown, or `save_path` cannot be written to.
    """

    def __init__(
        self,
        states: Sequence[State],
        players: Sequence[str],
        names: Sequence[str],
        *,
        seed: int | None = None,
        adviser: str | None = None,
        save_path: Path | None = None,
        autosave: bool = False,
    ) -> None:
        self._players, self._names, self._adviser = list(players), list(names), adviser
        self._people = [seat for seat, player in enumerate(players) if is_human(player)]
        self._save_path, self._autosaves = save_path, autosave
        self.revision = 0
        """Rises with every change, so that a move chosen for an older position can be refused."""
        self._begin(states, seed)

    def _begin(self, states: Sequence[State], seed: int | None) -> None:
        """All that can fail comes first, so that a failure leaves the game in play as it is."""
        game = states[0].game
        if len(self._players) != game.num_players:
            raise ArgumentError(f"The game has {game.num_players} seats: name a player for each.")
        files = SaveFiles(states[-1].record(), self._save_path)
        advisers = Advisers(game, self._adviser)
        self._agents = {
            seat: pharaoh_agents.load(player, game, None if seed is None else seed + 1 + seat)
            for seat, player in enumerate(self._players)
            if seat not in self._people
        }
        self.game, self.advisers, self._files = game, advisers, files
        self.presenter = presenter_for(game, self._names)
        self._story = Story(states, self.presenter)
        self._on_disk = self._state
        self._halfway: set[int] = set()
        """The positions between moves that a person made in one go. No undo stops at one."""
        self.saved_to: Path | None = None
        """The file that was written last."""
        self.why_not_saved: str | None = None
        """What kept the last autosave from the disk."""
        self.viewer = self._people[0] if self._people else None
        """The person who last had the screen. With agents alone, a watcher sees everything."""
        self.guards_hands = self.presenter.has_secrets and len(self._people) > 1
        """Whether several people share the screen, and must not see each other's hands."""
        self.is_covered = False
        """Whether anyone may be looking, so that the screen shows no hand until `hand_over`."""
        self._changed()

    @property
    def _state(self) -> State:
        return self._story.states[-1]

    @property
    def position(self) -> Position:
        """The present position, as the viewer sees it."""
        return self._story.seen(-1, self.viewer)

    def scene(self, labels: bool) -> Data:
        """Gather what the page draws.

        Args:
            labels: Whether to draw the numbers that moves use.

        Returns:
            The presenter's scene, with no hand in it while the game `is_covered`.
        """
        scene = self.presenter.scene(self.position, labels)
        return self.presenter.cover(scene, self.position) if self.is_covered else scene

    @property
    def log(self) -> list[Line]:
        """The moves worth telling, as the screen may show them now."""
        lines = (line for line in self._story.log(self.viewer) if not line.is_minor)
        return [line._replace(text=line.public_text) if self.is_covered else line for line in lines]

    @property
    def runs_by_itself(self) -> bool:
        """Whether the next move needs no person, so that `step` makes it."""
        return not self._state.is_over and not self._asks_a_person(self._state)

    @property
    def awaited(self) -> int | None:
        """The person who is to move, until they have the screen."""
        if self._state.is_over or self.runs_by_itself:
            return None
        seat = self._state.to_move
        return seat if self.is_covered or seat != self.viewer else None

    @property
    def decision(self) -> View | None:
        """The viewer's view, if the game waits for them."""
        if self._state.is_over or self.runs_by_itself or self.awaited is not None:
            return None
        return self._state.view(self._state.to_move)

    def _asks_a_person(self, state: State) -> bool:
        # Among several people, a question that was skipped would give a hand away.
        if self._people == [state.to_move]:
            return self.presenter.formality(state.view(state.to_move)) is None
        return state.to_move in self._people

    def _changed(self) -> None:
        self.revision += 1
        if self.guards_hands:
            is_to_cover = self.is_covered or not self._viewer_keeps_the_screen()
            self.is_covered = is_to_cover and not self._state.is_over
        elif self.awaited is not None:
            self.viewer = self.awaited
        if self._autosaves:
            self.autosave()

    def _viewer_keeps_the_screen(self) -> bool:
        """They do while they decide, and while agents answer them within their own turn."""
        if self.runs_by_itself:
            return self.presenter.turn_of(self.position) == self.viewer
        return self.decision is not None

    def _own_view(self) -> View:
        view = self.decision
        if view is None:
            raise IllegalMoveError("The game is over." if self._state.is_over else "Not your move.")
        return view

    def cover(self) -> None:
        """Among several people, show no hand until the one who is to move has the screen."""
        self.is_covered = self.guards_hands
        self._changed()

    def hand_over(self) -> None:
        """Show the game to the person who is to move."""
        if self.awaited is not None:
            self.viewer, self.is_covered = self.awaited, False
            self._changed()

    def play(self, *moves: int | str) -> None:
        """Make the viewer's move, or several in one go, such as those of a whole offer.

        Args:
            *moves: Actions, or moves' texts. Chance decides an outcome, whatever a text names.

        Raises:
            IllegalMoveError: One is illegal, or is not the viewer's to make. Then none is made.
        """
        start = self._story.length
        try:
            for move in moves:
                view = self._own_view()
                self._story.add(view.action(move))
                if self._story.length < start + len(moves):
                    self._check_may_go_on(view, move)
        except IllegalMoveError:
            self._story.cut(start)
            raise
        self._halfway.update(range(start + 1, self._story.length))
        self._changed()

    def _check_may_go_on(self, view: View, move: int | str) -> None:
        """Else an illegal next move would take this one back, and its error tell the outcome."""
        if self.game.definition.outcome_texts(view.action(move)) or self._reveals(-1):
            raise IllegalMoveError(f"See what comes of {move!r} before you make the next move.")

    def step(self) -> None:
        """Let the agents play, up to the next move that is worth a look.

        Raises:
            AgentError: An agent failed. It is still to move, so `step` may be tried again.
        """
        while self.runs_by_itself:
            verb = self._play_for(self._state.view(self._state.to_move))
            self._changed()
            if verb not in self.presenter.brisk:
                break

    def _play_for(self, view: View) -> str:
        if view.seat not in self._agents:
            return self._story.add(view.action(str(self.presenter.formality(view))))
        try:
            return self._story.add(view.action(self._agents[view.seat].act(view)))
        except Exception as failure:
            raise AgentError(f"{self.presenter.names[view.seat]} failed to move.") from failure

    def hint(self, adviser: str | None = None) -> Advice:
        """Ask an agent what it would do in the viewer's place.

        Args:
            adviser: One of `advisers.names`. By default, the first.

        Returns:
            Its opinion, from the viewer's view alone.

        Raises:
            PharaohError: The game does not wait for the viewer, or the adviser is unknown.
        """
        return self.advisers.ask(self._own_view(), adviser)

    def finish_draft(self, action: int, adviser: str | None = None) -> tuple[list[int], View]:
        """Ask an agent how it would go on from a move that begins a draft. Nothing is played.

        Args:
            action: A legal action of the viewer's.
            adviser: One of `advisers.names`. By default, the first.

        Returns:
            `action` and those that follow it to the draft's end, and the view before the last.

        Raises:
            PharaohError: The game does not wait for the viewer, or the adviser is unknown.
        """
        view, state, actions = self._own_view(), self._state.clone(), [action]
        while verb_of(view.move_text(actions[-1])) in self.presenter.drafting:
            state.play(actions[-1])
            view = state.view(view.seat)
            actions.append(next(iter(self.advisers.ask(view, adviser).ranking)))
        return actions, view

    def _last_decision(self) -> int | None:
        indices = (i for i in reversed(range(self._story.length)) if i not in self._halfway)
        return next((i for i in indices if self._asks_a_person(self._story.states[i])), None)

    def _reveals(self, index: int) -> bool:
        """Whether that move told the viewer of something hidden. Like a list, -1 is the last."""
        if not self.presenter.has_secrets or self.viewer is None:
            return False
        index %= self._story.length
        before, after = (self._story.states[i].view(self.viewer) for i in (index, index + 1))
        return after.is_over or self.presenter.reveals(before, after, after.history[-1])

    @property
    def why_no_undo(self) -> str | None:
        """Why `undo` would be refused, or `None` if it would not."""
        index = self._last_decision()
        if index is None:
            return "There is nothing to undo."
        undone = range(index, self._story.length)
        if self.guards_hands and any(self._story.states[i].to_move != self.viewer for i in undone):
            return "Another player has moved since your last move."
        if any(map(self._reveals, undone)):
            return "Your last move stands, because you have learned of hidden cards since."
        return None

    def undo(self) -> None:
        """Go back to a person's last decision. The dice and cards to come stay the same.

        Raises:
            IllegalMoveError: There is a `why_no_undo`.
        """
        index = self._last_decision()
        if self.why_no_undo or index is None:
            raise IllegalMoveError(self.why_no_undo)
        self._story.cut(index)
        self._halfway = {each for each in self._halfway if each < index}
        self._changed()

    def start_again(self, settings: Mapping[str, bool | str]) -> None:
        """Save this game, and begin a new one with the same players.

        Args:
            settings: New values for options among `presenter.settings`. The others stay.

        Raises:
            PharaohError: An option or its value is not offered, or the map or an agent refuses it.
            OSError: This game could not be saved. It goes on, as after any failure here.
        """
        offered = self.presenter.settings()
        for name, value in settings.items():
            if name not in offered:
                raise ArgumentError(unknown("setting", name, offered))
            if value not in offered[name].values:
                raise ArgumentError(unknown(name, value, map(str, offered[name].values)))
        self.autosave()
        if self.why_not_saved:
            raise OSError(self.why_not_saved)
        game = pharaoh_gym.load(self.game.name, **{**self.game.options, **settings})
        self._begin([game.new_state()], seed=None)

    def _record(self) -> Record:
        """It names the hidden cards, so it goes to the disk and never to the page."""
        return self._state.record(players=self._players)

    @property
    def is_unsaved(self) -> bool:
        """Whether to leave now would lose a move."""
        return self._state is not self._on_disk

    def save(self) -> Path:
        """Write the game to a file that no autosave replaces.

        Returns:
            The file's absolute path.

        Raises:
            OSError: The file cannot be written.
        """
        return self._written(self._files.save(self._record()))

    def autosave(self) -> None:
        """Write the game if it is unsaved. A failure sets `why_not_saved`, and play goes on."""
        try:
            if self.is_unsaved:
                self._written(self._files.autosave(self._record()))
        except OSError as failure:
            self.why_not_saved = f"The game could not be saved: {failure}"

    def _written(self, path: Path) -> Path:
        self.saved_to, self._on_disk, self.why_not_saved = path, self._state, None
        return path
