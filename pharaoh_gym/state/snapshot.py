"""What a `State` and a `View` have in common: a record, and the questions that need no secrets."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pharaoh_gym import checks
from pharaoh_gym.engine import BY_CHANCE, CUT_OFF, MAX_CHOICES, PLAYING, Header
from pharaoh_gym.errors import IllegalMoveError
from pharaoh_gym.native.structs import Bytes
from pharaoh_gym.state import kernels

if TYPE_CHECKING:
    from pharaoh_gym.game import Game

# Reading a byte is ten times as fast as reading a field of a NumPy record.
TO_MOVE, STATUS, WINNERS = (Header.dtype.fields[key][1] for key in ("to_move", "status", "winners"))  # type: ignore[index]


class Snapshot:
    __slots__ = ("_record", "game")

    game: "Game"
    _record: Bytes

    @property
    def to_move(self) -> int:
        """The seat that decides next. Once the game is over, it is the seat that moved last."""
        return self._record.item(TO_MOVE)

    @property
    def is_over(self) -> bool:
        """Whether the game has ended, by its rules or by the cut-off."""
        return self._record.item(STATUS) != PLAYING

    @property
    def truncated(self) -> bool:
        """Whether the game was cut off."""
        return self._record.item(STATUS) == CUT_OFF

    @property
    def winners(self) -> list[int]:
        """The winning seats in order; empty until someone wins."""
        winners = self._record.item(WINNERS)
        return [seat for seat in range(self.game.num_players) if winners >> seat & 1]

    @property
    def fields(self) -> Any:
        """The read-only NumPy record, as in `Batch.states`."""
        records = self._record.view(self.game.state_dtype)
        records.flags.writeable = False
        return records[0]

    @property
    def board(self) -> Any:
        """This game's board, as read-only arrays: `game.board`, unless the game dealt its own."""
        return self.game.definition.board_of(self.fields)

    @property
    def map(self) -> Any:
        """The board as a dict that the option `map` takes, and whose `save` writes a map file.

        It is `None` in a game without that option.
        """
        return self.game.definition.map_of(self.fields)

    def legal_actions(self) -> list[int]:
        """The legal actions, in rising order."""
        actions = np.empty(MAX_CHOICES, np.int16)
        return actions[: kernels.list_legal(self.game.engine, self._record, actions)].tolist()

    def legal_moves(self) -> list[str]:
        """The same as `legal_actions`, as text."""
        texts = self.game.notations[self.to_move].texts
        return [texts[action] for action in self.legal_actions()]

    def move_text(self, action: int) -> str:
        """The text of any action, as the seat to move would make it."""
        return self.game.notations[self.to_move].texts[self._action_number(action)]

    def action(self, text: int | str) -> int:
        """The action of any move's text, in its short form or its long one, or of its number."""
        return self._parse(text)[0]

    def _parse(self, move: int | str) -> tuple[int, int]:
        if not isinstance(move, str):
            return self._action_number(move), BY_CHANCE
        notation = self.game.notations[self.to_move]
        parsed = notation.parse(move)
        if parsed is None:
            raise notation.unknown_move(move, self.legal_moves())
        return parsed

    def _action_number(self, action: Any) -> int:
        number = checks.as_integer(action)
        if number is None:
            raise IllegalMoveError(f"An action is an integer or a move's text, not {action!r:.80}.")
        if not 0 <= number < self.game.num_actions:
            last = self.game.num_actions - 1
            raise IllegalMoveError(f"Action {number} is out of range: actions are 0 to {last}.")
        return number

    def _seat(self, seat: object) -> int:
        return checks.whole_number(seat, "A seat", 0, self.game.num_players - 1)

    def _look(self, seat: int, mask_type: Any = np.bool_) -> tuple[Bytes, NDArray[Any]]:
        game = self.game
        observation = np.empty(game.observation_layout.size, np.uint8)
        mask = np.empty(game.num_actions, mask_type)
        kernels.look(game.engine, self._record, seat, observation, mask)
        return observation, mask

    def _resampled(self, seat: int, seed: int | None) -> Bytes:
        record = self._record.copy()
        kernels.resample(self.game.engine, record, seat, checks.seed_bits(seed))
        return record
