"""What a text agent and its model said, as JSON Lines."""

import contextlib
import json
import re
import secrets
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pharaoh_gym import AgentUnavailableError, ArgumentError, FormatError
from pharaoh_gym.files import PathLike, as_path, check_format, write_atomically

TRANSCRIPT_FORMAT = "pharaoh-gym transcript"
TRANSCRIPT_VERSION = 2
_LABELS = {"format": TRANSCRIPT_FORMAT, "version": TRANSCRIPT_VERSION}
_NO_RESULT = dict.fromkeys(("run", "number", "ending", "reward"))
"""What is known only when the game is over. Version 1 lacks these keys."""


def read_transcripts(path: PathLike) -> list[dict[str, Any]]:
    """Read the decisions that text agents wrote down.

    Args:
        path: A folder of transcripts, or one file.

    Returns:
        A dict for each decision. Its `run`, `number`, `ending` and `reward` are None if its game
        was not finished, or if it was written by release 0.1.

    Raises:
        FormatError: A line is not a decision. The message names the file and the line.
        OSError: The path cannot be read.
    """
    place = as_path(path).expanduser()
    files = sorted(place.glob("[!.]*.jsonl")) if place.is_dir() else [place]
    return [decision for file in files for decision in _decisions(file)]


def _decisions(file: Path) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(file.read_bytes().splitlines(), 1):
        if line.strip():
            try:
                decision = json.loads(line)
                check_format(decision, TRANSCRIPT_FORMAT, TRANSCRIPT_VERSION)
            except (ValueError, FormatError) as failure:
                raise FormatError(f"{file}, line {number}: {failure}") from None
            yield decision | {key: decision.get(key) for key in _NO_RESULT}


class Transcript:
    """One agent's file in a folder that many agents and processes may share.

    Each decision is stored at once, so a run that stops loses none. When a game ends, its
    decisions move to a file of their own, with the result.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder.expanduser().absolute() / _fresh_name()
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as failure:
            raise ArgumentError(
                f"Cannot make the folder {folder} for transcripts: {failure.strerror}."
            ) from None

    def add(self, **decision: Any) -> None:
        """Append one decision as one line."""
        with self._writing(), self._path.open("a", encoding="utf-8") as file:
            file.write(_lines([_LABELS | decision | _NO_RESULT]))

    def finish(self, seat: int, **result: Any) -> None:
        """Move one seat's decisions to their own file, each with `result`."""
        with self._writing():
            decisions = list(_decisions(self._path)) if self._path.exists() else []
            finished = [each | result for each in decisions if each["seat"] == seat]
            if not finished:
                return
            write_atomically(
                self._free_path(seat, result["run"], result["number"]), _lines(finished)
            )
            if others := [each for each in decisions if each["seat"] != seat]:
                write_atomically(self._path, _lines(others))
            else:
                self._path.unlink()

    def _free_path(self, seat: int, run: str | None, number: int | None) -> Path:
        if run is None or number is None:
            return self._path.with_name(_fresh_name())
        path = self._path.with_name(re.sub(r"[^\w-]", "_", f"{run}-{number:06}-{seat}") + ".jsonl")
        if path.exists():  # The game was played again. Only the newest may join with the tables.
            replaced = path.with_name("replaced")
            replaced.mkdir(exist_ok=True)
            path.rename(replaced / f"{path.stem}-{_fresh_name()}")
        return path

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as failure:  # A full disk is not the agent's loss.
            raise AgentUnavailableError(f"Cannot write {self._path}: {failure.strerror}.") from None


def _fresh_name() -> str:
    return f"{secrets.token_hex(8)}.jsonl"


def _lines(decisions: Iterable[dict[str, Any]]) -> str:
    return "".join(json.dumps(decision) + "\n" for decision in decisions)
