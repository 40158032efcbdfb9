"""What one seat sees of a game."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pharaoh_gym.drawing.frame import framed
from pharaoh_gym.native.structs import Bytes
from pharaoh_gym.state.history import Log, Secrets, log_of, movers_of, moves_of
from pharaoh_gym.state.snapshot import Snapshot

if TYPE_CHECKING:
    from pharaoh_gym.batch import Batch
    from pharaoh_gym.game import Game
    from pharaoh_gym.state.state import State


class View(Snapshot):
    """What one seat knows at one moment. It holds nothing else, not even privately."""

    __slots__ = ("_decided", "_log", "_secrets", "seat")

    def __init__(
        self,
        game: "Game",
        concealed: Bytes,
        seat: int,
        log: Log = None,
        secrets: Secrets = (),
        decided: int = 0,
    ) -> None:
        self.game = game
        self.seat = seat
        self._record = concealed
        self._log = log
        self._secrets = secrets
        self._decided = decided

    @property
    def observation(self) -> Bytes:
        return self._look(self.seat)[0]

    @property
    def mask(self) -> NDArray[np.bool_]:
        """For each action, whether this seat may play it now."""
        return self._look(self.seat)[1]

    @property
    def history(self) -> list[str]:
        """The moves so far, without the cards that this seat did not see."""
        return moves_of(self._log, self._secrets)

    @property
    def movers(self) -> list[int]:
        """The seat that made each move of `history`."""
        return movers_of(self._log)

    def describe(self) -> str:
        """Put all that this seat knows into plain words, for a person or a language model.

        Returns:
            The position, the moves from the seat's last decision on, and what each of its legal
            moves means. `game.rules_text` has the rules.
        """
        return self.game.definition.describe(self)

    def legal_actions(self) -> list[int]:
        """This seat's legal actions: none while another seat is to move."""
        return super().legal_actions() if self.seat == self.to_move else []

    def resample(self, seed: int | None = None) -> "State":
        """A random world that fits this view."""
        return self.game._state_at(self._resampled(self.seat, seed))

    def worlds(self, count: int, seed: int | None = None) -> "Batch":
        """A batch of `count` random worlds that fit this view. Its games do not restart."""
        batch = self.game.new_batch(count, seed, autoreset=False)
        batch[:] = self.resample(0)
        batch.resample(self.seat, seed)
        return batch

    def __reduce__(self) -> tuple[Any, ...]:
        stored = self.game, self._record.tobytes(), self.seat, moves_of(self._log), self._secrets
        return _unpickle_view, (*stored, self.movers, self._decided)

    def __str__(self) -> str:
        return self.game.definition.draw_text(self)

    def _repr_svg_(self) -> str:
        return framed(self)

    def __repr__(self) -> str:
        return f"<View of {self.game.name} from seat {self.seat}>"


def _unpickle_view(
    game: "Game",
    record: bytes,
    seat: int,
    moves: list[str],
    secrets: Secrets,
    movers: Sequence[int] = (),
    decided: int | None = None,
) -> View:
    history = log_of(moves, movers), secrets, len(moves) if decided is None else decided
    return View(game, np.frombuffer(record, np.uint8).copy(), seat, *history)
