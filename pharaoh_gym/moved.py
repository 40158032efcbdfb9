"""The old names of modules that have moved, so that old programs and pickles still find them."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_new_names: dict[str, str] = {}


def forward(package: str, moves: dict[str, str]) -> None:
    """Let each old name import the very module that its new name does.

    Args:
        package: The package that the old names were in.
        moves: Each module's old name within `package`, and its new name in full.
    """
    for old, new in moves.items():
        _new_names[f"{package}.{old}"] = new
        if new in sys.modules and "." not in old:  # It was an attribute without being imported.
            importlib.import_module(f"{package}.{old}")


class _Forwarder:
    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _new_names else None  # type: ignore[arg-type]

    def create_module(self, _spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(_new_names[module.__name__])


sys.meta_path.append(_Forwarder())
