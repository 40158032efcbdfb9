"""Telling whether an agent is still the one that played the games in a folder.

A pickle's bytes would not do: they differ between processes for sets, tensors and local classes.
"""

import contextlib
import hashlib
import inspect
import os
import random
import re
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from pharaoh_gym.agent import NamedAgent

_LIBRARIES = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
_OURS = ("pharaoh_gym.", "pharaoh_agents.")
_LATER_PARAMETERS = {"normalize"}  # Stored hashes lack these. `of_parts` covers them.
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)


def of_source(spec: Any, agent: Any) -> str:
    """A hash of the agent's version, name, own module and declared parameters."""
    version = version_of(agent)
    digest = hashlib.sha256(repr(version).encode())
    if isinstance(spec, str):
        digest.update(os.fsencode(spec))
    kind = type(agent)
    if not kind.__module__.startswith(_OURS):
        with contextlib.suppress(OSError, TypeError, KeyError):
            holder = kind if kind.__module__ == "__main__" else sys.modules[kind.__module__]
            digest.update(inspect.getsource(holder).encode())
    for key, value in agent.parameters if isinstance(agent, NamedAgent) else ():
        if key in _LATER_PARAMETERS and kind.__module__.startswith(_OURS):
            continue
        digest.update(repr((key, value)).encode())
        with contextlib.suppress(OSError, TypeError, ValueError):
            digest.update(Path(value).read_bytes())
    return digest.hexdigest()[:16]


def of_parts(maker: Any, agent: Any, twin: Any) -> dict[str, str]:
    """A hash of the agent's code, its maker and each attribute, with any file that they name.

    `twin` was made in the same way. What differs between the two, such as a clock's reading,
    cannot tell one agent from another, and is left out.
    """
    first, second = ({n: _hash(part) for n, part in _parts(maker, each)} for each in (agent, twin))
    return {name: found if second.get(name) == found else "" for name, found in first.items()}


def version_of(agent: Any) -> int | str | None:
    version = getattr(agent, "version", None)
    return version if version is None or type(version) is int else str(version)


def _parts(maker: Any, agent: Any) -> Iterator[tuple[str, Any]]:
    if hasattr(agent, "fingerprint"):
        own = agent.fingerprint
        yield "fingerprint", own() if callable(own) else own
        return
    yield "code", agent if inspect.isroutine(agent) or isinstance(agent, partial) else type(agent)
    yield from ((f"attribute {name!r}", value) for name, value in _attributes(agent).items())
    yield "parameters", re.findall(r"=\s*([^,]*[^,\s])", maker) if type(maker) is str else maker


def _attributes(value: Any) -> dict[str, Any]:
    state: Any = object.__getstate__(value) or {}
    found = (state[0] or {}) | state[1] if isinstance(state, tuple) else state
    if isinstance(value, NamedAgent):  # What is private there is working memory.
        return {name: each for name, each in found.items() if not name.startswith("_")}
    return found


def _hash(value: Any, within: dict[int, Any] | None = None) -> str:
    """`within` has the objects met so far. It keeps them alive, so that no id is used twice."""
    within = {} if within is None else within
    if id(value) in within:
        return within[id(value)][1]
    within[id(value)] = value, "cycle"
    digest = hashlib.sha256(type(value).__qualname__.encode())
    with contextlib.suppress(Exception):  # A lock or a connection counts by its type alone.
        for piece in _pieces(value, within):
            digest.update(piece if type(piece) is bytes else _hash(piece, within).encode())
    within[id(value)] = value, digest.hexdigest()[:16]
    return within[id(value)][1]


def _pieces(value: Any, within: dict[int, Any]) -> Iterable[Any]:
    torch = sys.modules.get("torch")
    match value:
        case None | int() | float() | complex() | bytes():
            return [repr(value).encode()]
        case str() | os.PathLike():
            return [os.fsencode(value), _file_hash(value)]
        case _ if isinstance(value, _GENERATORS) or (torch and isinstance(value, torch.Generator)):
            return []  # Other random draws do not make another agent.
        case _ if torch and isinstance(value, torch.Tensor):
            return [value.detach().cpu().double().numpy()]
        case np.ndarray():
            return [value.shape, value.tolist() if value.dtype.hasobject else value.tobytes()]
        case set() | frozenset():
            return sorted(_hash(each, within).encode() for each in value)
        case Mapping():
            return [frozenset(_hash(item, within).encode() for item in value.items())]
        case list() | tuple():
            return value
        case ModuleType():
            return [_file_hash(value.__file__)] if _is_users(value.__name__) else []
        case type() | FunctionType():
            code = _code(value) if _is_users(value.__module__) else []
            return [value.__qualname__.encode(), *code]
        case CodeType():
            return [value.co_code, *(name.encode() for name in value.co_names), value.co_consts]
        case staticmethod() | classmethod():
            return [value.__func__]
        case property():
            return [value.fget]
        case NamedAgent():
            return [type(value), _attributes(value)]
    return (list(each) if isinstance(each, Iterator) else each for each in value.__reduce_ex__(4))


def _code(value: type | FunctionType) -> list[Any]:
    """What a class or a function consists of, and the outer names that it reads."""
    if isinstance(value, type):
        members = {
            name: each
            for name, each in vars(value).items()
            if isinstance(each, FunctionType) or not name.startswith(("__", "_abc"))
        }
        return [value.__bases__, _without_notes(members)]
    outer = {name: value.__globals__.get(name) for name in _names(value.__code__)}
    outer |= inspect.getclosurevars(value).nonlocals
    return [value.__code__, value.__defaults__, value.__kwdefaults__, _without_notes(outer)]


def _names(code: CodeType) -> set[str]:
    inner = [each for each in code.co_consts if isinstance(each, CodeType)]
    return {name for name in code.co_names if not name.startswith("__")}.union(*map(_names, inner))


def _without_notes(shared: Mapping[str, Any]) -> dict[str, Any]:
    """Shared lists, sets and dicts are where agents keep logs and caches, which change in play."""
    return {name: v for name, v in shared.items() if not isinstance(v, list | set | dict | None)}


def _is_users(module: str) -> bool:
    path = getattr(sys.modules.get(module), "__file__", None) or ""
    is_library = module in sys.builtin_module_names or path.startswith(_LIBRARIES)
    return not (is_library or f"{module}.".startswith(_OURS))


def _file_hash(path: Any) -> bytes:
    with contextlib.suppress(OSError, ValueError, TypeError, RuntimeError):
        if (file := Path(path).expanduser()).is_file():
            with file.open("rb") as content:
                return hashlib.file_digest(content, "sha256").digest()
    return b""
