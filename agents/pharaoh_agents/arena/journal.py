"""The file of finished games, from which an interrupted contest resumes.

It is JSON Lines: a description of the contest, and then one line for each game, with a checksum.
"""

import itertools
import json
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from pharaoh_agents.arena.outcome import Outcome
from pharaoh_gym import FormatError, checks
from pharaoh_gym.errors import naming
from pharaoh_gym.files import check_format, write_atomically

JOURNAL_FORMAT = "pharaoh-gym arena journal"
JOURNAL_VERSION = 2


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self, check_header: Callable[[dict[str, Any]], None]) -> Iterator[Outcome]:
        """The games that the file has, if there is one, once its first line has been checked."""
        if not self.path.exists():
            return
        with self.path.open("rb") as file:
            for number, line in enumerate(itertools.chain([file.readline()], file), 1):
                with naming(f"{self.path}, line {number}"):
                    if number == 1:
                        header = _parse(line if line.endswith(b"\n") else b"")
                        check_format(header, JOURNAL_FORMAT, JOURNAL_VERSION)
                        check_header(header)
                    elif not line.endswith(b"\n"):  # The run was killed while it wrote.
                        os.truncate(self.path, file.tell() - len(line))
                    elif line.strip():
                        yield _read_outcome(_parse(line))

    def start(self, description: dict[str, Any]) -> None:
        if not self.path.exists():
            header = {"format": JOURNAL_FORMAT, "version": JOURNAL_VERSION} | description
            write_atomically(self.path, json.dumps(header) + "\n")

    def add(self, outcomes: Iterable[Outcome]) -> None:
        with self.path.open("ab") as file:
            for outcome in outcomes:
                entry = outcome.model_dump(
                    exclude=None if outcome.fault else {"moves"}, exclude_none=True
                )
                file.write(json.dumps(entry | {"check": _checksum(entry)}).encode() + b"\n")


def _parse(line: bytes) -> dict[str, Any]:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        entry = None
    if not isinstance(entry, dict):
        raise FormatError("This is cut short, or is not a JSON object.")
    return entry


def _read_outcome(entry: dict[str, Any]) -> Outcome:
    if entry.pop("check", None) != _checksum(entry):
        raise FormatError("This game was edited or damaged. Delete the line to play it again.")
    return checks.parse(Outcome, entry, "key", FormatError)


def _checksum(entry: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(entry, sort_keys=True).encode())
