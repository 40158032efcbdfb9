"""The disk cache of compiled kernels.

Numba's own cache misses a change in a file that a kernel only imports, fails where nothing is
writable, and shares an index file that processes compiling at once overwrite. This one names each
entry by a hash of all that went into it, so an entry is never stale and never half written. An
entry begins with a checksum, because damaged machine code would crash the process that ran it.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import sys
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba.core import compiler, config, serialize

from pharaoh_gym.files import cache_folder, write_atomically
from pharaoh_gym.native.fingerprints import fingerprint

MAX_CACHE_BYTES = 10**9
"""A process that compiles first removes the entries beyond this, the longest unused first."""

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_TOOLKIT = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
).digest()


class KernelCache:
    """The entries of one function, behind the interface that Numba's dispatcher calls."""

    def __init__(self, function: FunctionType, options: dict[str, Any]) -> None:
        self._function, self._options = function, options
        # Machine code is linked by name, which closures and a notebook's redefinitions share.
        self._is_cacheable = "__file__" in function.__globals__ and function.__closure__ is None

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        path = self._path(signature, context.codegen())
        with contextlib.suppress(OSError):
            entry = path.read_bytes()
            checksum, payload = entry[:_CHECKSUM_BYTES], entry[_CHECKSUM_BYTES:]
            if checksum == hashlib.sha256(payload).digest():
                with contextlib.suppress(OSError):
                    os.utime(path)
                return compiler.CompileResult._rebuild(context, *pickle.loads(payload))
        _announce(self._function.__module__.partition(".")[0])
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if self._is_cacheable and not result.library.has_dynamic_globals:
            with contextlib.suppress(OSError):  # With nowhere to write, each process compiles.
                path = self._path(signature, result.codegen)
                payload = serialize.dumps(result._reduce())
                write_atomically(path, hashlib.sha256(payload).digest() + payload)
                _prune(path.parent)

    def _path(self, signature: Any, codegen: Any) -> Path:
        toolchain = sys.version, numba.__version__, np.__version__, codegen.magic_tuple(), _TOOLKIT
        settings = config.BOUNDSCHECK, str(config.OPT), self._options
        key = repr((fingerprint(self._function), str(signature), toolchain, settings))
        digest = hashlib.sha256(key.encode()).hexdigest()[:24]
        name = f"{self._function.__module__}.{self._function.__name__}"
        return cache_folder() / "kernels" / f"{name}-{digest}"


@functools.cache
def _announce(package: str) -> None:
    print(f"Compiling {package} for its first use...", file=sys.stderr, flush=True)


@functools.cache  # Once in a process is enough.
def _prune(folder: Path) -> None:
    entries = [(path.stat(), path) for path in folder.iterdir()]
    total = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        total += status.st_size
        if total > MAX_CACHE_BYTES:
            path.unlink(missing_ok=True)
