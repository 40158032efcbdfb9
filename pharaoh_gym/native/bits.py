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

    _VECTOR = ir.VectorType(ir.IntType(8), WORD)

    def _where(builder: Any, members: Any, chosen: Any, otherwise: Any) -> Any:
        flags = builder.bitcast(members, ir.VectorType(ir.IntType(1), WORD))
        return builder.select(flags, chosen, otherwise)

    def _interleave(builder: Any, left: Any, right: Any, width: int) -> list[Any]:
        """Two vectors that take `width` bytes of `left` and of `right` in turn."""
        order = np.arange(2 * WORD).reshape(2, -1, width).swapaxes(0, 1).reshape(2, WORD)
        indices = ir.VectorType(cgutils.int32_t, WORD)
        return [builder.shuffle_vector(left, right, indices(half)) for half in order.tolist()]

    @intrinsic
    def spread(_typing: Any, out: Any, word: Any, rows: Any, sets: Any, doubled: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> None:
            out, word, rows, sets, doubled = args
            marks = _where(builder, doubled, _VECTOR([2] * WORD), _VECTOR([1] * WORD))
            members = cgutils.unpack_tuple(builder, sets)
            columns = [_where(builder, each, marks, _VECTOR(None)) for each in members]
            left, right = (_interleave(builder, *pair, 1) for pair in (columns[:2], columns[2:]))
            halves = zip(left, right, strict=True)
            blocks = [block for half in halves for block in _interleave(builder, *half, 2)]

            array, number = context.make_array(signature.args[0])(context, builder, out), word.type
            for index, block in enumerate(blocks):
                row = builder.add(builder.mul(word, number(WORD)), number(index * SPREAD_ROWS))
                with builder.if_then(builder.icmp_signed("<", row, rows)):
                    start = builder.mul(row, number(len(columns)))
                    if context.enable_boundscheck:
                        last = builder.add(start, number(WORD - 1))
                        cgutils.do_boundscheck(context, builder, last, array.nitems)
                    target = builder.gep(array.data, [start])
                    builder.store(block, builder.bitcast(target, _VECTOR.as_pointer()), align=1)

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
