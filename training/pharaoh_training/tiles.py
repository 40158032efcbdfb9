"""Matrices as square tiles, with products that skip zeros.

Over half of the board network's inputs and hidden units are zero, and two tiles fit the fastest
cache. A *band* is a row of tiles: one layer's units for up to `SIDE` samples.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pharaoh_agents.networks.network import STRIP
from pharaoh_gym.native import bits, floats
from pharaoh_gym.native.floats import Floats
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch, struct_at

SIDE = STRIP
_NOTHING = np.zeros(SIDE, np.float32)
_LOW_HALVES = np.array(
    [bits.pack(bit for bit in range(SIDE) if not bit >> level & 1)[0] for level in range(6)]
)


class Tile(Struct):
    values: Array = field(np.float32, SIDE, SIDE)
    used: Array = field(np.int64, SIDE)
    """By row, the columns that count when the tile is on the left of a product."""


_TILE_BYTES = Tile.dtype.itemsize


class Band(NamedTuple):
    """Where its tiles begin, and how many they are. A matrix's bands lie end to end."""

    address: int
    width: int


class _Sets(Struct):
    members: Array = field(np.int64, SIDE)


def tiles_for(size: int) -> int:
    return -(-size // SIDE)


def new_tiles(height: int, width: int) -> Array:
    """Blank tiles for a matrix of this size."""
    shape = tiles_for(height), tiles_for(width)
    return Tile.zeros(shape[0] * shape[1]).reshape(shape)


def tile_parts(
    tiles: Array, matrix: Array, top: int = 0, left: int = 0
) -> Iterator[tuple[Array, Array]]:
    """Views of each tile's part of `matrix`, and of that part itself.

    The matrix begins at the row `top` and the column `left`. Those begin a tile, or it fits in one.
    """
    for row, column in itertools.product(*(range(0, size, SIDE) for size in matrix.shape)):
        part, down, across = matrix[row:, column:][:SIDE, :SIDE], top + row, left + column
        tile = tiles["values"][down // SIDE, across // SIDE]
        yield tile[down % SIDE :, across % SIDE :][: len(part), : part.shape[1]], part


@inline
def band_at(address: int, width: int, number: int) -> Band:
    """One of the bands of the matrix at `address`."""
    return Band(address + number * width * _TILE_BYTES, width)


@inline
def tile_of(band: Band, column: int) -> Tile:
    return struct_at(Tile, band.address + column * _TILE_BYTES)


@inline
def zeros() -> Floats:
    return floats.load(_NOTHING, SIDE)


@inline
def row_of(tile: Tile, row: int) -> Floats:
    return floats.load(tile.values, SIDE, row * SIDE)


@inline
def set_row(tile: Tile, row: int, values: Floats) -> None:
    floats.store(tile.values, values, row * SIDE)


@inline
def set_factors(tile: Tile, row: int, values: Floats) -> None:
    """As `set_row`, for a tile that goes on the left of a product."""
    set_row(tile, row, values)
    tile.used[row] = floats.nonzero(values)


@inline
def _with_rows(sums: Floats, factors: Array, used: int, right: Tile) -> Floats:
    """`sums` plus the `used` rows of `right`, each times its factor."""
    while used:
        inner, used = bits.pop_lowest(used)
        sums = floats.multiply_add(row_of(right, inner), factors[inner], sums)
    return sums


@kernel
def _multiply_tiles(left: Tile, right: Tile, count: int, adds: bool, out: Tile) -> None:
    for row in range(count):
        sums = row_of(out, row) if adds else zeros()
        set_row(out, row, _with_rows(sums, left.values[row], left.used[row], right))


@kernel
def multiply(left: Band, matrix: int, count: int, out: Band) -> None:
    """`out = left @ matrix`, in the first `count` rows of two bands."""
    for inner in range(left.width):
        tile, right = tile_of(left, inner), band_at(matrix, out.width, inner)
        for column in range(out.width):
            _multiply_tiles(tile, tile_of(right, column), count, inner > 0, tile_of(out, column))


@inline
def _transpose(sets: Array) -> None:
    """Of a square of bits, by swapping ever larger blocks."""
    for level in range(len(_LOW_HALVES)):
        step = 1 << level
        for first in range(0, SIDE, 2 * step):
            for row in range(first, first + step):
                swapped = (sets[row] >> step ^ sets[row + step]) & _LOW_HALVES[level]
                sets[row] ^= swapped << step
                sets[row + step] ^= swapped


@kernel
def _add_transposed_product(left: Tile, by_column: _Sets, right: Tile, out: Tile) -> None:
    for row in range(SIDE):
        used = by_column.members[row]
        if used:
            set_row(out, row, _with_rows(row_of(out, row), left.values[:, row], used, right))


@kernel
def add_transposed_product(left: Band, right: Band, count: int, matrix: int) -> None:
    """`matrix += left.T @ right`, of the first `count` rows of two bands."""
    by_column = scratch(_Sets)
    for row in range(left.width):
        tile, out = tile_of(left, row), band_at(matrix, right.width, row)
        for sample in range(SIDE):
            by_column.members[sample] = tile.used[sample] if sample < count else 0
        _transpose(by_column.members)
        for column in range(right.width):
            _add_transposed_product(tile, by_column, tile_of(right, column), tile_of(out, column))
