"""Reading a pickle as data: nothing that it names is imported or called."""

import io
import pickle
from typing import Any, ClassVar, Self

import numpy as np

from pharaoh_gym.native.structs import Array


class Stored:
    """What a pickle says of one object. Each class or function that it names is a subclass."""

    name: ClassVar[str]
    """The "module:name" that would have been called to make the object."""
    arguments: tuple[Any, ...]
    state: Any
    items: dict[Any, Any]

    def __new__(cls, *arguments: Any, **_: Any) -> Self:
        stored = super().__new__(cls)
        stored.arguments, stored.state, stored.items = arguments, None, {}
        return stored

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def __setitem__(self, key: Any, value: Any) -> None:
        self.items[key] = value

    def append(self, value: Any) -> None:
        self.items[len(self.items)] = value

    def __call__(self, *_: Any) -> Self:
        return self


class NeedsTrustError(Exception):
    """Only running the pickle could rebuild this object."""

    def __init__(self, stored: Any) -> None:
        name = getattr(stored, "name", type(stored).__name__)
        is_code = name.startswith("cloudpickle")
        super().__init__("code of its own" if is_code else f"{name!r:.100}")


class _Reader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type[Stored]:
        return type("Stored", (Stored,), {"name": f"{module}:{name}"})


def read_pickle(content: bytes) -> Any:
    """Plain values as they are, and a `Stored` for every other object."""
    return _Reader(io.BytesIO(content)).load()


def as_array(stored: Any) -> Array:
    """A number, or a NumPy array or scalar of numbers, in any of the ways that NumPy pickles it."""
    if isinstance(stored, int | float):
        return np.array(stored)
    match stored.name.rpartition(".")[2]:
        case "numeric:_frombuffer":
            content, dtype, shape, order = stored.arguments[:4]
        case "multiarray:_reconstruct":
            _, shape, dtype, is_fortran, content = stored.state
            order = "F" if is_fortran else "C"
        case "multiarray:scalar":
            (dtype, content), shape, order = stored.arguments, (), "C"
        case _:
            raise NeedsTrustError(stored)
    byte_order, code = dtype.state[1], dtype.arguments[0]
    return np.frombuffer(content, byte_order + code).reshape(shape, order=order).copy()
