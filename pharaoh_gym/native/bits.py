"""Sets of small numbers as bits: in one 64-bit word, or in an array of them.

To visit a word's members, lowest first:

    while word:
        member, word = pop_lowest(word)
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from pharaoh_gym.native.kernels import inline
from pharaoh_gym.native.structs import Array

WORD = 64
EMPTY = -1
SPREAD_ROWS = 16

if TYPE_CHECKING:

    def count(word: int) -> int:
        """How many members `word` has."""

    def lowest(word: int) -> int:
        """The lowest member of `word`, or 64 if it is empty."""

    def spread(out: Array, sets: tuple[int, int, int, int], doubled: int) -> None:
        """Write `SPREAD_ROWS` rows of 4 bytes: whether each set has that row's number.

        A row whose number is in `doubled` gets 2 in place of 1. It takes a few vector instructions.
        """

else:

    @intrinsic
    def count(_typing: Any, word: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            return builder.ctpop(args[0])

        return types.int64(types.int64), generate

    @intrinsic
    def lowest(_typing: Any, word: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            return builder.cttz(args[0], cgutils.false_bit)

        return types.int64(types.int64), generate

    @intrinsic
    def spread(_typing: Any, out: Any, sets: Any, doubled: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> None:
            rows = ir.VectorType(ir.IntType(32), SPREAD_ROWS)

            def where(word: Any, chosen: Any, otherwise: Any) -> Any:
                low = builder.trunc(word, ir.IntType(SPREAD_ROWS))
                members = builder.bitcast(low, ir.VectorType(ir.IntType(1), SPREAD_ROWS))
                return builder.select(members, chosen, otherwise)

            result = rows([0] * SPREAD_ROWS)
            for column in range(4):
                one = rows([1 << 8 * column] * SPREAD_ROWS)
                marked = builder.or_(result, one)
                result = where(builder.extract_value(args[1], column), marked, result)
            result = where(args[2], builder.add(result, result), result)
            data = context.make_array(out)(context, builder, args[0]).data
            builder.store(result, builder.bitcast(data, rows.as_pointer()), align=1)

        return types.void(out, types.UniTuple(types.int64, 4), types.int64), generate


@inline
def pop_lowest(word: int) -> tuple[int, int]:
    """The lowest member of `word`, and the word without it."""
    return lowest(word), word & (word - 1)


@inline
def has(words: Array, member: int) -> bool:
    return (words[member >> 6] >> (member & 63)) & 1 != 0


@inline
def add(words: Array, member: int) -> None:
    words[member >> 6] |= 1 << (member & 63)


@inline
def remove(words: Array, member: int) -> None:
    words[member >> 6] &= ~(1 << (member & 63))


@inline
def add_all(words: Array, others: Array) -> None:
    for index in range(len(words)):
        words[index] |= others[index]


@inline
def overlap(words: Array, others: Array) -> bool:
    shared = 0
    for index in range(len(words)):
        shared |= words[index] & others[index]
    return shared != 0


@inline
def take_lowest(words: Array) -> int:
    """Remove the lowest member and return it, or return `EMPTY`."""
    for index in range(len(words)):
        if words[index]:
            member, words[index] = pop_lowest(words[index])
            return index * WORD + member
    return EMPTY


def pack(members: Iterable[int], words: int = 1) -> Array:
    """In Python: the set of `members` as an array of `words` words."""
    number = sum(1 << int(member) for member in set(members))
    return np.frombuffer(number.to_bytes(8 * words, "little"), "<i8").astype(np.int64)


def unpack(words: Array | int) -> list[int]:
    """In Python: the members of a word, or of an array of them, in order."""
    octets = np.array(words, "<i8", ndmin=1).view(np.uint8)
    return np.flatnonzero(np.unpackbits(octets, bitorder="little")).tolist()
