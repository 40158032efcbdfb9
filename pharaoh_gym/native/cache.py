"""The disk cache of compiled kernels.

Numba's own cache misses a change in a file that a kernel only imports, fails where nothing is
writable, and shares an index file that processes compiling at once overwrite. This one names each
entry by a hash of all that went into it, so an entry is never stale and never half written. An
entry begins with a checksum, because damaged machine code would crash the process that ran it.
"""

import contextlib
import functools
import hashlib
import importlib.util
import pickle
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import compiler, config, serialize

from pharaoh_gym.files import cache_folder, write_atomically

_IMPORT = re.compile(r"^(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w., ]+))", re.MULTILINE)
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_announced: set[str] = set()


class KernelCache:
    """The entries of one function, behind the interface that Numba's dispatcher calls."""

    def __init__(self, function: Callable[..., Any]) -> None:
        source = _source(function.__module__)
        self._package = source.top
        self._name = f"{function.__module__}.{function.__name__}"
        # Read now: the files may be edited before the first call, and the imported code is not.
        self._origin = source.fingerprint, function.__code__.co_firstlineno
        self._is_cacheable = bool(source.text) and function.__closure__ is None

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        if self._is_cacheable:
            with contextlib.suppress(OSError):
                entry = self._path(signature, context.codegen()).read_bytes()
                checksum, payload = entry[:_CHECKSUM_BYTES], entry[_CHECKSUM_BYTES:]
                if checksum == hashlib.sha256(payload).digest():
                    return compiler.CompileResult._rebuild(context, *pickle.loads(payload))
        if self._package not in _announced:
            _announced.add(self._package)
            print(f"Compiling {self._package} for its first use...", file=sys.stderr, flush=True)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if self._is_cacheable and not result.library.has_dynamic_globals:
            with contextlib.suppress(OSError):  # With nowhere to write, each process compiles.
                payload = serialize.dumps(result._reduce())
                entry = hashlib.sha256(payload).digest() + payload
                write_atomically(self._path(signature, result.codegen), entry)

    def _path(self, signature: Any, codegen: Any) -> Path:
        toolchain = (sys.version, numba.__version__, np.__version__, codegen.magic_tuple())
        settings = (config.BOUNDSCHECK, str(config.OPT))
        key = repr((self._origin, str(signature), toolchain, settings))
        digest = hashlib.sha256(key.encode()).hexdigest()[:24]
        return cache_folder() / "kernels" / f"{self._name}-{digest}"


class _Source:
    """A module's text, as it was when a kernel first needed it."""

    def __init__(self, name: str) -> None:
        module = sys.modules.get(name)
        self.name, self.top = name, name.partition(".")[0]
        self.spec = getattr(module, "__spec__", None)
        self._package = getattr(module, "__package__", None)
        self._file = Path(getattr(module, "__file__", None) or "")
        is_python = self._file.suffix == ".py" and self._file.is_file()
        self.text = self._file.read_text("utf-8", "replace") if is_python else ""

    @functools.cached_property
    def is_library(self) -> bool:
        """Whether this is an installed package that does not build on ours."""
        is_installed = not {"site-packages", "dist-packages"}.isdisjoint(self._file.parts)
        is_standard = self.name in sys.stdlib_module_names
        return (is_installed or is_standard) and "pharaoh_gym" not in self.text

    @functools.cached_property
    def imports(self) -> set[str]:
        """What the module imports at its top level, other than libraries."""
        found = set()
        for parent, names, wholes in _IMPORT.findall(self.text):
            with contextlib.suppress(ImportError):  # Such a line may be in a docstring.
                parent = importlib.util.resolve_name(parent, self._package)
            members = {f"{parent}.{name}" for name in re.findall(r"\w+|\*", names)}
            found |= {member if member in sys.modules else parent for member in members}
            found |= {name for name in re.findall(r"[\w.]+", wholes) if name in sys.modules}
        tops = {name: name.partition(".")[0] for name in found}
        return {
            name for name, top in tops.items() if top == self.top or not _source(top).is_library
        }

    @functools.cached_property
    def fingerprint(self) -> str:
        """A hash of the module, and of every module that its kernels could take code from."""
        reached, waiting = {self.name}, [self.name]
        while waiting:
            fresh = _source(waiting.pop()).imports - reached
            reached |= fresh
            waiting += fresh
        texts = (_source(name).text for name in sorted(reached))
        return hashlib.sha256("\0".join(texts).encode()).hexdigest()


_sources: dict[str, _Source] = {}


def _source(name: str) -> _Source:
    """A reloaded module has a new spec. A script has none, and may be run again after an edit."""
    known, spec = _sources.get(name), getattr(sys.modules.get(name), "__spec__", None)
    if known is None or spec is None or known.spec is not spec:
        known = _sources[name] = _Source(name)
    return known
