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
from pharaoh_gym.state.snapshot import STATUS, TO_MOVE, Snapshot, unpickled_position
from pharaoh_gym.state.view import View

if TYPE_CHECKING:
    from pharaoh_gym.game import Game
    from pharaoh_gym.record import Record

POSITION_FORMAT = "pharaoh-gym position"
POSITION_VERSION = 1
_blank = object.__new__  # Looking it up would take a twentieth of a clone.


class State(Snapshot):
    """One whole game, with its hidden cards and its dice to come. Get one from a `Game`.

    `print` draws its board. `copy` and `pickle` keep its future as it is.
    """

    __slots__ = ("_decided", "_log", "_origin", "_secrets")

    def __init__(self, game: "Game", record: Bytes, *, is_new: bool = False) -> None:
        super().__init__(game, record)
        self._origin = None if is_new else record.copy()
        self._log: Log = None
        self._secrets: tuple[Secrets, ...] = ((),) * MAX_SEATS
        # By seat, the history's length after its last choice. That a move was forced is a secret.
        self._decided = [0] * MAX_SEATS

    @property
    def scores(self) -> list[int]:
        """Every seat's true score, hidden points included."""
        seats = range(self._game.num_players)
        return [kernels.score(self._game.engine, self._position, seat) for seat in seats]

    @property
    def rewards(self) -> list[float]:
        """Zeros until the end. Then the winners share +1, and the others share -1."""
        players = self._game.num_players
        return [kernels.reward(self._position, players, seat) for seat in range(players)]

    @property
    def ending(self) -> str | None:
        """How the game ended, such as "cut-off"; `None` while it goes on."""
        if not self.is_over:
            return None
        return "cut-off" if self.truncated else self._game.definition.ending(self.fields)

    @property
    def history(self) -> list[str]:
        """The moves since this state was made or set up, with their chance outcomes."""
        return moves_of(self._log, *self._secrets)

    @property
    def movers(self) -> list[int]:
        """The seat that made each move of `history`."""
        return movers_of(self._log)

    def play(self, move: int | str) -> str:
        """Make a move for the seat to move.

        Args:
            move: An action, as any kind of integer, or a move's text in any case and spacing. Text
                that names a chance outcome, as "roll 3 4", brings it about.

        Returns:
            The move's text, with its chance outcome.

        Raises:
            IllegalMoveError: The move is unknown or not allowed now. Then nothing has changed.
        """
        game, seat = self._game, self._position.item(TO_MOVE)
        if type(move) is not int and isinstance(move, np.integer):
            move = int(move)
        if type(move) is int and 0 <= move < game.num_actions:
            action, outcome = move, BY_CHANCE
        else:
            action, outcome = self._parse(move)
            if outcome != BY_CHANCE:
                self._check_outcome(action, outcome)
        outcome, choices = kernels.direct_play.call(game.engine, self._position, action, outcome)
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
            self._decided = self._decided.copy()  # Clones share it.
            self._decided[seat] = index + 1
        return text

    def chance_outcomes(self, move: int | str) -> dict[str, float]:
        """List what a legal move can lead to.

        Args:
            move: An action, as any kind of integer, or a move's text in any case and spacing.

        Returns:
            Each possible text of the move, with its probability. A sure move has just itself.

        Raises:
            IllegalMoveError: The move is unknown or not allowed now.
        """
        action = self._parse(move)[0]
        if action not in self.legal_actions():
            raise self._illegal(action)
        notation = self._game.notations[self.to_move]
        weights = self._game.definition.outcome_weights(self.fields, action)
        if not weights:
            return {notation.texts[action]: 1.0}
        return {
            notation.long_text(action, outcome): weight / sum(weights)
            for outcome, weight in enumerate(weights)
            if weight
        }

    def observe(self, seat: int) -> Bytes:
        """Give what one seat may know as numbers.

        Args:
            seat: Any seat.

        Returns:
            A fresh `uint8` array, in the order of `game.observation_layout`.

        Raises:
            ArgumentError: There is no such seat.
        """
        return self._look(self._seat(seat))[0]

    @property
    def mask(self) -> NDArray[np.bool_]:
        """For each action, whether it is legal."""
        return self._look(self.to_move)[1]

    def full_observation(self, seat: int | None = None) -> Bytes:
        """Give a seat's observation, followed by all that is hidden from it.

        Args:
            seat: Any seat. By default, the one to move.

        Returns:
            A fresh `uint8` array, in the order of `game.full_observation_layout`.

        Raises:
            ArgumentError: There is no such seat.
        """
        seat = self.to_move if seat is None else self._seat(seat)
        out = np.empty(self._game.full_observation_layout.size, np.uint8)
        kernels.observe_fully(self._game.engine, self._position, seat, out)
        return out

    def view(self, seat: int) -> View:
        """Give what one seat knows now. This is what an agent gets.

        Args:
            seat: Any seat.

        Returns:
            A view, which later moves do not change.

        Raises:
            ArgumentError: There is no such seat.
        """
        seat = self._seat(seat)
        raw = self._position.copy()
        kernels.conceal(self._game.engine, raw, seat)
        return View(self._game, raw, seat, self._log, self._secrets[seat], self._decided[seat])

    def key(self, seat: int | None = None) -> bytes:
        """Name the position, for a dict or a set.

        Args:
            seat: A seat, to name only what it sees.

        Returns:
            Bytes that leave out the generators, the history and the cut-off clock.

        Raises:
            ArgumentError: There is no such seat.
        """
        seen = self.full_observation(0) if seat is None else self.observe(seat)
        return bytes((self._position.item(STATUS), seat or 0)) + seen.tobytes()

    def clone(self, seed: int | None = None) -> "State":
        """Copy the game, with its history.

        Args:
            seed: Gives the copy the chance that `new_state(seed)` starts with. With None, it has
                the same dice and cards to come as this state.

        Returns:
            An independent state.
        """
        twin = _blank(State)
        twin._game = self._game
        twin._position = self._position.copy()
        twin._origin = self._origin
        twin._log = self._log
        twin._secrets = self._secrets
        twin._decided = self._decided
        if seed is not None:
            kernels.reseed(twin._position, checks.seed_bits(seed))
        return twin

    def resample(self, seat: int, seed: int | None = None) -> "State":
        """Deal a world that one seat cannot tell from this one.

        Args:
            seat: Any seat.
            seed: Fixes the hidden cards and the dice to come, which are unrelated to those of a
                game started with the same seed. None draws a fresh one.

        Returns:
            A state that gives the seat the same observation. Its history starts empty.

        Raises:
            ArgumentError: There is no such seat.
        """
        return State(self._game, self._resampled(self._seat(seat), seed))

    def to_dict(self) -> dict[str, Any]:
        """The position as plain data, for `Game.state_from_dict`."""
        labels = {"format": POSITION_FORMAT, "version": POSITION_VERSION, "game": self._game.name}
        return labels | self._game.definition.write_position(self.fields)

    def record(self, **notes: Any) -> "Record":
        """Write down the game so far.

        Args:
            **notes: Any JSON values to keep with it, such as `players=[...]`.

        Returns:
            A record, to save or to replay.
        """
        from pharaoh_gym.record import Record  # A record replays as states, so it comes later.

        start = None if self._origin is None else State(self._game, self._origin).to_dict()
        return Record(self._game, tuple(self.history), start, notes)

    def _check_outcome(self, action: int, outcome: int) -> None:
        text = self._game.notations[self.to_move].long_text(action, outcome)
        possible = self.chance_outcomes(action)
        if text not in possible:
            raise IllegalMoveError(
                f"{text!r} cannot happen now. The possible outcomes are: {', '.join(possible)}."
            )

    def _illegal(self, action: int) -> IllegalMoveError:
        move = f"{self.move_text(action)!r} (action {action})"
        if self.is_over:
            return IllegalMoveError(f"{move} is illegal: the game is over.")
        reason = self._game.definition.why_illegal(self.fields, action)
        listing = list_moves(self.legal_moves())
        return IllegalMoveError(f"{move} is illegal for seat {self.to_move}: {reason}. {listing}")

    def __copy__(self) -> "State":
        return self.clone()

    def __deepcopy__(self, memo: object) -> "State":
        return self.clone()

    def __getstate__(self) -> tuple[Any, ...]:
        # Pickle would recurse down the linked log, and overflow the stack in a long game.
        history = moves_of(self._log), self._secrets, self.movers, self._decided
        return self._game, self._position.tobytes(), self._origin, *history

    def __setstate__(self, stored: tuple[Any, ...]) -> None:
        self._game, raw, origin, moves, self._secrets, *later = stored
        movers, self._decided = later or ((), [len(moves)] * MAX_SEATS)
        self._position = unpickled_position(self._game, raw)
        self._origin = None if origin is None else unpickled_position(self._game, origin)
        self._log = log_of(moves, movers)

    def __str__(self) -> str:
        return self._game.definition.draw_text(self)

    def _repr_svg_(self) -> str:
        return framed(self)

    def __repr__(self) -> str:
        status = f"over ({self.ending})" if self.is_over else f"seat {self.to_move} to move"
        return f"<State of {self._game.name}: {status}>"
