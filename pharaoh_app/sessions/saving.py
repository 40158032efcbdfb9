"""Where a live game is written, so that no write destroys another game or a person's save."""

import contextlib
import itertools
import os
import time
from pathlib import Path

from pharaoh_gym import ArgumentError, FormatError, Record


class SaveFiles:
    """One game's file. Once a person has saved to it, autosaves go to a second file beside it.

    A file is replaced only if it is empty, or holds what this game last left there. Otherwise the
    record goes to the next free name, such as `game-2.json`.

    Args:
        record: The game so far. A file that holds just this game may be replaced.
        path: The file that the person named. By default, a new one in the current folder.

    Raises:
        ArgumentError: The folder of `path` cannot be written to.
    """

    def __init__(self, record: Record, path: Path | None = None) -> None:
        if path is not None and not _is_writable(path):
            raise ArgumentError(f"Cannot save to {path}: its folder cannot be written to.")
        self._name = (path or _dated_path(record.game.name)).expanduser().absolute()
        self._contents: dict[Path, bytes] = {}
        self._saved: Path | None = None
        self._autosaved: Path | None = None
        if path is not None and _holds(self._name, record):
            self._contents[self._name] = self._name.read_bytes()

    def save(self, record: Record) -> Path:
        """Write a person's save, which only their next one replaces.

        Args:
            record: The game so far.

        Returns:
            The file's path.

        Raises:
            OSError: It cannot be written.
        """
        self._saved = self._write(record, self._saved or self._autosaved)
        if self._autosaved not in (None, self._saved) and self._is_own(self._autosaved):
            self._autosaved.unlink()
        self._autosaved = None
        return self._saved

    def autosave(self, record: Record) -> Path:
        """Write the game without touching a person's save.

        Args:
            record: The game so far.

        Returns:
            The file's path.

        Raises:
            OSError: It cannot be written.
        """
        self._autosaved = self._write(record, self._autosaved)
        return self._autosaved

    def _write(self, record: Record, path: Path | None) -> Path:
        if path is None or not self._may_replace(path):
            path = self._free_path()
        record.save(path)
        if path.is_file():
            self._contents[path] = path.read_bytes()
        return path

    def _free_path(self) -> Path:
        name = self._name
        copies = (name.with_stem(f"{name.stem}-{copy}") for copy in itertools.count(2))
        paths = itertools.chain([name], copies)
        return next(path for path in paths if path != self._saved and self._may_replace(path))

    def _is_own(self, path: Path) -> bool:
        return (
            path in self._contents and path.is_file() and path.read_bytes() == self._contents[path]
        )

    def _may_replace(self, path: Path) -> bool:
        """A device or a pipe has no size, and so counts as empty."""
        return not path.exists() or path.stat().st_size == 0 or self._is_own(path)


def _holds(path: Path, record: Record) -> bool:
    with contextlib.suppress(FormatError):
        if path.is_file():
            return Record.load(path).to_dict() | {"notes": {}} == record.to_dict() | {"notes": {}}
    return False


def _is_writable(path: Path) -> bool:
    folder = next(each for each in path.expanduser().resolve().parents if each.exists())
    return folder.is_dir() and os.access(folder, os.W_OK)


def _dated_path(game: str) -> Path:
    path = Path(f"{game}-{time.strftime('%Y%m%d-%H%M')}.json")
    return path if _is_writable(path) else Path.home() / path
