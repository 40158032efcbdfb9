"""Records declared as classes, so that one declaration serves NumPy, Numba and the type checker.

    class Purse(Struct):
        owner: int = field(np.int8)
        coins: Array = field(np.int16, 3)

`Purse.dtype` is the NumPy dtype. A subclass puts its fields after its parent's, so a kernel that
knows only the parent can work on either. Integer fields are signed, because Numba turns arithmetic
that mixes signed and unsigned integers into floats.
"""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple, TypeAlias, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, typeof_impl
from numpy.typing import DTypeLike, NDArray

Array: TypeAlias = NDArray[Any]
"""An array of any type and shape. A kernel is compiled for each kind of these that it gets."""

Bytes: TypeAlias = Annotated[NDArray[np.uint8], types.uint8[::1]]

CACHE_LINE = 64
_LARGE = 512
"""Scratch of this many bytes starts on a cache line, as a vector across two is slow."""


class _Field(NamedTuple):
    dtype: DTypeLike
    shape: tuple[int, ...]


def field(dtype: DTypeLike, *shape: int) -> Any:
    """Declare a field of a `Struct`: one number, or an array of a fixed `shape`."""
    return _Field(dtype, shape)


class _StructType(type):
    """Lets a kernel name a `Struct` class, as in `scratch(Purse)`."""


class Struct(metaclass=_StructType):
    """The base of record declarations. Instances exist only inside kernels."""

    dtype: ClassVar[np.dtype[np.void]]

    def __init_subclass__(cls) -> None:
        fields = [
            (name, *declared)
            for ancestor in reversed(cls.__mro__)
            for name, declared in vars(ancestor).items()
            if isinstance(declared, _Field)
        ]
        cls.dtype = np.dtype(fields, align=True)

    @classmethod
    def zeros(cls, count: int = 1) -> Array:
        """Make blank records.

        Args:
            count: How many.

        Returns:
            An array of them, which starts on a cache line.
        """
        size = count * cls.dtype.itemsize
        room = np.zeros(size + CACHE_LINE, np.uint8)
        return room[-room.ctypes.data % CACHE_LINE :][:size].view(cls.dtype)


def byte_struct(name: str, shapes: dict[str, tuple[int, ...]]) -> Any:
    """A `Struct` of unsigned bytes with no padding, to write part of an observation by name."""
    fields = {key: field(np.uint8, *shape) for key, shape in shapes.items()}
    return _StructType(name, (Struct,), fields)


@typeof_impl.register(_StructType)  # type: ignore[untyped-decorator]
def _typeof_struct(struct: type[Struct], _context: Any) -> Any:
    return types.TypeRef(numba.from_dtype(struct.dtype))


StructT = TypeVar("StructT", bound=Struct)

if TYPE_CHECKING:

    def scratch(struct: type[StructT]) -> StructT:
        """An uninitialised record on the stack. It lasts until the calling kernel returns."""

    def struct_at(struct: type[StructT], address: int) -> StructT:
        """The record at `address`, whose memory the caller keeps alive."""

    def array_at(dtype: DTypeLike | type[Struct], address: int, size: int) -> Array:
        """The `size` entries from `address` on, whose memory the caller keeps alive."""

    def address_of(record: Struct) -> int:
        """Where `record` is in memory."""

    def copy_bytes(target: int, source: int, size: int) -> None:
        """Copy between two addresses, as C's `memmove` does."""

    def same_bytes(first: int, second: int, size: int) -> bool:
        """Compare at two addresses, as C's `memcmp` does."""

    def copy_struct(target: StructT, source: StructT) -> None:
        """Overwrite `target` with `source`."""

    def prefetch(address: int) -> None:
        """Ask the processor to fetch `address` ahead of its use."""

else:

    @intrinsic
    def scratch(_typing: Any, struct: Any) -> Any:
        record = struct.instance_type

        def generate(context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
            words = ir.ArrayType(ir.IntType(64), -(-record.size // 8))
            with builder.goto_entry_block():
                slot = builder.alloca(words)
            if record.size >= _LARGE:
                slot.align = CACHE_LINE
            return builder.bitcast(slot, context.get_value_type(record))

        return record(struct), generate

    @intrinsic
    def struct_at(_typing: Any, struct: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.inttoptr(args[1], context.get_value_type(signature.return_type))

        return struct.instance_type(struct, types.int64), generate

    @intrinsic
    def array_at(_typing: Any, dtype: Any, address: Any, size: Any) -> Any:
        row = types.Array(dtype.instance_type, 1, "C")

        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            array = context.make_array(row)(context, builder)
            data = builder.inttoptr(args[1], array.data.type)
            width = cgutils.intp_t(context.get_abi_sizeof(data.type.pointee))
            context.populate_array(
                array, data=data, shape=[args[2]], strides=[width], itemsize=width, meminfo=None
            )
            return array._getvalue()

        return row(dtype, types.int64, types.int64), generate

    @intrinsic
    def address_of(_typing: Any, record: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            return builder.ptrtoint(args[0], ir.IntType(64))

        return types.int64(record), generate

    @intrinsic
    def copy_bytes(_typing: Any, target: Any, source: Any, size: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> None:
            to, start = (builder.inttoptr(address, cgutils.voidptr_t) for address in args[:2])
            cgutils.raw_memmove(builder, to, start, args[2], 1)

        return types.void(types.int64, types.int64, types.int64), generate

    @intrinsic
    def same_bytes(_typing: Any, first: Any, second: Any, size: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            pointers = [builder.inttoptr(address, cgutils.voidptr_t) for address in args[:2]]
            shape = ir.FunctionType(cgutils.int32_t, [cgutils.voidptr_t] * 2 + [cgutils.intp_t])
            compare = cgutils.get_or_insert_function(builder.module, shape, "memcmp")
            return cgutils.is_null(builder, builder.call(compare, [*pointers, args[2]]))

        return types.boolean(types.int64, types.int64, types.int64), generate

    @intrinsic
    def copy_struct(_typing: Any, target: Any, source: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> None:
            size = context.get_constant(types.int64, target.size)
            cgutils.raw_memmove(builder, args[0], args[1], size, 1)

        return types.void(target, target), generate

    @intrinsic
    def prefetch(_typing: Any, address: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> None:
            int32 = ir.IntType(32)
            shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, int32, int32, int32])
            hint = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
            for_reading, keep_close, data_cache = int32(0), int32(3), int32(1)
            pointer = builder.inttoptr(args[0], cgutils.voidptr_t)
            builder.call(hint, [pointer, for_reading, keep_close, data_cache])

        return types.void(types.int64), generate
