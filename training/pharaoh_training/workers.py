"""Threads that share jobs."""

import contextlib
import math
import queue
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch

from pharaoh_gym.batch.threads import Threads

_LINGER = 20_000_000
"""Nanoseconds that outlast most waits in an update. A sleeper may wake on a busy core."""


class Team:
    """`workers` threads for short jobs, the caller's among them. The first job begins first."""

    def __init__(self, workers: int) -> None:
        self._threads = Threads(workers, _LINGER)

    def run(self, jobs: Sequence[Callable[[], Any]]) -> list[Any]:
        """Their results, in order."""
        results: list[Any] = [None] * len(jobs)
        torch_threads = torch.get_num_threads()

        def work(thread: int, low: int, high: int) -> None:
            if thread:
                torch.set_num_threads(torch_threads)  # Each thread has its own setting.
            results[low:high] = [job() for job in jobs[low:high]]

        self._threads.run(work, len(jobs))
        return results


def share_out(jobs: Sequence[Iterator[float]], workers: int, first: Callable[[], None]) -> None:
    """Run `jobs` a piece at a time, so that they end together. One worker waits for `first`.

    After each piece, a job yields how much it has left. A free worker takes the one with most.
    """
    waiting: queue.PriorityQueue[tuple[float, int]] = queue.PriorityQueue()
    for number in range(len(jobs)):
        waiting.put((-math.inf, number))
    is_over = threading.Event()

    def work() -> None:
        with contextlib.suppress(queue.Empty):
            while not is_over.is_set():
                _, number = waiting.get_nowait()
                if (left := next(jobs[number], None)) is not None:
                    waiting.put((-left, number))

    with ThreadPoolExecutor(workers) as threads:
        try:
            helpers = [threads.submit(work) for _ in range(workers - 1)]
            first()
            helpers.append(threads.submit(work))  # The main thread is slowed by guarding Ctrl-C.
            for helper in helpers:
                helper.result()
        finally:
            is_over.set()  # So Ctrl-C need not wait for the rest of the jobs.
