"""Threads that share jobs a piece at a time, so that they all end together."""

import contextlib
import math
import queue
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor


def share_out(jobs: Sequence[Iterator[float]], workers: int, first: Callable[[], None]) -> None:
    """Run `jobs` to their ends. The calling thread is one of the workers, once it has done `first`.

    After each piece, a job yields how much it has left. A free worker takes the one with most.
    """
    waiting: queue.PriorityQueue[tuple[float, int]] = queue.PriorityQueue()
    for number in range(len(jobs)):
        waiting.put((-math.inf, number))

    def work() -> None:
        with contextlib.suppress(queue.Empty):
            while True:
                _, number = waiting.get_nowait()
                if (left := next(jobs[number], None)) is not None:
                    waiting.put((-left, number))

    with ThreadPoolExecutor(workers) as threads:
        helpers = [threads.submit(work) for _ in range(workers - 1)]
        first()
        work()
    for helper in helpers:
        helper.result()
