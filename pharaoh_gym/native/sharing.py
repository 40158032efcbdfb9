"""What kernels on different threads need to hand work to each other."""

import os
from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from pharaoh_gym.native.structs import Array

if TYPE_CHECKING:

    def watch(cell: Array) -> int:
        """Read an array of one `int64`, and see all that was written before its `announce`."""

    def announce(cell: Array, value: int) -> None:
        """Write an array of one `int64`, after all that this thread has written so far."""

    def replace(cell: Array, old: int, new: int) -> bool:
        """Write `new` if the cell holds `old`. Of threads that try at once, one succeeds."""

    def give_way() -> None:
        """Let a thread that waits for this core have it."""

else:

    def _data(context: Any, builder: Any, cell: Any, value: Any) -> Any:
        return context.make_array(cell)(context, builder, value).data

    @intrinsic
    def watch(_typing: Any, cell: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            return builder.load_atomic(_data(context, builder, cell, args[0]), "acquire", 8)

        return types.int64(cell), generate

    @intrinsic
    def announce(_typing: Any, cell: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> None:
            builder.store_atomic(args[1], _data(context, builder, cell, args[0]), "release", 8)

        return types.void(cell, types.int64), generate

    @intrinsic
    def replace(_typing: Any, cell: Any, old: Any, new: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            pointer = _data(context, builder, cell, args[0])
            return builder.extract_value(builder.cmpxchg(pointer, *args[1:], "seq_cst"), 1)

        return types.boolean(cell, types.int64, types.int64), generate

    @intrinsic
    def give_way(_typing: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, _args: Any) -> None:
            name = "SwitchToThread" if os.name == "nt" else "sched_yield"
            shape = ir.FunctionType(ir.IntType(32), [])
            builder.call(cgutils.get_or_insert_function(builder.module, shape, name), [])

        return types.void(), generate
