"""What one seat sees of a game."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pharaoh_gym import checks
from pharaoh_gym.drawing.frame import framed
from pharaoh_gym.native.structs import Bytes
from pharaoh_gym.state.history import Log, Secrets, log_of, movers_of, moves_of
from pharaoh_gym.state.snapshot import Snapshot, unpickled_position

if TYPE_CHECKING:
    from pharaoh_gym.batch import Batch
    from pharaoh_gym.game import Game
    from pharaoh_gym.state.state import State


class View(Snapshot):
    """What one seat knows at one moment. Get one from `State.view`.

    It holds nothing else, not even privately: no hidden card, and no generator.
    """

    __slots__ = ("_decided", "_log", "_secrets", "_viewer")

    def __init__(
        self,
        game: "Game",
        concealed: Bytes,
        seat: int,
        log: Log = None,
        secrets: Secrets = (),
        decided: int = 0,
    ) -> None:
        super().__init__(game, concealed)
        self._viewer = self._seat(seat)
        self._log = log
        self._secrets = secrets
        self._decided = decided

    @property
    def seat(self) -> int:
        """The seat whose view this is."""
        return self._viewer

    @property
    def observation(self) -> Bytes:
        """What the seat may know, in the order of `game.observation_layout`."""
        return self._look(self._viewer)[0]

    @property
    def mask(self) -> NDArray[np.bool_]:
        """For each action, whether this seat may play it now."""
        return self._look(self._viewer)[1]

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
        return self._game.definition.describe(self)

    def legal_actions(self) -> list[int]:
        """This seat's legal actions: none while another seat is to move."""
        return super().legal_actions() if self._viewer == self.to_move else []

    def resample(self, seed: int | None = None) -> "State":
        """Deal a world that this seat cannot tell from the real one.

        Args:
            seed: Fixes the hidden cards and the dice to come, which are unrelated to those of a
                game started with the same seed. None draws a fresh one.

        Returns:
            A state that gives this seat its present observation. Its history starts empty.
        """
        return self._game._state_at(self._resampled(self._viewer, seed))

    def worlds(self, count: int, seed: int | None = None) -> "Batch":
        """Deal many worlds that this seat cannot tell from the real one.

        Args:
            count: How many.
            seed: Fixes the hidden cards and the dice to come, which are unrelated to those of a
                game started with the same seed. None draws a fresh one.

        Returns:
            A batch in which each game gives this seat its present observation. None restarts.

        Raises:
            ArgumentError: A number is out of range.
        """
        own_seed = checks.seed_for("worlds", checks.seed_bits(seed))
        batch = self._game.new_batch(count, own_seed, autoreset=False)
        batch[:] = self.resample(0)
        batch.resample(self._viewer, seed)
        return batch

    def __reduce__(self) -> tuple[Any, ...]:
        stored = (
            self._game,
            self._position.tobytes(),
            self._viewer,
            moves_of(self._log),
            self._secrets,
        )
        return _unpickle_view, (*stored, self.movers, self._decided)

    def __str__(self) -> str:
        return self._game.definition.draw_text(self)

    def _repr_svg_(self) -> str:
        return framed(self)

    def __repr__(self) -> str:
        return f"<View of {self._game.name} from seat {self._viewer}>"


def _unpickle_view(
    game: "Game",
    raw: bytes,
    seat: int,
    moves: list[str],
    secrets: Secrets,
    movers: Sequence[int] = (),
    decided: int | None = None,
) -> View:
    history = log_of(moves, movers), secrets, len(moves) if decided is None else decided
    return View(game, unpickled_position(game, raw), seat, *history)
