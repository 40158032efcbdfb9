"""Reading users' files with clear errors, and writing ours so that a crash leaves no half."""

import codecs
import json
import os
import secrets
from pathlib import Path
from typing import Any, TypeAlias

import platformdirs

from pharaoh_gym.errors import FormatError

PathLike: TypeAlias = str | os.PathLike[str]


def cache_folder() -> Path:
    """Where compiled kernels and solver tables go: `PHARAOH_GYM_CACHE`, or the user's cache."""
    chosen = os.environ.get("PHARAOH_GYM_CACHE")
    return Path(chosen) if chosen else platformdirs.user_cache_path("pharaoh-gym", appauthor=False)


def read_text(path: PathLike) -> str:
    """A text file as editors save it: UTF-8 or UTF-16, with any byte-order mark and line ends."""
    try:
        data = Path(path).read_bytes()
    except OSError as failure:
        raise FormatError(f"Cannot read {path}: {failure.strerror}.") from None
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError as failure:
        line = data.count(b"\n", 0, failure.start) + 1
        raise FormatError(f"{path}, line {line}: this is not UTF-8 text.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_json(path: PathLike) -> Any:
    """The value in a JSON file."""
    text = read_text(path)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as failure:
        raise FormatError(f"{path} is cut short, or is not JSON: {failure}.") from None


def write_atomically(path: PathLike, data: str | bytes) -> None:
    """Replace the file at `path` in one step: a reader finds the old content or the new."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
    try:
        draft.write_bytes(data.encode() if isinstance(data, str) else data)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def check_format(data: object, name: str, newest: int) -> None:
    """Refuse `data` unless it says that it is the format `name`, in a version up to `newest`."""
    if not isinstance(data, dict) or data.get("format") != name:
        raise FormatError(f'This is not a {name}: it should have "format": "{name}".')
    version = data.get("version")
    if type(version) is not int or version < 1:
        raise FormatError(f'The "version" of a {name} is a number from 1 up, not {version!r}.')
    if version > newest:
        raise FormatError(
            f"This {name} has version {version}, and this release reads up to version {newest}. "
            "Upgrade pharaoh-gym."
        )
