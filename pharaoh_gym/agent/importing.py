"""Finding a user's class from the text that names it."""

import contextlib
import functools
import hashlib
import importlib
import json
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from pharaoh_gym.errors import ArgumentError, suggestion


def import_object(source: str, name: str) -> Any:
    """What `name` is in a `.py` file, or in a module that is installed or in the current folder."""
    try:
        module = _import_file(source) if source.endswith(".py") else _import_module(source)
    except ArgumentError:
        raise
    except Exception as failure:
        raise ArgumentError(
            f"Cannot import {source}: {type(failure).__name__}: {failure}"
        ) from failure
    try:
        return functools.reduce(getattr, name.split("."), module)
    except AttributeError:
        raise ArgumentError(f"{source} has no {name!r}.{suggestion(name, vars(module))}") from None


def typed_parameters(written: Mapping[str, str]) -> dict[str, Any]:
    """Numbers and booleans as such, and all else as text."""
    values: dict[str, Any] = dict(written)
    for key, text in written.items():
        with contextlib.suppress(ValueError):
            values[key] = json.loads(text.lower() if text in ("True", "False") else text)
    return values


def _import_module(name: str) -> ModuleType:
    if name in sys.modules:
        return sys.modules[name]
    with _importing_from(Path.cwd()):
        return importlib.import_module(name)


def _import_file(source: str) -> ModuleType:
    path = Path(source).expanduser().absolute()
    if not path.is_file():
        raise ArgumentError(f"There is no file {source}.")
    code = path.read_bytes()
    # Two entrants may each be an agent.py in its own folder, and an edited file is a new agent.
    name = f"_agent_{hashlib.sha256(bytes(path) + code).hexdigest()[:12]}"
    if name in sys.modules:
        return sys.modules[name]
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    try:
        with _importing_from(path.parent):
            exec(compile(code, path, "exec"), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    import cloudpickle  # type: ignore[import-untyped]

    cloudpickle.register_pickle_by_value(module)  # No worker could import it by this name.
    return module


@contextlib.contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    importlib.invalidate_caches()
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:  # The agent may import its neighbours later on.
            sys.path.append(str(folder))
