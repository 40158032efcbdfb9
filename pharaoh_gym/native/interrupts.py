"""Letting Ctrl-C stop a kernel that runs for long.

Python handles a signal only while it runs, so such a kernel calls `check_if_due` as it goes. The
error leaves the kernel from there, so call it only where everything is in order.
"""

import threading
import time
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from numba.core import cgutils, types
from numba.extending import intrinsic

from pharaoh_gym.native import clock
from pharaoh_gym.native.kernels import inline
from pharaoh_gym.native.structs import Array

_INTERVAL = 100_000_000  # Taking the GIL from a busy thread costs 5 ms.

stop_request: ContextVar[threading.Event | None] = ContextVar("stop_request", default=None)
"""A signal reaches only the main thread. A kernel on another stops once this event is set."""


def _run_python() -> None:
    time.sleep(0)
    if (request := stop_request.get()) and request.is_set():
        raise KeyboardInterrupt


if TYPE_CHECKING:

    def check() -> None:
        """Take the GIL, let other threads run, and raise `KeyboardInterrupt` after Ctrl-C."""

else:

    @intrinsic
    def check(_typing: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, _args: Any) -> None:
            python = context.get_python_api(builder)
            gil = python.gil_ensure()
            module = python.import_module(context.insert_const_string(builder.module, __name__))
            result = python.call_method(module, _run_python.__name__)
            python.decref(module)
            python.decref(result)
            python.gil_release(gil)
            with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
                context.call_conv.return_exc(builder)

        return types.void(), generate


@inline
def check_if_due(timer: Array) -> None:
    """`check`, ten times a second. `timer` is an array of one `int64`, at first 0."""
    now = clock.nanoseconds()
    if now >= timer[0]:
        is_first, timer[0] = timer[0] == 0, now + _INTERVAL
        if not is_first:
            check()
