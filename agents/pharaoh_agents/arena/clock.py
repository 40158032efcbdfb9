"""Python's clock, for kernels. Numba has none that works on every system."""

import ctypes
import time
from typing import TYPE_CHECKING, Any, cast

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int64)(time.perf_counter_ns)
CLOCK = cast(int, ctypes.cast(_CALLBACK, ctypes.c_void_p).value)
"""Pass this to a kernel as an argument: it differs between processes, so it cannot be cached."""

if TYPE_CHECKING:

    def nanoseconds(clock: int) -> int:
        """The time by `CLOCK`."""

else:

    @intrinsic
    def nanoseconds(_typing: Any, clock: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            shape = ir.FunctionType(ir.IntType(64), [])
            return builder.call(builder.inttoptr(args[0], shape.as_pointer()), [])

        return types.int64(types.int64), generate
