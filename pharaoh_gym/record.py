"""The moves of one game, written down to save or replay."""

import json
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from pharaoh_gym import checks
from pharaoh_gym.errors import ArgumentError, FormatError, PharaohError, naming
from pharaoh_gym.files import PathLike, check_format, read_json, write_atomically
from pharaoh_gym.game import Game, load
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
    """The moves of one game, as versioned JSON. Get one from `State.record` or `Record.load`.

    It replays with no generator.

    Args:
        game: The rules and options.
        moves: Every move as text, with its chance outcome.
        start: The position before the first move, unless that is the game's own start.
        notes: Free JSON values, such as the players' names.
    """

    game: Game
    moves: tuple[str, ...]
    start: Mapping[str, Any] | None = None
    notes: Mapping[str, Any] = field(default_factory=dict)

    def states(self, seed: int | None = None) -> list[State]:
        """Replay the game.

        Args:
            seed: Fixes chance only for moves that you add. None draws a fresh one.

        Returns:
            The state before the first move, and the state after each.

        Raises:
            FormatError: A move does not replay.
        """
        return [state.clone() for state in self._replay(seed)]

    def final_state(self, seed: int | None = None) -> State:
        """Replay the game to its last move.

        Args:
            seed: Fixes chance only for moves that you add. None draws a fresh one.

        Returns:
            The state there, to inspect or to play on from.

        Raises:
            FormatError: A move does not replay.
        """
        return deque(self._replay(seed), maxlen=1)[0]

    def _replay(self, seed: int | None) -> Iterator[State]:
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
        """Read a record from plain data, and check that every move replays.

        Args:
            data: What `to_dict` gave.

        Returns:
            The record.

        Raises:
            FormatError: The data is damaged or from a newer release, or a move does not replay.
        """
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
        """Write the record as JSON. A reader finds the old file or the new one, never half.

        Args:
            path: The file. Its folder is made if need be.

        Raises:
            ArgumentError: The notes are not JSON values.
            OSError: The file cannot be written.
        """
        try:
            text = json.dumps(self.to_dict(), indent=1, allow_nan=False)
        except (TypeError, ValueError) as failure:
            raise ArgumentError(f"A record's notes must be JSON values: {failure}.") from None
        write_atomically(path, text + "\n")

    @classmethod
    def load(cls, path: PathLike) -> "Record":
        """Read a record's file, and check that every move replays. No code in it is run.

        Args:
            path: What `save` wrote.

        Returns:
            The record.

        Raises:
            FormatError: The file is missing, damaged or from a newer release.
        """
        data = read_json(path)
        with naming(path):
            return cls.from_dict(data)
