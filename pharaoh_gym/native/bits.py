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
SPREAD_ROWS = 16

if TYPE_CHECKING:

    def count(word: int) -> int:
        """How many members `word` has."""

    def lowest(word: int) -> int:
        """The lowest member of `word`, or 64 if it is empty."""

    def spread(out: Array, word: int, rows: int, sets: tuple[int, ...], doubled: int) -> None:
        """Write the `word`th 64 of `rows` rows of 4 bytes: whether each of 4 sets has the row.

        A row in `doubled` gets 2 in place of 1. Rows are written `SPREAD_ROWS` at a time, so `out`
        needs room for a few too many. It takes a few vector instructions.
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

    _ROWS = ir.VectorType(cgutils.int32_t, SPREAD_ROWS)

    def _by_eights(builder: Any, words: list[Any]) -> Any:
        """Eight 32-bit lanes, each with one byte of each of four words: eight rows' bits."""
        joined = ir.VectorType(ir.IntType(WORD), 4)(None)
        for lane, word in enumerate(words):
            joined = builder.insert_element(joined, word, cgutils.int32_t(lane))
        octets = builder.bitcast(joined, ir.VectorType(ir.IntType(8), 32))
        order = ir.VectorType(cgutils.int32_t, 32)(np.arange(32).reshape(4, 8).T.ravel().tolist())
        mixed = builder.shuffle_vector(octets, octets, order)
        return builder.bitcast(mixed, ir.VectorType(cgutils.int32_t, 8))

    def _rows_of(builder: Any, eights: Any, first: int) -> Any:
        """A lane for each row from `first` on, with 0 or 1 in each of its four bytes."""
        rows = range(first, first + SPREAD_ROWS)
        copies = builder.shuffle_vector(eights, eights, _ROWS([row // 8 for row in rows]))
        shifted = builder.lshr(copies, _ROWS([row % 8 for row in rows]))
        return builder.and_(shifted, _ROWS([0x01010101] * SPREAD_ROWS))

    def _double(builder: Any, rows: Any, doubled: Any, first: int) -> Any:
        chosen = builder.trunc(builder.lshr(doubled, doubled.type(first)), ir.IntType(SPREAD_ROWS))
        flags = builder.bitcast(chosen, ir.VectorType(ir.IntType(1), SPREAD_ROWS))
        return builder.select(flags, builder.add(rows, rows), rows)

    @intrinsic
    def spread(_typing: Any, out: Any, word: Any, rows: Any, sets: Any, doubled: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> None:
            out, word, rows, sets, doubled = args
            members = cgutils.unpack_tuple(builder, sets)
            eights = _by_eights(builder, members)
            array, number = context.make_array(signature.args[0])(context, builder, out), word.type
            for first in range(0, WORD, SPREAD_ROWS):
                row = builder.add(builder.mul(word, number(WORD)), number(first))
                with builder.if_then(builder.icmp_signed("<", row, rows)):
                    start = builder.mul(row, number(len(members)))
                    if context.enable_boundscheck:
                        last = builder.add(start, number(WORD - 1))
                        cgutils.do_boundscheck(context, builder, last, array.nitems)
                    target = builder.gep(array.data, [start])
                    block = _double(builder, _rows_of(builder, eights, first), doubled, first)
                    builder.store(block, builder.bitcast(target, _ROWS.as_pointer()), align=1)

        whole = types.int64
        signature = types.void(out, whole, whole, types.UniTuple(whole, 4), whole)
        return signature, generate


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


def pack(members: Iterable[int], words: int = 1) -> Array:
    """In Python: the set of `members` as an array of `words` words."""
    number = sum(1 << int(member) for member in set(members))
    return np.frombuffer(number.to_bytes(8 * words, "little"), "<i8").astype(np.int64)


def unpack(words: Array | int) -> list[int]:
    """In Python: the members of a word, or of an array of them, in order."""
    octets = np.array(words, "<i8", ndmin=1).view(np.uint8)
    return np.flatnonzero(np.unpackbits(octets, bitorder="little")).tolist()
