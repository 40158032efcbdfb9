"""The disk cache of compiled kernels.

Numba's own cache misses a change in a file that a kernel only imports, fails where nothing is
writable, and shares an index file that processes compiling at once overwrite. This one names each
entry by a hash of all that went into it, so an entry is never stale and never half written.
"""

import contextlib
import functools
import hashlib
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

_IMPORT = re.compile(r"^(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)
_announced: set[str] = set()


class KernelCache:
    """The entries of one function, behind the interface that Numba's dispatcher calls."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._module = function.__module__
        self._package = self._module.partition(".")[0]
        self._name = f"{self._module}.{function.__name__}"
        # Read now: the files may be edited before the first call, and the imported code is not.
        self._sources = _fingerprint(self._module)
        self._is_cacheable = bool(_source(self._module)) and function.__closure__ is None

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        if self._is_cacheable:
            with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
                payload = pickle.loads(self._path(signature, context.codegen()).read_bytes())
                return compiler.CompileResult._rebuild(context, *payload)
        if self._package not in _announced:
            _announced.add(self._package)
            print(f"Compiling {self._package} for its first use...", file=sys.stderr, flush=True)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if self._is_cacheable and not result.library.has_dynamic_globals:
            with contextlib.suppress(OSError):  # With nowhere to write, each process compiles.
                payload = serialize.dumps(result._reduce())
                write_atomically(self._path(signature, result.codegen), payload)

    def _path(self, signature: Any, codegen: Any) -> Path:
        toolchain = (sys.version, numba.__version__, np.__version__, codegen.magic_tuple())
        settings = (config.BOUNDSCHECK, str(config.OPT))
        key = repr((self._sources, str(signature), toolchain, settings))
        digest = hashlib.sha256(key.encode()).hexdigest()[:24]
        return cache_folder() / "kernels" / f"{self._name}-{digest}"


@functools.cache
def _source(module: str) -> str:
    file = Path(getattr(sys.modules.get(module), "__file__", None) or "")
    return file.read_text("utf-8", "replace") if file.suffix == ".py" and file.is_file() else ""


@functools.cache
def _imports(module: str) -> list[str]:
    """What `module` imports at its top level from its own package, or one that builds on ours."""
    found = []
    for parent, names, whole in _IMPORT.findall(_source(module)):
        for name in [f"{parent}.{name}" for name in re.findall(r"\w+", names)] or [whole]:
            found.append(name if name in sys.modules else parent)
    packages = {name: name.partition(".")[0] for name in found}
    own = module.partition(".")[0]
    return [name for name, top in packages.items() if top == own or "pharaoh_gym" in _source(top)]


@functools.cache
def _fingerprint(module: str) -> str:
    """A hash of `module` and of every module that its kernels could have taken code from."""
    reached, waiting = {module}, [module]
    while waiting:
        fresh = set(_imports(waiting.pop())) - reached
        reached |= fresh
        waiting += fresh
    return hashlib.sha256("\0".join(map(_source, sorted(reached))).encode()).hexdigest()
