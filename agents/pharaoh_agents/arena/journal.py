"""The file of finished games, from which an interrupted contest resumes.

It is JSON Lines: the contest's settings, and then one line for each game, with a checksum.
"""

import json
import os
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pharaoh_agents.arena.outcome import Outcome
from pharaoh_gym import ArgumentError, FormatError, checks
from pharaoh_gym.files import check_format, write_atomically

JOURNAL_FORMAT = "pharaoh-gym arena journal"
JOURNAL_VERSION = 1


class Journal:
    def __init__(self, path: Path, settings: dict[str, Any]) -> None:
        """Start the file, or read the games that it has from a contest with the same settings."""
        self._path = path
        self.outcomes: dict[int, Outcome] = {}
        if not path.exists():
            header = {"format": JOURNAL_FORMAT, "version": JOURNAL_VERSION} | settings
            write_atomically(path, json.dumps(header) + "\n")
            return
        data = path.read_bytes()
        *lines, torn = data.split(b"\n")
        for number, line in enumerate(lines or [b""], 1):
            try:
                if number == 1:
                    self._check_header(_parse(line), settings)
                elif line.strip():
                    outcome = _read_outcome(_parse(line))
                    self.outcomes[outcome.number] = outcome
            except FormatError as failure:
                raise FormatError(f"{path}, line {number}: {failure}") from None
        if torn:  # The run was killed while it wrote. That game is played again.
            os.truncate(path, len(data) - len(torn))

    def add(self, outcomes: Iterable[Outcome]) -> None:
        with self._path.open("ab") as file:
            for outcome in outcomes:
                unwanted = None if outcome.fault else {"moves", "fault"}
                entry = outcome.model_dump(exclude=unwanted)
                file.write(json.dumps(entry | {"check": _checksum(entry)}).encode() + b"\n")

    def _check_header(self, header: dict[str, Any], settings: dict[str, Any]) -> None:
        check_format(header, JOURNAL_FORMAT, JOURNAL_VERSION)
        for key, value in json.loads(json.dumps(settings)).items():
            if header.get(key) != value:
                raise ArgumentError(
                    f"{self._path.parent} holds the games of another contest: "
                    f"{_difference(key, header.get(key), value)}. Choose a new folder."
                )


def _difference(key: str, old: Any, new: Any) -> str:
    if isinstance(old, dict) and isinstance(new, dict):
        name = next((name for name in new if old.get(name) != new[name]), key)
        if key == "agents":
            return f"the code, model, parameters or version of agent {name} have changed"
        return _difference(name, old.get(name), new.get(name)) if name != key else f"{key} differ"
    return f"it has {key} {old!r:.200}, and this one {new!r:.200}"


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
