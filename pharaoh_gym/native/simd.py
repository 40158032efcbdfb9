"""A few neighbouring integers of an array as one vector, to work on all at once (SIMD).

    hand = simd.load(game.hands[seat], KINDS)
    affordable = simd.at_least(hand, simd.load(prices, KINDS))  # One bit a kind.

LLVM leaves such short loops as they are, because any two arrays might overlap. It turns these
vectors into the instructions that the processor has, or into plain ones if it has none.
A vector that a loop carries from one round to the next is fast only in a power of two.
"""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from pharaoh_gym.native.structs import Array

if TYPE_CHECKING:

    class Vector:
        """Up to 64 signed integers of one width. A plain integer stands for itself in each lane."""

        def __add__(self, other: "Vector | int") -> "Vector": ...
        def __sub__(self, other: "Vector | int") -> "Vector": ...
        def __mul__(self, other: "Vector | int") -> "Vector": ...
        def __and__(self, other: "Vector | int") -> "Vector": ...
        def __or__(self, other: "Vector | int") -> "Vector": ...

    def load(array: Array, size: int, start: int = 0) -> Vector:
        """`size` entries from `start` on, across rows if it has several. `size` is a constant."""

    def column(rows: Array, index: int) -> Vector:
        """`rows[:, index]`, of a small field of a `Struct`."""

    def flags(members: int, size: int) -> Vector:
        """A byte for each of a bit set's first `size` bits. `size` is a constant."""

    def rotate(values: Vector, first: int, count: int) -> Vector:
        """The first `count` of up to 4 bytes, from the `first` on and round. The rest are 0."""

    def store(array: Array, values: Vector, start: int = 0) -> None:
        """The reverse of `load`."""

    def get(values: Vector, index: int) -> int:
        """One lane."""

    def store_chosen(array: Array, values: Vector, chosen: int, start: int) -> None:
        """Store the 16-bit lanes in the bit set `chosen` end to end. It scribbles on the rest."""

    def at_least(values: Vector, other: Vector | int) -> int:
        """The lanes that are no less than `other`'s, as a bit set."""

    def equal(values: Vector, other: Vector | int) -> int:
        """The lanes that equal `other`'s, as a bit set."""

else:

    class Vector(types.Type):
        def __init__(self, width: int, size: int) -> None:
            self.width, self.size = width, size
            super().__init__(f"{size} lanes of {width} bits")

        @property
        def in_llvm(self) -> Any:
            return ir.VectorType(ir.IntType(self.width), self.size)

    @register_model(Vector)
    class _Model(models.PrimitiveModel):
        def __init__(self, manager: Any, vector: Vector) -> None:
            super().__init__(manager, vector, vector.in_llvm)

    def _pointer(context: Any, builder: Any, signature: Any, args: Any, vector: Vector) -> Any:
        """Where `vector` lies in the first argument, an array, from the start in the last."""
        array = context.make_array(signature.args[0])(context, builder, args[0])
        start = cgutils.intp_t(0)
        if isinstance(signature.args[-1], types.Integer):
            start = context.cast(builder, args[-1], signature.args[-1], types.intp)
        if context.enable_boundscheck:
            for index in (start, builder.add(start, cgutils.intp_t(vector.size - 1))):
                cgutils.do_boundscheck(context, builder, index, array.nitems)
        return builder.bitcast(builder.gep(array.data, [start]), vector.in_llvm.as_pointer())

    def _operands(context: Any, builder: Any, signature: Any, args: Any) -> tuple[Any, Any]:
        vector, other = signature.args
        if other == vector:
            return args[0], args[1]
        number = context.cast(builder, args[1], other, types.Integer.from_bitwidth(vector.width))
        first = builder.insert_element(vector.in_llvm(None), number, cgutils.int32_t(0))
        all_first = ir.VectorType(cgutils.int32_t, vector.size)(None)
        return args[0], builder.shuffle_vector(first, first, all_first)

    def _can_pair(values: Any, other: Any) -> bool:
        return isinstance(values, Vector) and (other == values or isinstance(other, types.Integer))

    def _define_operator(function: Callable[..., Any], instruction: str) -> None:
        @type_callable(function)
        def infer(_typing: Any) -> Any:
            return lambda values, other: values if _can_pair(values, other) else None

        @lower_builtin(function, Vector, types.Any)
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return getattr(builder, instruction)(*_operands(context, builder, signature, args))

    def _comparison(relation: str) -> Any:
        @intrinsic
        def compare(_typing: Any, values: Any, other: Any) -> Any:
            def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
                holds = builder.icmp_signed(relation, *_operands(context, builder, signature, args))
                return builder.zext(builder.bitcast(holds, ir.IntType(values.size)), ir.IntType(64))

            return (types.int64(values, other), generate) if _can_pair(values, other) else None

        return compare

    for _name in ("add", "sub", "mul", "and_", "or_"):
        _define_operator(getattr(operator, _name), _name)

    at_least, equal = _comparison(">="), _comparison("==")

    @intrinsic(prefer_literal=True)
    def load(_typing: Any, array: Any, size: Any, start: Any = None) -> Any:
        if not isinstance(size, types.IntegerLiteral) or array.layout != "C":
            return None
        vector = Vector(array.dtype.bitwidth, size.literal_value)

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.load(_pointer(context, builder, signature, args, vector), align=1)

        return vector(array, size, start or types.Omitted(None)), generate

    @intrinsic
    def column(_typing: Any, rows: Any, index: Any) -> Any:
        (height, width), bits = rows.shape, rows.dtype.bitwidth
        vector = Vector(bits, height)

        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            if context.enable_boundscheck:
                cgutils.do_boundscheck(context, builder, args[1], cgutils.intp_t(width))
            data = context.make_array(rows)(context, builder, args[0]).data
            whole = builder.bitcast(data, Vector(bits, height * width).in_llvm.as_pointer())
            entries, result = builder.load(whole, align=1), vector.in_llvm(None)
            for row in range(height):
                place = builder.add(args[1], cgutils.intp_t(row * width))
                entry = builder.extract_element(entries, place)
                result = builder.insert_element(result, entry, cgutils.int32_t(row))
            return result

        return vector(rows, types.intp), generate

    @intrinsic(prefer_literal=True)
    def flags(_typing: Any, members: Any, size: Any) -> Any:
        if not isinstance(size, types.IntegerLiteral):
            return None
        vector = Vector(8, size.literal_value)

        def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            members = builder.trunc(args[0], ir.IntType(vector.size))
            return builder.zext(
                builder.bitcast(members, Vector(1, vector.size).in_llvm), vector.in_llvm
            )

        return vector(types.int64, size), generate

    @intrinsic
    def rotate(_typing: Any, values: Any, first: Any, count: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            packed, word = ir.IntType(8 * values.size), ir.IntType(64)
            shift, length = (builder.mul(lanes, word(8)) for lanes in args[1:])
            used = builder.sub(builder.shl(word(1), length), word(1))
            once = builder.and_(builder.zext(builder.bitcast(args[0], packed), word), used)
            twice = builder.or_(once, builder.shl(once, length))
            rotated = builder.and_(builder.lshr(twice, shift), used)
            return builder.bitcast(builder.trunc(rotated, packed), values.in_llvm)

        fits = values.width == 8 and values.size <= 4
        return (values(values, types.int64, types.int64), generate) if fits else None

    @intrinsic
    def store(_typing: Any, array: Any, values: Any, start: Any = None) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
            builder.store(args[1], _pointer(context, builder, signature, args, values), align=1)

        if array.layout != "C" or array.dtype.bitwidth != values.width:
            return None
        return types.void(array, values, start or types.Omitted(None)), generate

    @intrinsic
    def get(_typing: Any, values: Any, index: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            if context.enable_boundscheck:
                cgutils.do_boundscheck(context, builder, args[1], cgutils.intp_t(values.size))
            return builder.extract_element(*args)

        return types.Integer.from_bitwidth(values.width)(values, types.intp), generate

    # Only AVX-512 has an instruction for this, and LLVM's stand-in goes lane by lane. Every vector
    # unit can shuffle 16 bytes, though. By set of 8 lanes, these are their bytes, first in line.
    _CHOSEN_FIRST = np.argsort(
        ~np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], 1, bitorder="little").repeat(2, 1),
        kind="stable",
    ).astype(np.uint8)
    _BYTES = ir.VectorType(ir.IntType(8), 16)

    def _shuffled(builder: Any, source: Any, order: Any) -> Any:
        result = _BYTES(None)
        for lane in map(cgutils.int32_t, range(_BYTES.count)):
            byte = builder.extract_element(source, builder.extract_element(order, lane))
            result = builder.insert_element(result, byte, lane)
        return result

    @intrinsic
    def store_chosen(_typing: Any, array: Any, values: Any, chosen: Any, start: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
            table = cgutils.create_constant_array(ir.IntType(8), _CHOSEN_FIRST.ravel().tolist())
            orders = context.insert_unique_const(builder.module, ".const.chosen_first", table)
            orders, whole = builder.bitcast(orders, _BYTES.as_pointer()), cgutils.intp_t
            target = _pointer(context, builder, signature, args, values)
            target = builder.bitcast(target, ir.IntType(16).as_pointer())
            for first in range(0, values.size, 8):
                lanes = ir.VectorType(cgutils.int32_t, 8)(list(range(first, first + 8)))
                eight = builder.bitcast(builder.shuffle_vector(args[1], args[1], lanes), _BYTES)
                members = builder.and_(builder.lshr(args[2], whole(first)), whole(255))
                order = builder.load(builder.gep(orders, [members]), align=1)
                place = builder.bitcast(target, _BYTES.as_pointer())
                builder.store(_shuffled(builder, eight, order), place, align=1)
                target = builder.gep(target, [builder.ctpop(members)])

        if array.layout != "C" or (array.dtype.bitwidth, values.width, values.size % 8) != (
            16,
            16,
            0,
        ):
            return None
        return types.void(array, values, types.int64, types.int64), generate
