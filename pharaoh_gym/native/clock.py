"""Python's clock, for kernels. Numba has none that works on every system."""

import sys
from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

if TYPE_CHECKING:

    def nanoseconds() -> int:
        """As `time.perf_counter_ns`. It does not take the GIL."""

else:

    @intrinsic
    def nanoseconds(_typing: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
            def call(name: str, result: Any, *args: Any) -> Any:
                shape = ir.FunctionType(result, [each.type for each in args])
                function = cgutils.get_or_insert_function(builder.module, shape, name)
                return builder.call(function, args)

            if sys.version_info < (3, 13):
                return call("_PyTime_GetPerfCounter", ir.IntType(64))
            now = cgutils.alloca_once(builder, ir.IntType(64))
            call("PyTime_PerfCounterRaw", ir.IntType(32), now)
            return builder.load(now)

        return types.int64(), generate
