"""As `simd`, for a few neighbouring `float32` numbers.

    best = floats.maximum(best, floats.load(merits[corner], 32) * fade)

Each lane is rounded as plain code would round it, so all but `multiply_add` give the same results
on every processor.
"""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from pharaoh_gym.native import simd
from pharaoh_gym.native.structs import Array

if TYPE_CHECKING:

    class Floats:
        """A plain number on the right of an operator stands for itself in each lane."""

        def __add__(self, other: Any) -> "Floats": ...
        def __mul__(self, other: Any) -> "Floats": ...

    def load(array: Array, size: int, start: int = 0) -> Floats:
        """`size` entries from `start` on. `size` is a constant."""

    def store(array: Array, values: Floats, start: int = 0) -> None:
        """The reverse of `load`."""

    def get(values: Floats, index: int) -> float:
        """One lane."""

    def maximum(values: Floats, other: Any) -> Floats:
        """The larger in each lane."""

    def multiply_add(values: Floats, factor: float, sums: Floats) -> Floats:
        """`values * factor + sums`. It alone rounds by processor, so no pinned agent may use it."""

    def nonzero(values: Floats) -> int:
        """The lanes that are not zero, as a bit set."""

    def only(values: Floats, lanes: int) -> Floats:
        """Times zero outside the bit set `lanes`."""

    def total(values: Floats) -> float:
        """The sum of the lanes, by halves. Their number is a power of two."""

else:
    _FUSED = ("contract",)

    class Floats(types.Type):
        def __init__(self, size: int) -> None:
            self.size = size
            super().__init__(f"{size} floats")

        @property
        def in_llvm(self) -> Any:
            return ir.VectorType(ir.FloatType(), self.size)

    @register_model(Floats)
    class _Model(models.PrimitiveModel):
        def __init__(self, manager: Any, vector: Floats) -> None:
            super().__init__(manager, vector, vector.in_llvm)

    def _operands(context: Any, builder: Any, signature: Any, args: Any) -> tuple[Any, Any]:
        vector, other, *_ = signature.args
        if other == vector:
            return args[0], args[1]
        number = context.cast(builder, args[1], other, types.float32)
        first = builder.insert_element(vector.in_llvm(None), number, cgutils.int32_t(0))
        all_first = ir.VectorType(cgutils.int32_t, vector.size)(None)
        return args[0], builder.shuffle_vector(first, first, all_first)

    def _define_operator(function: Callable[..., Any], instruction: str) -> None:
        @type_callable(function)
        def infer(_typing: Any) -> Any:
            return lambda values, _other: values if isinstance(values, Floats) else None

        @lower_builtin(function, Floats, types.Any)
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return getattr(builder, instruction)(*_operands(context, builder, signature, args))

    _define_operator(operator.add, "fadd")
    _define_operator(operator.mul, "fmul")

    def _holds_floats(array: Any) -> bool:
        return array.layout == "C" and array.dtype == types.float32

    @intrinsic(prefer_literal=True)
    def load(_typing: Any, array: Any, size: Any, start: Any = None) -> Any:
        if not (isinstance(size, types.IntegerLiteral) and _holds_floats(array)):
            return None
        vector = Floats(size.literal_value)

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.load(simd._pointer(context, builder, signature, args, vector), align=4)

        return vector(array, size, start or types.Omitted(None)), generate

    @intrinsic
    def store(_typing: Any, array: Any, values: Any, start: Any = None) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
            builder.store(
                args[1], simd._pointer(context, builder, signature, args, values), align=4
            )

        signature = types.void(array, values, start or types.Omitted(None))
        return (signature, generate) if _holds_floats(array) else None

    @intrinsic
    def get(_typing: Any, values: Any, _index: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            return builder.extract_element(*args)

        return types.float32(values, types.intp), generate

    @intrinsic
    def maximum(_typing: Any, values: Any, other: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            first, second = _operands(context, builder, signature, args)
            return builder.select(builder.fcmp_ordered(">", first, second), first, second)

        return values(values, other), generate

    @intrinsic
    def multiply_add(_typing: Any, values: Any, factor: Any, _sums: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            pair = _operands(context, builder, signature, args)
            return builder.fadd(builder.fmul(*pair, flags=_FUSED), args[2], flags=_FUSED)

        return values(values, factor, values), generate

    @intrinsic
    def nonzero(_typing: Any, values: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            holds = builder.fcmp_unordered("!=", args[0], values.in_llvm(None))
            return builder.zext(builder.bitcast(holds, ir.IntType(values.size)), ir.IntType(64))

        return types.int64(values), generate

    @intrinsic
    def only(_typing: Any, values: Any, _lanes: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            members = builder.trunc(args[1], ir.IntType(values.size))
            flags = builder.bitcast(members, ir.VectorType(ir.IntType(1), values.size))
            # LLVM would store a plain choice under a mask, which is very slow on older AMDs.
            ones = values.in_llvm([1.0] * values.size)
            return builder.fmul(args[0], builder.select(flags, ones, values.in_llvm(None)))

        return values(values, types.int64), generate

    @intrinsic
    def total(_typing: Any, values: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            sums = args[0]
            while half := sums.type.count // 2:
                lanes = ir.VectorType(cgutils.int32_t, half)
                orders = (lanes(list(range(first, first + half))) for first in (0, half))
                sums = builder.fadd(*(builder.shuffle_vector(sums, sums, each) for each in orders))
            return builder.extract_element(sums, cgutils.int32_t(0))

        return types.float32(values), generate
