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

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from pharaoh_gym.native.structs import Array

if TYPE_CHECKING:

    class Vector:
        """Up to 64 signed integers of one width. A plain integer stands for itself in each lane."""

        def __add__(self, other: "Vector | int") -> "Vector": ...
        def __sub__(self, other: "Vector | int") -> "Vector": ...
        def __and__(self, other: "Vector | int") -> "Vector": ...
        def __or__(self, other: "Vector | int") -> "Vector": ...

    def load(array: Array, size: int, start: int = 0) -> Vector:
        """`size` entries from `start` on, across rows if it has several. `size` is a constant."""

    def store(array: Array, values: Vector, start: int = 0) -> None:
        """The reverse of `load`."""

    def get(values: Vector, index: int) -> int:
        """One lane."""

    def keep(values: Vector, chosen: int) -> Vector:
        """The lanes in the bit set `chosen`, moved to the front, and nothing certain after."""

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

    for _name in ("add", "sub", "and_", "or_"):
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

    @intrinsic
    def keep(_typing: Any, values: Any, chosen: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            vector, flags = values.in_llvm, ir.VectorType(ir.IntType(1), values.size)
            name = f"llvm.experimental.vector.compress.v{values.size}i{values.width}"
            shape = ir.FunctionType(vector, [vector, flags, vector])
            compress = cgutils.get_or_insert_function(builder.module, shape, name)
            mask = builder.bitcast(builder.trunc(args[1], ir.IntType(values.size)), flags)
            return builder.call(compress, [args[0], mask, vector(ir.Undefined)])

        return values(values, types.int64), generate


Lanes = Vector
"""Its earlier name."""
