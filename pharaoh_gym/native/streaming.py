"""Working on more than the caches hold: fetching ahead, and writing straight to memory.

An ordinary store first reads its cache line from memory, and later pushes something else out.
"""

from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import CACHE_LINE, copy_bytes, prefetch

if TYPE_CHECKING:

    def _stream_line(target: int, source: int) -> None: ...

    def finish() -> None:
        """Wait until other threads can see all that this one has streamed."""

else:

    @intrinsic
    def _stream_line(_typing: Any, target: Any, source: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> None:
            line = ir.VectorType(ir.IntType(64), CACHE_LINE // 8).as_pointer()
            to, start = (builder.inttoptr(address, line) for address in args)
            store = builder.store(builder.load(start, align=1), to, align=CACHE_LINE)
            store.set_metadata("nontemporal", builder.module.add_metadata([ir.IntType(32)(1)]))

        return types.void(types.int64, types.int64), generate

    @intrinsic
    def finish(_typing: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, _args: Any) -> None:
            builder.fence("seq_cst")

        return types.void(), generate


@inline
def fetch(address: int, size: int) -> None:
    """Start to bring `size` bytes into the cache. An address that is not ours does no harm."""
    for offset in range(0, size, CACHE_LINE):
        prefetch(address + offset)


@kernel
def stream(target: int, source: int, size: int) -> None:
    """As `copy_bytes`, between places that do not overlap. Whole lines go past the caches."""
    head = min(-target % CACHE_LINE, size)
    tail = size - (size - head) % CACHE_LINE
    copy_bytes(target, source, head)
    for offset in range(head, tail, CACHE_LINE):
        _stream_line(target + offset, source + offset)
    copy_bytes(target + tail, source + tail, size - tail)
