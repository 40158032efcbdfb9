"""A table's file: a header of JSON, the leading sets, and their distances.

A checkpoint is the same file, with only the sweeps so far.
"""

import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import Field

from faraon_env.board import MAX_STONES
from faraon_env.definition import Faraon
from pharaoh_agents.faraon.solver.sets import count_leading_sets
from pharaoh_gym import checks
from pharaoh_gym.errors import FormatError
from pharaoh_gym.files import cache_folder, check_format, write_atomically
from pharaoh_gym.native.structs import Bytes

FORMAT = "pharaoh-gym faraon table"
VERSION = 1
MAX_DISTANCE = 255
_HEADER_BYTES = 512
_SET = np.dtype("<i8")


class _Header(checks.Schema):
    format: str
    version: int
    rules: int
    stones: int = Field(ge=2, le=MAX_STONES)
    plies: int = Field(ge=0, le=MAX_DISTANCE)
    wins: int
    losses: int
    is_complete: bool
    crc32: int


@dataclass(eq=False)
class Contents:
    """All that a file holds. `sets` and `distances` are views of its bytes."""

    stones: int
    data: Bytes
    plies: int = 0
    """Every position that ends within this many plies has been found."""
    wins: int = 0
    losses: int = 0
    is_complete: bool = False

    def __post_init__(self) -> None:
        rows, side = count_leading_sets(self.stones), self.stones + 1
        sets, distances = np.split(self.data[_HEADER_BYTES:], [rows * _SET.itemsize])
        self.sets = sets.view(_SET)
        self.distances = distances.reshape(rows, side, side)

    @classmethod
    def blank(cls, stones: int) -> Self:
        return cls(stones, np.zeros(file_size(stones), np.uint8))

    @classmethod
    def read(cls, path: Path, stones: int, *, to_resume: bool = False) -> Self:
        """Check the file, and map it into memory; or copy it there, to resume work on it."""
        try:
            header = _read_header(path, stones)
            data = (
                np.fromfile(path, np.uint8) if to_resume else np.asarray(np.memmap(path, mode="r"))
            )
            contents = cls(
                stones, data, header.plies, header.wins, header.losses, header.is_complete
            )
            if contents._header() != dict(header):
                raise FormatError("Its checksum is wrong, so it was edited or damaged.")
            if header.is_complete == to_resume:
                raise FormatError(f"It is {'complete' if to_resume else 'unfinished'}.")
        except FormatError as failure:
            advice = "To have it made anew, delete it."
            raise FormatError(f"Cannot use {path}. {failure} {advice}") from None
        return contents

    def write(self, path: Path) -> None:
        text = json.dumps(self._header()).ljust(_HEADER_BYTES - 1) + "\n"
        self.data[:_HEADER_BYTES] = np.frombuffer(text.encode(), np.uint8)
        write_atomically(path, self.data.data)  # Spares a copy.

    def _header(self) -> dict[str, Any]:
        header = {"format": FORMAT, "version": VERSION, "rules": Faraon.version}
        header |= {key: getattr(self, key) for key in ("stones", "plies", "wins", "losses")}
        header["is_complete"] = self.is_complete
        checksum = zlib.crc32(
            self.data[_HEADER_BYTES:].data, zlib.crc32(json.dumps(header).encode())
        )
        return header | {"crc32": checksum}


def _read_header(path: Path, stones: int) -> _Header:
    with path.open("rb") as file:
        text = file.read(_HEADER_BYTES)
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise FormatError(f"It is cut short, or is not a {FORMAT}.") from None
    check_format(data, FORMAT, VERSION)
    header = checks.parse(_Header, data, "header key", FormatError)
    if (header.rules, header.stones) != (Faraon.version, stones):
        raise FormatError(
            f"It is for {header.stones} stones under version {header.rules} of the rules, "
            f"not for {stones} under version {Faraon.version}."
        )
    size, expected = path.stat().st_size, file_size(stones)
    if size != expected:
        fault = "cut short" if size < expected else "too long"
        raise FormatError(f"It is {fault}: it has {size:,} bytes, and should have {expected:,}.")
    return header


def file_size(stones: int) -> int:
    return _HEADER_BYTES + count_leading_sets(stones) * (_SET.itemsize + (stones + 1) ** 2)


def table_path(stones: int) -> Path:
    return cache_folder() / "tables" / f"faraon-v{Faraon.version}-{stones}-stones.table"


def checkpoint_path(stones: int) -> Path:
    return table_path(stones).with_suffix(".checkpoint")
