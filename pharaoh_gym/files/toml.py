"""Parsing TOML that a person typed."""

import contextlib
import re
import tomllib
from typing import Any

from pharaoh_gym.errors import FormatError

_PLAIN_LETTERS = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u00a0\u202f", '"""\'\'  ')
MAX_KEY_PARTS = 32
_TOML_STRING_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)|"(?:\\.|[^"\\\n])*"?|'''
    r"""'''.*?(?:'{3,5}|\Z)|'[^'\n]*'?|#[^\n]*""",
    re.DOTALL,
)
_LONG_KEY = re.compile(rf"(?:\.[\w \t-]++){{{MAX_KEY_PARTS}}}")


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
