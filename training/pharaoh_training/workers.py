"""Threads that share jobs."""

import contextlib
import math
import operator
import queue
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch

Team = Callable[[Sequence[Callable[[], Any]]], list[Any]]
"""It runs jobs, and returns their results in order."""


def alone(jobs: Sequence[Callable[[], Any]]) -> list[Any]:
    """The `Team` of one."""
    return [job() for job in jobs]


@contextlib.contextmanager
def team_of(workers: int) -> Iterator[Team]:
    """The calling thread takes the first job, and the others take the rest."""
    if workers == 1:
        yield alone
        return
    setting = torch.set_num_threads, (torch.get_num_threads(),)  # Each thread has its own.
    with ThreadPoolExecutor(workers - 1, "update", *setting) as threads:

        def run(jobs: Sequence[Callable[[], Any]]) -> list[Any]:
            pending = threads.map(operator.call, jobs[1:])
            return [jobs[0](), *pending]

        yield run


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

    with ThreadPoolExecutor(workers) as threads, contextlib.ExitStack() as ending:
        ending.callback(is_over.set)  # So Ctrl-C need not wait for the rest of the jobs.
        helpers = [threads.submit(work) for _ in range(workers - 1)]
        first()
        helpers.append(threads.submit(work))  # The main thread is slowed by guarding Ctrl-C.
        for helper in helpers:
            helper.result()
