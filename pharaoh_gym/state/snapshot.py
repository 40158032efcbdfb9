"""What a `State` and a `View` have in common: a position, and what needs no secrets."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy import empty
from numpy.typing import NDArray

from pharaoh_gym import checks
from pharaoh_gym.engine import BY_CHANCE, CUT_OFF, MAX_CHOICES, PLAYING, Header
from pharaoh_gym.errors import ArgumentError, IllegalMoveError
from pharaoh_gym.native.structs import Bytes
from pharaoh_gym.state import kernels

if TYPE_CHECKING:
    from pharaoh_gym.game import Game

_BYTE = np.dtype(np.uint8)  # With `empty`, it spares `_look` the slow lookups in NumPy's module.
# Reading a byte is ten times as fast as reading a field of a NumPy record.
TO_MOVE, STATUS, WINNERS = (Header.dtype.fields[key][1] for key in ("to_move", "status", "winners"))  # type: ignore[index]


class Snapshot:
    """The base of `State` and `View`."""

    __slots__ = ("_game", "_position")

    def __init__(self, game: "Game", raw: Bytes) -> None:
        try:
            is_sound = raw.shape == (game.state_dtype.itemsize,) and raw.dtype == np.uint8
        except AttributeError:
            is_sound = False
        if not (is_sound and raw.flags.carray):
            name = type(self).__name__
            raise ArgumentError(f"A {name} comes from a game, as by `new_state` and then `view`.")
        self._game, self._position = game, raw

    @property
    def game(self) -> "Game":
        """The rules and options."""
        return self._game

    @property
    def to_move(self) -> int:
        """The seat that decides next. Once the game is over, it is the seat that moved last."""
        return self._position.item(TO_MOVE)

    @property
    def is_over(self) -> bool:
        """Whether the game has ended, by its rules or by the cut-off."""
        return self._position.item(STATUS) != PLAYING

    @property
    def truncated(self) -> bool:
        """Whether the game was cut off."""
        return self._position.item(STATUS) == CUT_OFF

    @property
    def winners(self) -> list[int]:
        """The winning seats in order; empty until someone wins."""
        winners = self._position.item(WINNERS)
        return [seat for seat in range(self._game.num_players) if winners >> seat & 1]

    @property
    def fields(self) -> Any:
        """The position as a live, read-only NumPy record. Each game's page lists its fields."""
        return np.frombuffer(self._position.data.toreadonly(), self._game.state_dtype)[0]

    @property
    def board(self) -> Any:
        """This game's board, as read-only arrays: `game.board`, unless the game dealt its own."""
        return self._game.definition.board_of(self.fields)

    @property
    def map(self) -> Any:
        """The board as a dict that the option `map` takes, and whose `save` writes a map file.

        It is `None` in a game without that option.
        """
        return self._game.definition.map_of(self.fields)

    def legal_actions(self) -> list[int]:
        """The legal actions, in rising order."""
        actions = np.empty(MAX_CHOICES, np.int16)
        return actions[: kernels.list_legal(self._game.engine, self._position, actions)].tolist()

    def legal_moves(self) -> list[str]:
        """The same as `legal_actions`, as text."""
        texts = self._game.notations[self.to_move].texts
        return [texts[action] for action in self.legal_actions()]

    def move_text(self, action: int) -> str:
        """Put an action into words, as the seat to move would make it.

        Args:
            action: Any action, legal or not.

        Returns:
            Its text, such as "settle 41".

        Raises:
            IllegalMoveError: There is no such action.
        """
        return self._game.notations[self.to_move].texts[self._action_number(action)]

    def action(self, text: int | str) -> int:
        """Find the action that a move stands for, whether or not it is legal.

        Args:
            text: The move's text, with or without a chance outcome; or any kind of integer.

        Returns:
            The action's number.

        Raises:
            IllegalMoveError: There is no such move.
        """
        return self._parse(text)[0]

    def _parse(self, move: int | str) -> tuple[int, int]:
        if not isinstance(move, str):
            return self._action_number(move), BY_CHANCE
        notation = self._game.notations[self.to_move]
        parsed = notation.parse(move)
        if parsed is None:
            raise notation.unknown_move(move, self.legal_moves())
        return parsed

    def _action_number(self, action: Any) -> int:
        number = checks.as_integer(action)
        if number is None:
            raise IllegalMoveError(f"An action is an integer or a move's text, not {action!r:.80}.")
        if not 0 <= number < self._game.num_actions:
            last = self._game.num_actions - 1
            raise IllegalMoveError(f"Action {number} is out of range: actions are 0 to {last}.")
        return number

    def _seat(self, seat: object) -> int:
        return checks.whole_number(seat, "A seat", 0, self._game.num_players - 1)

    def _look(self, seat: int, mask_type: Any = np.bool_) -> tuple[Bytes, NDArray[Any]]:
        game = self._game
        observation = empty(game.observation_layout.size, _BYTE)
        mask = empty(game.num_actions, mask_type)
        kernels.direct_look.call(game.engine, self._position, seat, observation, mask)
        return observation, mask

    def _resampled(self, seat: int, seed: int | None) -> Bytes:
        raw = self._position.copy()
        # People use one seed for everything, and this world must not get the real game's dice.
        own_seed = checks.seed_for("resample", checks.seed_bits(seed))
        kernels.resample(self._game.engine, raw, seat, own_seed)
        return raw


def unpickled_position(game: "Game", stored: bytes | Bytes) -> Bytes:
    """One position of its own, from the bytes that a pickle of any release holds."""
    return game.definition.upgrade_positions(np.frombuffer(stored, np.uint8)[None])[0].copy()
