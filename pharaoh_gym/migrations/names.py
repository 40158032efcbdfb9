"""Lets a pickle find a class or a function under a name that it no longer has.

Users open pickles with `pickle.load`, which imports a module and takes a name from it. So the old
module must import, even if its file is gone, and must answer to the old name.
"""

import pkgutil
import sys
from collections.abc import Mapping, Sequence
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

_moves: dict[str, dict[str, str]] = {}
"""By old module and old name: the present "module:name"."""


def keep_stored_names(moves: Mapping[str, str]) -> None:
    """Let each old "module:name" give the object at its present one. Nothing is imported yet."""
    for old, new in moves.items():
        module, name = old.split(":")
        _moves.setdefault(module, {})[name] = new
        _moves.setdefault(module.rpartition(".")[0], {})  # Its package may be gone too.
        if module in sys.modules:
            _add_old_names(sys.modules[module])


def _add_old_names(module: ModuleType) -> None:
    moves = _moves[module.__name__]

    def find(name: str) -> Any:
        if name not in moves:
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        return pkgutil.resolve_name(moves[name])

    if moves:
        vars(module)["__getattr__"] = find


class _PresentModule(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _add_old_names(module)


class _DeletedModule(Loader):
    def exec_module(self, module: ModuleType) -> None:
        _add_old_names(module)


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, *_: Any) -> ModuleSpec | None:
        if name not in _moves:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None:
            return ModuleSpec(name, _DeletedModule(), is_package=True)
        spec.loader = _PresentModule(name, spec.origin)
        return spec


sys.meta_path.insert(0, _Finder())
