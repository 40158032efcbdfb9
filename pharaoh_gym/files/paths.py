"""Where files are."""

import contextlib
import os
from pathlib import Path
from typing import TypeAlias

import platformdirs

from pharaoh_gym.errors import ArgumentError

PathLike: TypeAlias = str | os.PathLike[str]


def as_path(path: object) -> Path:
    """`path` with `~` expanded. Raises `ArgumentError` for what no system takes as a path."""
    if isinstance(path, str | os.PathLike):
        with contextlib.suppress(TypeError, UnicodeError, RuntimeError):
            if b"\0" not in os.fsencode(path):
                return Path(path).expanduser()
    raise ArgumentError(f"Expected a file's path, not {path!r:.80}.")


def cache_folder() -> Path:
    """Where compiled kernels and solver tables go: `PHARAOH_GYM_CACHE`, or the user's cache."""
    chosen = os.environ.get("PHARAOH_GYM_CACHE")
    if chosen:
        return Path(chosen).expanduser()
    return platformdirs.user_cache_path("pharaoh-gym", appauthor=False)
