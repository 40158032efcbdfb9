"""A game as versioned JSON that replays with no generator."""

import json
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pharaoh_gym import checks
from pharaoh_gym.errors import ArgumentError, FormatError, PharaohError
from pharaoh_gym.files import PathLike, check_format, read_json, write_atomically

if TYPE_CHECKING:
    from pharaoh_gym.game import Game
    from pharaoh_gym.state import State

RECORD_FORMAT = "pharaoh-gym record"
RECORD_VERSION = 1


class _Stored(checks.Schema):
    format: str
    version: int
    game: str
    options: dict[str, Any]
    moves: list[str]
    start: dict[str, Any] | None = None
    notes: dict[str, Any] = {}  # noqa: RUF012 - Pydantic copies its defaults.


@dataclass(frozen=True)
class Record:
    """The moves of one game. Get one from `State.record` or `Record.load`."""

    game: "Game"
    moves: tuple[str, ...]
    """Every move as text, with its chance outcome."""
    start: Mapping[str, Any] | None = None
    """The position before the first move, unless that is the game's own start."""
    notes: Mapping[str, Any] = field(default_factory=dict)
    """Free JSON values, such as the players' names."""

    def states(self, seed: int | None = None) -> list["State"]:
        """The state before the first move, and after each. The seed serves only further play."""
        return [state.clone() for state in self._replay(seed)]

    def final_state(self, seed: int | None = None) -> "State":
        """The state after the last move, to inspect or to play on from."""
        return deque(self._replay(seed), maxlen=1)[0]

    def _replay(self, seed: int | None) -> Iterator["State"]:
        game, start = self.game, self.start
        state = game.new_state(seed) if start is None else game.state_from_dict(start, seed)
        yield state
        for number, move in enumerate(self.moves, 1):
            notation = game.notations[state.to_move]
            try:
                played = state.play(move)
            except PharaohError as failure:
                raise FormatError(f"Move {number} of the record: {failure}") from None
            if played != move and notation.parse(played) != notation.parse(move):
                raise FormatError(
                    f"Move {number} of the record, {move!r}, must name its chance outcome."
                )
            yield state

    def to_dict(self) -> dict[str, Any]:
        """The record as plain data."""
        return {
            "format": RECORD_FORMAT,
            "version": RECORD_VERSION,
            "game": self.game.name,
            "options": self.game.definition.stored_options(),
            "notes": dict(self.notes),
            "start": self.start,
            "moves": list(self.moves),
        }

    @classmethod
    def from_dict(cls, data: object) -> "Record":
        """Read what `to_dict` wrote, and check that every move replays."""
        from pharaoh_gym.game import load  # Games make records, so this import would be circular.

        check_format(data, RECORD_FORMAT, RECORD_VERSION)
        stored = checks.parse(_Stored, data, "record key", FormatError)
        try:
            game = load(stored.game, **stored.options)
        except ArgumentError as failure:
            raise FormatError(str(failure)) from None
        if game.definition.starts_by_chance:
            first, second = (game.state_from_dict(stored.start or {}, seed) for seed in (0, 1))
            if first.to_dict() != second.to_dict():
                raise FormatError("The record's 'start' lacks what chance dealt before move 1.")
        record = cls(game, tuple(stored.moves), stored.start, stored.notes)
        record.final_state(seed=0)
        return record

    def save(self, path: PathLike) -> None:
        try:
            text = json.dumps(self.to_dict(), indent=1, allow_nan=False)
        except (TypeError, ValueError) as failure:
            raise ArgumentError(f"A record's notes must be JSON values: {failure}.") from None
        write_atomically(path, text + "\n")

    @classmethod
    def load(cls, path: PathLike) -> "Record":
        data = read_json(path)
        try:
            return cls.from_dict(data)
        except FormatError as failure:
            raise FormatError(f"{path}: {failure}") from None
