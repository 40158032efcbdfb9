"""Named parts of a flat array: of an observation, or of the action space."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray


class Part(NamedTuple):
    """The declaration of one field. `high` bounds its entries; the lower bound is always 0."""

    name: str
    shape: tuple[int, ...]
    doc: str
    high: int | tuple[int, ...] = 1


@dataclass(frozen=True)
class Field:
    """One named run of entries in a flat array.

    Args:
        name: Its name in the layout.
        start: The index of its first entry.
        shape: The shape of its entries.
        high: Their upper bound: one for all, or one along the last axis. The lower bound is 0.
        doc: What they mean.
    """

    name: str
    start: int
    shape: tuple[int, ...]
    high: int | tuple[int, ...]
    doc: str

    @property
    def size(self) -> int:
        """How many entries it has."""
        return math.prod(self.shape)

    @property
    def stop(self) -> int:
        """The index after its last entry."""
        return self.start + self.size

    @property
    def slice(self) -> slice:
        """From `start` up to `stop`."""
        return slice(self.start, self.stop)

    def of(self, flat: Any) -> Any:
        """Cut this field out.

        Args:
            flat: An array or a tensor whose last axis is the whole layout.

        Returns:
            A view of the field's entries, with the leading axes and then `shape`.
        """
        return flat[..., self.start : self.stop].reshape(*flat.shape[:-1], *self.shape)


class Layout(Mapping[str, Field]):
    """The named fields of an observation or of the actions, in the order in which they lie."""

    size: int
    """The length of the flat array."""
    _fields: dict[str, Field]

    def __init__(self, parts: Iterable[Part]) -> None:
        fields, size = {}, 0
        for name, shape, doc, high in parts:
            fields[name] = Field(name, size, shape, high, doc)
            size = fields[name].stop
        vars(self).update(_fields=fields, size=size)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("A Layout is immutable.")

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name, None)

    def __getitem__(self, name: str) -> Field:
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __repr__(self) -> str:
        fields = ", ".join(f"{field.name}{list(field.shape)}" for field in self.values())
        return f"Layout({fields})"

    @property
    def high(self) -> NDArray[np.uint8]:
        """The upper bound of every entry."""
        bounds = [np.broadcast_to(field.high, field.shape).ravel() for field in self.values()]
        return np.concatenate(bounds).astype(np.uint8)

    def split(self, flat: Any) -> dict[str, Any]:
        """Cut every field out.

        Args:
            flat: An array or a tensor whose last axis is the whole layout.

        Returns:
            Each field's entries by its name, as views and not copies.
        """
        return {name: field.of(flat) for name, field in self.items()}
