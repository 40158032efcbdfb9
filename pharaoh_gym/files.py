"""Reading users' files with clear errors, and writing ours so that a crash leaves no half."""

import contextlib
import io
import json
import os
import re
import secrets
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

import platformdirs

from pharaoh_gym.errors import ArgumentError, FormatError

PathLike: TypeAlias = str | os.PathLike[str]

_PLAIN_LETTERS = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u00a0\u202f", '"""\'\'  ')
MAX_KEY_PARTS = 32
_TOML_STRING_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)|"(?:\\.|[^"\\\n])*"?|'''
    r"""'''.*?(?:'{3,5}|\Z)|'[^'\n]*'?|#[^\n]*""",
    re.DOTALL,
)
_LONG_KEY = re.compile(rf"(?:\.[\w \t-]++){{{MAX_KEY_PARTS}}}")

LOCK_FILE = ".lock"


def cache_folder() -> Path:
    """Where compiled kernels and solver tables go: `PHARAOH_GYM_CACHE`, or the user's cache."""
    chosen = os.environ.get("PHARAOH_GYM_CACHE")
    if chosen:
        return Path(chosen).expanduser()
    return platformdirs.user_cache_path("pharaoh-gym", appauthor=False)


def read_text(path: PathLike, *, most_megabytes: int = 256) -> str:
    """A text file as editors save it: UTF-8 or UTF-16, with any byte-order mark and line ends."""
    try:
        with as_path(path).open("rb") as file:
            data = file.read(most_megabytes * 10**6 + 1)
    except OSError as failure:
        raise FormatError(f"Cannot read {path}: {failure.strerror}.") from None
    if len(data) > most_megabytes * 10**6:
        raise FormatError(f"{path} is too large: the limit is {most_megabytes} MB.")
    try:
        text = io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()
    except UnicodeDecodeError as failure:
        line = data.count(b"\n", 0, failure.start) + 1
        raise FormatError(
            f"{path}, line {line}: this is not UTF-8. Save the file as UTF-8."
        ) from None
    if not text.strip():
        raise FormatError(f"{path} is empty.")
    return text


def read_json(path: PathLike) -> Any:
    """The value in a JSON file."""
    text = read_text(path)
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except FormatError as failure:
        raise FormatError(f"{path}: {failure}") from None
    except (ValueError, RecursionError) as failure:
        raise FormatError(f"{path} is cut short, or is not JSON: {failure}.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise FormatError(f"The key {key!r:.80} is given twice.")
    return table


def parse_toml(text: str, source: object) -> dict[str, Any]:
    """The table in TOML text. A word processor's curled quotes and hard spaces are forgiven."""
    try:
        with contextlib.suppress(tomllib.TOMLDecodeError):  # In a valid file, those are meant.
            return _load_toml(text)
        return _load_toml(text.translate(_PLAIN_LETTERS))
    except FormatError as failure:
        raise FormatError(f"{source}: {failure}") from None
    except (ValueError, RecursionError) as failure:
        raise FormatError(f"{source} is cut short, or is not TOML: {failure}.") from None


def _load_toml(text: str) -> dict[str, Any]:
    # The parser's memory grows with the square of the number of parts in a key.
    if _LONG_KEY.search(_TOML_STRING_OR_COMMENT.sub("_", text)):
        raise FormatError(f"A key has too many dotted parts: the limit is {MAX_KEY_PARTS}.")
    return tomllib.loads(text)


@contextlib.contextmanager
def lock_folder(folder: PathLike) -> Iterator[None]:
    """Keep other runs out of a folder for the length of a `with` block.

    The system releases the lock if the process dies. The empty file `LOCK_FILE` may stay behind.

    Args:
        folder: The folder to write. It is made if need be.

    Raises:
        ArgumentError: Another run holds the folder, in this process or another.
        OSError: The folder cannot be made or written.
    """
    import filelock  # It brings asyncio, which would slow every start.

    lock = filelock.FileLock(as_path(folder).absolute() / LOCK_FILE, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise ArgumentError(
            f"Another run is writing to {folder}. Wait for it to end, or choose another folder."
        ) from None
    try:
        yield
    finally:
        lock.release()


def write_atomically(path: PathLike, data: str | bytes | memoryview) -> None:
    """Replace the file at `path` in one step: a reader finds the old content or the new."""
    target, content = as_path(path), data.encode() if isinstance(data, str) else data
    if target.exists() and not target.is_file():  # A device or a pipe must stay what it is.
        target.write_bytes(content)
        return
    target = Path(os.path.realpath(target))  # So must a link.
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part")
    try:
        draft.write_bytes(content)
        draft.replace(target)
    except OSError as failure:
        raise OSError(failure.errno, failure.strerror, str(path)) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def as_path(path: object) -> Path:
    """`path` with `~` expanded. Raises `ArgumentError` for what no system takes as a path."""
    if isinstance(path, str | os.PathLike):
        with contextlib.suppress(TypeError, UnicodeError, RuntimeError):
            if b"\0" not in os.fsencode(path):
                return Path(path).expanduser()
    raise ArgumentError(f"Expected a file's path, not {path!r:.80}.")


def check_format(data: object, name: str, newest: int) -> None:
    """Refuse `data` unless it says that it is the format `name`, in a version up to `newest`."""
    if not isinstance(data, dict) or data.get("format") != name:
        raise FormatError(f'This is not a {name}: it should have "format": "{name}".')
    version = data.get("version")
    if type(version) is not int or version < 1:
        raise FormatError(f'The "version" of a {name} is a number from 1, not {version!r:.40}.')
    if version > newest:
        raise FormatError(
            f"This {name} has version {version}, and this release reads up to version {newest}. "
            "Upgrade pharaoh-gym."
        )
