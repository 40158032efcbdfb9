"""Named parts of a flat array: of an observation, or of the action space."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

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
    """One named run of entries, from `start` up to `stop`."""

    name: str
    start: int
    shape: tuple[int, ...]
    high: int | tuple[int, ...]
    doc: str

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def stop(self) -> int:
        return self.start + self.size

    @property
    def slice(self) -> slice:
        return slice(self.start, self.stop)

    def of(self, flat: Any) -> Any:
        """This field of an array or tensor whose last axis is the whole layout, in its shape."""
        return flat[..., self.start : self.stop].reshape(*flat.shape[:-1], *self.shape)


class Layout(Mapping[str, Field]):
    """Fields by name, in the order in which they lie."""

    def __init__(self, parts: Iterable[Part]) -> None:
        self._fields: dict[str, Field] = {}
        self.size = 0
        """The length of the flat array."""
        for name, shape, doc, high in parts:
            self._fields[name] = Field(name, self.size, shape, high, doc)
            self.size = self._fields[name].stop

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
        """Every field of `flat`, by name. The values are views, not copies."""
        return {name: field.of(flat) for name, field in self.items()}
