"""A hash of all that Numba would build into a kernel: its code, and every global that it names."""

import enum
import functools
import hashlib
import sys
import weakref
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from pharaoh_gym.native.indexing import has_forward_indices
from pharaoh_gym.native.structs import Struct

_TOOLCHAIN = {"llvmlite", "numba", "numpy", *sys.stdlib_module_names}
_TOOLKIT = f"{__package__}."


class _Reading(NamedTuple):
    """One function: a hash of its code and data, and the functions that it names."""

    digest: bytes
    callees: list[FunctionType]


_readings: weakref.WeakKeyDictionary[FunctionType, _Reading] = weakref.WeakKeyDictionary()


def fingerprint(function: FunctionType) -> bytes:
    """The hash of `function` as it is now, and of those that it reaches as they were first seen.

    Docstrings, comments and line numbers do not count. The toolchain and this package count only
    by name, so the caller adds their versions.
    """
    _readings[function] = _read(function)
    reached = [function]
    for caller in reached:
        if caller not in _readings:
            _readings[caller] = _read(caller)
        reached += [each for each in _readings[caller].callees if each not in reached]
    return hashlib.sha256(b"".join(_readings[each].digest for each in reached)).digest()


def _read(function: FunctionType) -> _Reading:
    codes = list(_codes(function.__code__))
    names = [name for code in codes for name in code.co_names]
    callees: list[FunctionType] = []

    def members(scope: dict[str, Any], within: tuple[ModuleType, ...]) -> Any:
        return [(name, plain(scope[name], within)) for name in names if name in scope]

    def plain(value: Any, within: tuple[ModuleType, ...] = ()) -> Any:
        """`value` as data whose `repr` is the same in every process."""
        if isinstance(value, ModuleType):
            is_known = _is_toolchain(value.__name__) or value in within
            return value.__name__ if is_known else members(vars(value), (*within, value))
        if isinstance(value, tuple | list):
            return getattr(value, "_fields", None), [plain(each, within) for each in value]
        inner = getattr(value, "__wrapped__", value)  # Numba's decorators leave it there.
        if isinstance(inner, FunctionType) and not _is_toolchain(inner.__module__):
            callees.append(inner)
            return _name(inner), sorted(map(repr, getattr(value, "targetoptions", {}).items()))
        return _as_data(value)

    body = [_instructions(code, function.__doc__) for code in codes]
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    declared = [list(function.__annotations__.values()), function.__defaults__, cells]
    identity = _name(function), has_forward_indices(function)
    text = repr((identity, body, plain(declared), members(function.__globals__, ())))
    return _Reading(hashlib.sha256(text.encode()).digest(), list(dict.fromkeys(callees)))


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _instructions(code: CodeType, docstring: str | None) -> Any:
    constants = [None if each is docstring else _as_data(each) for each in code.co_consts]
    return code.co_code, code.co_exceptiontable, code.co_names, code.co_varnames, constants


def _as_data(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        content = hashlib.sha256(value.tobytes()).hexdigest()
        return str(value.dtype), value.shape, value.strides, content
    if isinstance(value, type):
        return _class_as_data(value)
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    if isinstance(value, int | float | complex | str | bytes | tuple | enum.Enum | np.dtype):
        return value
    if type(value).__module__.startswith(("numba.core.types", "typing")):
        return str(value)
    return _name(value)


@functools.cache
def _class_as_data(kind: Any) -> Any:
    if issubclass(kind, Struct):
        return str(getattr(kind, "dtype", None))
    if issubclass(kind, enum.Enum):
        return repr(dict(kind.__members__))
    return _name(kind), getattr(kind, "_fields", None)


def _name(value: Any) -> str:
    named = value if hasattr(value, "__qualname__") else type(value)
    return f"{getattr(named, '__module__', None)}.{named.__qualname__}"


def _is_toolchain(module: str | None) -> bool:
    return str(module).partition(".")[0] in _TOOLCHAIN or f"{module}.".startswith(_TOOLKIT)
