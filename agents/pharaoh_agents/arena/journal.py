"""The file of finished games, from which an interrupted contest resumes.

It is JSON Lines: the contest's settings, and then one line for each game, with a checksum.
"""

import itertools
import json
import os
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pharaoh_agents.arena.outcome import Outcome
from pharaoh_gym import ArgumentError, FormatError, checks
from pharaoh_gym.files import check_format, write_atomically

JOURNAL_FORMAT = "pharaoh-gym arena journal"
JOURNAL_VERSION = 1


class Journal:
    def __init__(self, path: Path, settings: dict[str, Any]) -> None:
        self._path, self._settings = path, settings

    def read(self) -> Iterator[Outcome]:
        """The games that the file has, if there is one. Its settings must be the same."""
        if not self._path.exists():
            return
        with self._path.open("rb") as file:
            for number, line in enumerate(itertools.chain([file.readline()], file), 1):
                try:
                    if number == 1:
                        self._check_header(_parse(line if line.endswith(b"\n") else b""))
                    elif not line.endswith(b"\n"):  # The run was killed while it wrote.
                        os.truncate(self._path, file.tell() - len(line))
                    elif line.strip():
                        yield _read_outcome(_parse(line))
                except FormatError as failure:
                    raise FormatError(f"{self._path}, line {number}: {failure}") from None

    def start(self) -> None:
        if not self._path.exists():
            header = {"format": JOURNAL_FORMAT, "version": JOURNAL_VERSION} | self._settings
            write_atomically(self._path, json.dumps(header) + "\n")

    def add(self, outcomes: Iterable[Outcome]) -> None:
        with self._path.open("ab") as file:
            for outcome in outcomes:
                entry = outcome.model_dump(
                    exclude=None if outcome.fault else {"moves"}, exclude_none=True
                )
                file.write(json.dumps(entry | {"check": _checksum(entry)}).encode() + b"\n")

    def _check_header(self, header: dict[str, Any]) -> None:
        check_format(header, JOURNAL_FORMAT, JOURNAL_VERSION)
        header.setdefault("parts", self._settings["parts"])  # The first release wrote none.
        check_settings(header, self._settings, self._path.parent)


def check_settings(stored: dict[str, Any], settings: dict[str, Any], folder: Path) -> None:
    """Refuse to go on in a folder whose games were played under other settings."""
    for key, value in json.loads(json.dumps(settings)).items():
        if stored.get(key) != value:
            raise ArgumentError(
                f"{folder} holds the games of another contest: "
                f"{_difference(key, stored.get(key), value)}. Choose a new folder."
            )


def _difference(key: str, old: Any, new: Any) -> str:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return f"it has {key} {old!r:.200}, and this one {new!r:.200}"
    name = _first_change(old, new)
    if key not in ("agents", "parts"):
        return _difference(name, old.get(name), new.get(name))
    parts = old.get(name), new.get(name)
    detail = f" (its {_first_change(*parts)})" if all(type(p) is dict for p in parts) else ""
    return f"the code, model, parameters or version of agent {name} have changed{detail}"


def _first_change(old: Any, new: Any) -> str:
    return next(name for name in new | old if old.get(name, ...) != new.get(name, ...))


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
