"""Spreading tasks over this machine's cores, or over a Ray cluster."""

import contextlib
import functools
import itertools
import multiprocessing
import os
import threading
import time
import uuid
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import cloudpickle  # type: ignore[import-untyped]
from joblib.externals import loky  # type: ignore[import-untyped]

from pharaoh_gym import ArgumentError, PharaohError

MOST_WORKERS = 1024
_SECONDS_A_CALL = 0.2
_ONE_THREAD = {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA")
} | {"VECLIB_MAXIMUM_THREADS": "1"}
_RAY_CALLS_A_CORE = 50
_RAY_CALLS_AHEAD = 4
_MOST_TASKS_A_RAY_CALL = 256
_WORKER_DIED = (
    "A worker process died: an agent crashed it, or memory ran out. "
    "With one worker, the games run in this process."
)

Task = TypeVar("Task")
Result = TypeVar("Result")


class _Job(NamedTuple):
    identity: str  # Ray's workers outlive a contest, and must not carry its agents into the next.
    folder: Path
    work: bytes


def spread(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    count: int,
    workers: int | None = None,
    ray: bool | str = False,
) -> Generator[Result]:
    """Do `work` on each task, and yield the results as they come. Close it to stop early.

    Args:
        work: It is sent once to each process, so it may keep what it has set up.
        tasks: They are drawn only a little ahead of the work.
        count: About how many tasks there are.
        workers: How many processes. None is all cores, and 1 is this process. A daemon
            process may start no others, so it does the work itself.
        ray: True or a cluster's address, to work on Ray instead.

    Raises:
        ArgumentError: `work` cannot be pickled, or the cluster cannot be reached.
        PharaohError: A worker process died.
    """
    workers = min(workers or loky.cpu_count(), count)
    if ray and count:
        yield from _on_ray(_pack(work), tasks, count, ray if isinstance(ray, str) else None)
    elif workers > 1 and not multiprocessing.current_process().daemon:
        yield from _on_cores(_pack(work), tasks, workers)
    else:
        yield from map(work, tasks)


def _on_cores(job: _Job, tasks: Iterable[Any], workers: int) -> Generator[Any]:
    """Each call has a pool of its own: joblib's shared one would mix the calls of two threads."""
    lifeline, held = multiprocessing.Pipe(duplex=False)
    pool = loky.ProcessPoolExecutor(
        workers, initializer=_accept, initargs=(job, lifeline), env=_ONE_THREAD
    )
    left, size = iter(tasks), 1
    running: set[Future[tuple[list[Any], float]]] = set()
    try:
        while True:
            while len(running) < 2 * workers and (group := list(itertools.islice(left, size))):
                running.add(pool.submit(_do_accepted, group))
            if not running:
                return
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            for call in sorted(finished, key=lambda call: call.exception() is not None):
                results, seconds = call.result()
                growth = min(_SECONDS_A_CALL / (seconds or 1), 2)
                size = max(1, int(len(results) * growth))
                yield from results
    except BrokenExecutor as failure:
        raise PharaohError(_WORKER_DIED) from failure
    finally:
        pool.shutdown(kill_workers=bool(running))
        lifeline.close()
        held.close()


def _on_ray(job: _Job, tasks: Iterable[Any], count: int, address: str | None) -> Generator[Any]:
    import ray

    with contextlib.ExitStack() as stack:
        if not ray.is_initialized():
            try:
                ray.init(address, log_to_driver=False)
            except (ConnectionError, ValueError) as failure:
                raise ArgumentError(f"Cannot reach a Ray cluster: {failure}") from failure
            stack.callback(ray.shutdown)
        stored, remote = ray.put(job), ray.remote(num_cpus=1)(_do)
        cores = max(1, int(ray.cluster_resources().get("CPU", 1)))
        size = min(-(-count // (cores * _RAY_CALLS_A_CORE)), _MOST_TASKS_A_RAY_CALL)
        left = iter(tasks)
        groups = iter(lambda: list(itertools.islice(left, size)), [])
        calls = (remote.remote(stored, group) for group in groups)
        running = list(itertools.islice(calls, cores * _RAY_CALLS_AHEAD))
        try:
            while running:
                finished, running = ray.wait(running)
                running += itertools.islice(calls, 1)
                yield from ray.get(finished[0])
        except ray.exceptions.RayTaskError as failure:
            raise failure.cause from failure
        except ray.exceptions.WorkerCrashedError as failure:
            raise PharaohError(_WORKER_DIED) from failure
        finally:
            for each in running:
                ray.cancel(each)


def _pack(work: Callable[[Any], Any]) -> _Job:
    try:
        return _Job(uuid.uuid4().hex, Path.cwd(), cloudpickle.dumps(work))
    except Exception as failure:
        raise ArgumentError(
            f"An entrant cannot be sent to other processes: {failure}. "
            "Give it as module:Class, or use one worker."
        ) from failure


_accepted: list[_Job] = []


def _accept(job: _Job, lifeline: Connection) -> None:
    """Start a worker. It ends when its parent does, which alone holds the line's other end."""

    def watch() -> None:
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    _accepted[:] = [job]
    threading.Thread(target=watch, daemon=True).start()


def _do_accepted(tasks: list[Any]) -> tuple[list[Any], float]:
    started = time.perf_counter()
    return _do(_accepted[0], tasks), time.perf_counter() - started


def _do(job: _Job, tasks: list[Any]) -> list[Any]:
    return list(map(_unpack(job), tasks))


@functools.lru_cache(maxsize=1)
def _unpack(job: _Job) -> Callable[[Any], Any]:
    with contextlib.suppress(OSError):  # Another machine may not have this folder.
        os.chdir(job.folder)
    with contextlib.chdir(Path.cwd()):  # Unpickling imports the agents' modules.
        return cloudpickle.loads(job.work)
