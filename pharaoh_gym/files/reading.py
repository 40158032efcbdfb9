"""Reading text and JSON as users really save them, and checking a format's version."""

import io
import json
from collections import Counter
from typing import Any

from pharaoh_gym.errors import FormatError
from pharaoh_gym.files.paths import PathLike, as_path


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
