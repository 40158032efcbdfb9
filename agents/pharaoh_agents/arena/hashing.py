"""Hashing Python objects by what they hold, so that equal ones agree in every process.

A pickle's bytes would not do: they differ between processes for sets, tensors and local classes.
The names of this library's own classes and functions never count, so that they may change.
"""

import contextlib
import copyreg
import hashlib
import inspect
import io
import itertools
import os
import queue
import random
import re
import sys
import sysconfig
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from pharaoh_gym import Game

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_OURS = ("pharaoh_gym", "pharaoh_agents", "pharaoh_training", "faraon_env", "cheops_env")
GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)
_PLUMBING = (
    type(threading.Lock()),
    type(threading.RLock()),
    threading.local,
    queue.SimpleQueue,
    Executor,
    io.TextIOWrapper,
    io.BufferedWriter,
)
_MOST_FILES = 100_000
_MOST_BYTES_READ = 10**9
"""In a larger folder, the files count by their sizes and times."""


class OpaqueError(Exception):
    """A value does not show what it holds. The message describes it."""


class Files:
    """The hashes of the files and folders that agents name. Each is read once.

    Args:
        own_folder: The run's folder, whose changing content is no part of any agent.
    """

    def __init__(self, own_folder: Path | None = None) -> None:
        self._own_folder = own_folder and own_folder.resolve()
        self._known: dict[Path, bytes] = {}

    def hash(self, name: str | os.PathLike[str]) -> bytes:
        """Empty if `name` names nothing."""
        if isinstance(name, str) and not re.search(r"\w", name):  # "/" is mostly a separator.
            return b""
        try:
            path = Path(name).expanduser().resolve(strict=True)
        except (OSError, ValueError, RuntimeError):
            return b""
        if path not in self._known:
            self._known[path] = self._of_folder(path) if path.is_dir() else file_hash(path)
        return self._known[path]

    def _of_folder(self, folder: Path) -> bytes:
        files = list(itertools.islice(self._files_in(folder), _MOST_FILES + 1))
        if len(files) > _MOST_FILES:
            raise OpaqueError(f"the folder {folder}, with over {_MOST_FILES:,} files")
        stats = {file: file.stat() for file in files}
        is_large = sum(each.st_size for each in stats.values()) > _MOST_BYTES_READ
        digest = hashlib.sha256()
        for file, stat in sorted(stats.items()):
            content = (stat.st_size, stat.st_mtime_ns) if is_large else file_hash(file)
            digest.update(repr((file.relative_to(folder).parts, content)).encode())
        return digest.digest() if files else b""

    def _files_in(self, folder: Path) -> Iterator[Path]:
        for parent, folders, names in os.walk(folder, followlinks=True):
            is_own = Path(parent) == self._own_folder
            folders[:] = [] if is_own else [f for f in folders if not f.startswith((".", "__"))]
            files = (Path(parent, name) for name in names if not (is_own or name.startswith(".")))
            yield from filter(Path.is_file, files)


class Hasher:
    """Hashes one value, and all that it leads to."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self._met: dict[int, tuple[Any, str]] = {}  # It keeps them alive, so no id is used twice.

    def hash(self, value: Any) -> str:
        """Raises `OpaqueError` if two such values could differ unseen."""
        if id(value) not in self._met:
            self._met[id(value)] = value, "cycle"
            digest = hashlib.sha256(self.name_of(type(value)))
            for piece in self.listed(value):
                digest.update(piece if type(piece) is bytes else self.hash(piece).encode())
            self._met[id(value)] = value, digest.hexdigest()[:16]
        return self._met[id(value)][1]

    def name_of(self, named: type | FunctionType) -> bytes:
        return b"" if is_ours(named) else named.__qualname__.encode()

    def listed(self, value: Any) -> Iterable[Any]:
        try:
            return list(self.pieces(value))
        except (OpaqueError, RecursionError):
            raise
        except Exception as failure:  # Any object's own methods run here.
            raise OpaqueError(f"a {type(value).__qualname__}") from failure

    def pieces(self, value: Any) -> Iterable[Any]:
        """What `value` consists of: bytes, and further values."""
        if not isinstance(value, type | ModuleType):
            if has_attribute(value, "fingerprint"):
                return [declared_fingerprint(value)]
            if has_attribute(value, "__wrapped__") and not is_users(_wrapper_module(value)):
                return [value.__wrapped__]  # As numba.njit and functools.cache leave it.
            if has_attribute(value, "base_url") and not is_users(type(value).__module__):
                return [str(value.base_url)]  # A client, whose connections come and go.
        match value:
            case Game():
                return [value.name, value.version, value.options]
            case weakref.ref():
                return [value()]
            case _ if isinstance(value, _PLUMBING):
                return []
            case _ if type(value) in copyreg.dispatch_table:
                return [copyreg.dispatch_table[type(value)](value)]
        return self.plain_pieces(value)

    def plain_pieces(self, value: Any) -> Iterable[Any]:
        torch = sys.modules.get("torch")
        match value:
            case None | int() | float() | complex() | bytes():
                return [repr(value).encode()]
            case str() | os.PathLike():
                return [os.fsencode(value), self.files.hash(value)]
            case _ if isinstance(value, (*GENERATORS, *([torch.Generator] if torch else []))):
                return []  # Other random draws do not make another agent.
            case _ if torch and isinstance(value, torch.Tensor):
                return [value.detach().cpu().double().numpy()]
            case np.ndarray():
                return [value.shape, value.tolist() if value.dtype.hasobject else value.tobytes()]
            case set() | frozenset():
                return sorted(self.hash(each).encode() for each in value)
            case Mapping():
                return [frozenset(self.hash(item).encode() for item in value.items())]
            case list() | tuple():
                return value
            case ModuleType():
                return [file_hash(value.__file__)] if is_users(value.__name__) else []
            case type() | FunctionType():
                return [self.name_of(value), *self.code(value)]
            case CodeType():
                names = (name.encode() for name in value.co_names)
                return [value.co_code, *names, value.co_consts]
            case staticmethod() | classmethod():
                return [value.__func__]
            case property():
                return [value.fget]
        reduced = value.__reduce_ex__(4)
        return (list(each) if isinstance(each, Iterator) else each for each in reduced)

    def code(self, value: type | FunctionType) -> list[Any]:
        """What a class or a function consists of, and the outer names that it reads."""
        if isinstance(value, type):
            return [value.__bases__, members_of(value)] if is_users(value.__module__) else []
        if not is_users(value.__module__):
            return [list(inspect.getclosurevars(value).nonlocals.values())]
        outer, names = outer_names_of(value), _names(value.__code__)
        settings = {  # Such as `config.model`, which a program may have assigned.
            module.__name__: {name: vars(module)[name] for name in names & vars(module).keys()}
            for module in outer.values()
            if isinstance(module, ModuleType) and is_users(module.__name__)
        }
        return [value.__code__, value.__defaults__, value.__kwdefaults__, outer, settings]


def members_of(kind: type) -> dict[str, Any]:
    return {
        name: each
        for name, each in vars(kind).items()
        if isinstance(each, FunctionType) or not name.startswith(("__", "_abc"))
    }


def outer_names_of(function: FunctionType) -> dict[str, Any]:
    """The globals that a function may read, and its closure."""
    outer = {name: function.__globals__.get(name) for name in _names(function.__code__)}
    return outer | dict(inspect.getclosurevars(function).nonlocals)


def _names(code: CodeType) -> set[str]:
    inner = [each for each in code.co_consts if isinstance(each, CodeType)]
    return {name for name in code.co_names if not name.startswith("__")}.union(*map(_names, inner))


def _wrapper_module(wrapper: Any) -> str:
    """Where a wrapper's code is. Its `__module__` is that of what it wraps."""
    is_function = isinstance(wrapper, FunctionType)
    return wrapper.__globals__.get("__name__", "") if is_function else type(wrapper).__module__


def has_attribute(value: Any, name: str) -> bool:
    """Unlike `hasattr`, this is not taken in by an object that answers to any name."""
    return inspect.getattr_static(value, name, None) is not None


def declared_fingerprint(value: Any) -> Any:
    declared = value.fingerprint
    return declared() if callable(declared) else declared


def is_ours(named: type | FunctionType) -> bool:
    return str(named.__module__).partition(".")[0] in _OURS


def is_users(module: str | None) -> bool:
    path = getattr(sys.modules.get(module or ""), "__file__", None) or ""
    is_installed = path.startswith(_STANDARD_LIBRARY) or re.search(r"(site|dist)-packages", path)
    is_library = module in sys.builtin_module_names or is_installed
    return not (is_library or str(module).partition(".")[0] in _OURS)


def file_hash(path: Any) -> bytes:
    """Empty if `path` is no file."""
    with contextlib.suppress(OSError, ValueError, TypeError, RuntimeError):
        if (file := Path(path).expanduser()).is_file():
            with file.open("rb") as content:
                return hashlib.file_digest(content, "sha256").digest()
    return b""
