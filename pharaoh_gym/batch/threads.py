"""Running a kernel on slices of a batch. Plain threads are safe with `fork` and beside torch."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from typing import Any

from pharaoh_gym.native import interrupts


class Threads:
    """`count` threads, the caller's among them."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool: ThreadPoolExecutor | None = None
        self._owner = 0

    @property
    def pool(self) -> ThreadPoolExecutor:
        """The threads other than the caller's."""
        if self._pool is None or self._owner != os.getpid():  # Threads do not survive a fork.
            self._pool, self._owner = ThreadPoolExecutor(self.count - 1), os.getpid()
        return self._pool

    def run(self, work: Callable[[int, int, int], None], size: int) -> None:
        """Call `work(thread, low, high)` for slices that cover `range(size)`."""
        if self.count == 1:
            return work(0, 0, size)
        cuts = [size * thread // self.count for thread in range(self.count + 1)]
        own, *others = [(thread, *ends) for thread, ends in enumerate(pairwise(cuts))]
        stop, running = threading.Event(), []
        try:
            for share in others:
                running.append(self.pool.submit(_until, stop, work, share))
            work(*own)
            # On a busy machine, a thread can take longer to get a core than its share would.
            for future, share in zip(running, others, strict=True):
                if future.cancel():
                    work(*share)
            for future in running:
                if not future.cancelled():
                    future.result()
        except BaseException:  # The others must not outlast the call, as they write its arrays.
            stop.set()
            wait([future for future in running if not future.cancel()])
            raise

    def split(self, kernel: Callable[..., None], size: int, *arguments: Any) -> None:
        """Call `kernel(*arguments, low, high)` for slices that cover `range(size)`."""
        self.run(lambda _thread, low, high: kernel(*arguments, low, high), size)

    def __reduce__(self) -> tuple[Any, ...]:
        return Threads, (self.count,)


def _until(stop: threading.Event, work: Callable[..., None], share: tuple[int, ...]) -> None:
    interrupts.stop_request.set(stop)
    work(*share)
