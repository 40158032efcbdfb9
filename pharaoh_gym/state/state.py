"""One game in progress."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pharaoh_gym import checks
from pharaoh_gym.drawing.frame import framed
from pharaoh_gym.engine import BY_CHANCE, MAX_SEATS
from pharaoh_gym.engine.notation import list_moves
from pharaoh_gym.errors import IllegalMoveError
from pharaoh_gym.native.structs import Bytes
from pharaoh_gym.state import kernels
from pharaoh_gym.state.history import Log, Secrets, log_of, movers_of, moves_of
from pharaoh_gym.state.snapshot import STATUS, TO_MOVE, Snapshot
from pharaoh_gym.state.view import View

if TYPE_CHECKING:
    from pharaoh_gym.game import Game, Record

POSITION_FORMAT = "pharaoh-gym position"
POSITION_VERSION = 1


class State(Snapshot):
    """A whole game, hidden cards and future dice included. Get one from a `Game`."""

    __slots__ = ("_decided", "_log", "_origin", "_secrets")

    def __init__(self, game: "Game", record: Bytes, *, is_new: bool = False) -> None:
        self.game = game
        self._record = record
        self._origin = None if is_new else record.copy()
        self._log: Log = None
        self._secrets: tuple[Secrets, ...] = ((),) * MAX_SEATS
        # By seat, the history's length after its last choice. That a move was forced is a secret.
        self._decided = [0] * MAX_SEATS

    @property
    def scores(self) -> list[int]:
        """Every seat's true score, hidden points included."""
        seats = range(self.game.num_players)
        return [kernels.score(self.game.engine, self._record, seat) for seat in seats]

    @property
    def rewards(self) -> list[float]:
        """Zeros until the end. Then the winners share +1, and the others share -1."""
        players = self.game.num_players
        return [kernels.reward(self._record, players, seat) for seat in range(players)]

    @property
    def ending(self) -> str | None:
        """How the game ended, such as "cut-off"; `None` while it goes on."""
        if not self.is_over:
            return None
        return "cut-off" if self.truncated else self.game.definition.ending(self.fields)

    @property
    def history(self) -> list[str]:
        """The moves since this state was made or set up, with their chance outcomes."""
        return moves_of(self._log, *self._secrets)

    @property
    def movers(self) -> list[int]:
        """The seat that made each move of `history`."""
        return movers_of(self._log)

    def play(self, move: int | str) -> str:
        """Make a move, and return its text with its chance outcome, as "roll 3 4".

        Text that names an outcome brings it about. An illegal move raises `IllegalMoveError`.
        """
        game, seat = self.game, self._record.item(TO_MOVE)
        if isinstance(move, np.integer):
            move = int(move)
        if type(move) is int and 0 <= move < game.num_actions:
            action, outcome = move, BY_CHANCE
        else:
            action, outcome = self._parse(move)
            if outcome != BY_CHANCE:
                self._check_outcome(action, outcome)
        outcome, choices = kernels.play(game.engine, self._record, action, outcome)
        if outcome == kernels.ILLEGAL:
            raise self._illegal(action)

        notation, log = game.notations[seat], self._log
        index = log[2] if log else 0
        text = public_text = notation.texts[action]
        if outcome != BY_CHANCE:
            text = notation.long_text(action, outcome)
            witnesses = game.definition.witnesses(action, seat)
            if witnesses is None:
                public_text = text
            else:
                self._secrets = tuple(
                    (*known, (index, text)) if other in witnesses else known
                    for other, known in enumerate(self._secrets)
                )
        self._log = (log, public_text, index + 1, seat)
        if choices > 1:
            self._decided[seat] = index + 1
        return text

    def chance_outcomes(self, move: int | str) -> dict[str, float]:
        """The long forms of a legal move, with their probabilities. A sure move has just itself."""
        action = self._parse(move)[0]
        if action not in self.legal_actions():
            raise self._illegal(action)
        notation = self.game.notations[self.to_move]
        weights = self.game.definition.outcome_weights(self.fields, action)
        if not weights:
            return {notation.texts[action]: 1.0}
        return {
            notation.long_text(action, outcome): weight / sum(weights)
            for outcome, weight in enumerate(weights)
            if weight
        }

    def observe(self, seat: int) -> Bytes:
        """What `seat` may know, in the order of `game.observation_layout`."""
        return self._look(self._seat(seat))[0]

    @property
    def mask(self) -> NDArray[np.bool_]:
        """For each action, whether it is legal."""
        return self._look(self.to_move)[1]

    def full_observation(self, seat: int | None = None) -> Bytes:
        """The observation of `seat`, by default the one to move, and then all that is hidden."""
        seat = self.to_move if seat is None else self._seat(seat)
        out = np.empty(self.game.full_observation_layout.size, np.uint8)
        kernels.observe_fully(self.game.engine, self._record, seat, out)
        return out

    def view(self, seat: int) -> View:
        """What `seat` sees now. This is what an agent gets."""
        seat = self._seat(seat)
        record = self._record.copy()
        kernels.conceal(self.game.engine, record, seat)
        return View(self.game, record, seat, self._log, self._secrets[seat], self._decided[seat])

    def key(self, seat: int | None = None) -> bytes:
        """A hashable name for the position, or for what `seat` sees of it.

        It leaves out the generators, the history and the cut-off clock.
        """
        seen = self.full_observation(0) if seat is None else self.observe(seat)
        return bytes((self._record.item(STATUS), seat or 0)) + seen.tobytes()

    def clone(self, seed: int | None = None) -> "State":
        """An independent copy. It has the same dice and cards to come, unless given a seed."""
        twin = object.__new__(State)
        twin.game = self.game
        twin._record = self._record.copy()
        twin._origin = self._origin
        twin._log = self._log
        twin._secrets = self._secrets
        twin._decided = self._decided.copy()
        if seed is not None:
            kernels.reseed(twin._record, checks.seed_bits(seed))
        return twin

    def resample(self, seat: int, seed: int | None = None) -> "State":
        """A random world that `seat` cannot tell from this one. Its history starts empty."""
        return State(self.game, self._resampled(self._seat(seat), seed))

    def to_dict(self) -> dict[str, Any]:
        """The position as plain data, for `Game.state_from_dict`."""
        labels = {"format": POSITION_FORMAT, "version": POSITION_VERSION, "game": self.game.name}
        return labels | self.game.definition.write_position(self.fields)

    def record(self, **notes: Any) -> "Record":
        """The game so far, to save or replay. `notes` are any JSON values to keep with it."""
        start = None if self._origin is None else State(self.game, self._origin).to_dict()
        return self.game._new_record(tuple(self.history), start, notes)

    def _check_outcome(self, action: int, outcome: int) -> None:
        text = self.game.notations[self.to_move].long_text(action, outcome)
        possible = self.chance_outcomes(action)
        if text not in possible:
            raise IllegalMoveError(
                f"{text!r} cannot happen now. The possible outcomes are: {', '.join(possible)}."
            )

    def _illegal(self, action: int) -> IllegalMoveError:
        move = f"{self.move_text(action)!r} (action {action})"
        if self.is_over:
            return IllegalMoveError(f"{move} is illegal: the game is over.")
        reason = self.game.definition.why_illegal(self.fields, action)
        listing = list_moves(self.legal_moves())
        return IllegalMoveError(f"{move} is illegal for seat {self.to_move}: {reason}. {listing}")

    def __copy__(self) -> "State":
        return self.clone()

    def __deepcopy__(self, memo: object) -> "State":
        return self.clone()

    def __getstate__(self) -> tuple[Any, ...]:
        # Pickle would recurse down the linked log, and overflow the stack in a long game.
        history = moves_of(self._log), self._secrets, self.movers, self._decided
        return self.game, self._record.tobytes(), self._origin, *history

    def __setstate__(self, stored: tuple[Any, ...]) -> None:
        self.game, record, self._origin, moves, self._secrets, *later = stored
        movers, self._decided = later or ((), [len(moves)] * MAX_SEATS)
        self._record = np.frombuffer(record, np.uint8).copy()
        self._log = log_of(moves, movers)

    def __str__(self) -> str:
        return self.game.definition.draw_text(self)

    def _repr_svg_(self) -> str:
        return framed(self)

    def __repr__(self) -> str:
        status = f"over ({self.ending})" if self.is_over else f"seat {self.to_move} to move"
        return f"<State of {self.game.name}: {status}>"
