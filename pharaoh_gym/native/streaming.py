"""Working on more than the caches hold: fetching ahead, and writing straight to memory.

An ordinary store first reads its cache line from memory, and later pushes something else out.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import (
    CACHE_LINE,
    Array,
    Struct,
    address_of,
    copy_bytes,
    field,
    prefetch,
)

if TYPE_CHECKING:

    def _stream_line(target: int, source: int) -> None: ...

    def _fence() -> None: ...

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
    def _fence(_typing: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, _args: Any) -> None:
            builder.fence("seq_cst")

        return types.void(), generate


@inline
def fetch(address: int, size: int) -> None:
    """Start to bring `size` bytes into the cache. An address that is not ours does no harm."""
    for offset in range(0, size, CACHE_LINE):
        prefetch(address + offset)


class Draft(Struct):
    """Where bytes that are streamed end to end are put together. Its room follows it."""

    start: int = field(np.int64)  # The first byte of the target, and the next one to be written.
    at: int = field(np.int64)
    padding: Array = field(np.int64, 6)


def new_draft(size: int) -> Array:
    """A `Draft` with room for `size` bytes at a time, and for a part line on either side."""
    return Draft.zeros(3 + size // CACHE_LINE)


@inline
def begin(draft: Draft, target: int) -> None:
    draft.start = draft.at = target


@inline
def _line(draft: Draft) -> int:
    """The draft of the line that `at` lies in."""
    return address_of(draft) + CACHE_LINE


@inline
def room(draft: Draft) -> int:
    """Where to put the next bytes."""
    return _line(draft) + draft.at % CACHE_LINE


@kernel
def stream(draft: Draft, size: int) -> None:
    """Send the lines that `size` more bytes have completed past the caches, and keep the rest."""
    source, target = _line(draft), draft.at - draft.at % CACHE_LINE
    draft.at += size
    for line in range(target, draft.at - draft.at % CACHE_LINE, CACHE_LINE):
        if line >= draft.start:
            _stream_line(line, source)
        else:  # The bytes before the start are not ours.
            copy_bytes(draft.start, source + draft.start - line, line + CACHE_LINE - draft.start)
        source += CACHE_LINE
    copy_bytes(_line(draft), source, CACHE_LINE)


@kernel
def finish(draft: Draft) -> None:
    """Write the last part line, and wait until other threads can see all that was streamed."""
    first = max(draft.start, draft.at - draft.at % CACHE_LINE)
    copy_bytes(first, _line(draft) + first % CACHE_LINE, draft.at - first)
    _fence()
