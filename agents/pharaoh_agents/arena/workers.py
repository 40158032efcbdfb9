"""Spreading chunks over this machine's cores, or over a Ray cluster."""

import contextlib
import functools
import os
import uuid
import warnings
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import NamedTuple

import cloudpickle  # type: ignore[import-untyped]
import joblib  # type: ignore[import-untyped]

from pharaoh_agents.arena.outcome import Outcome
from pharaoh_agents.arena.referee import Referee, Terms
from pharaoh_agents.arena.schedule import Chunk
from pharaoh_gym import ArgumentError, PharaohError

_IDLE_SECONDS = 10
_RAY_TASKS_A_CORE = 50
_WORKER_DIED = (
    "A worker process died: an agent crashed it, or memory ran out. "
    "With one worker, the games run in this process."
)


class _Job(NamedTuple):
    identity: str  # Workers outlive a contest, and must not carry its agents into the next.
    folder: Path
    terms: bytes


def play_locally(
    referee: Referee, chunks: Sequence[Chunk], workers: int | None
) -> Generator[list[Outcome]]:
    """The chunks' outcomes, as they finish."""
    workers = min(workers or joblib.cpu_count(), len(chunks))
    if workers <= 1:
        yield from map(referee.play, chunks)
        return
    with joblib.parallel_config("loky", inner_max_num_threads=1):
        pool = joblib.Parallel(
            workers,
            return_as="generator_unordered",
            idle_worker_timeout=_IDLE_SECONDS,
            initializer=_accept,
            initargs=(_pack(referee.terms),),
        )
    results = pool(joblib.delayed(_play_accepted)(chunk) for chunk in chunks)
    try:
        yield from results
    except BrokenExecutor as failure:
        raise PharaohError(_WORKER_DIED) from failure
    finally:
        with warnings.catch_warnings(action="ignore"):  # It would warn of the games left unplayed.
            results.close()


def play_on_ray(
    referee: Referee, chunks: Sequence[Chunk], address: str | None
) -> Generator[list[Outcome]]:
    """As `play_locally`, on the cluster at `address`, or on the one that `ray.init` finds."""
    import ray

    if not chunks:
        return
    with contextlib.ExitStack() as stack:
        if not ray.is_initialized():
            try:
                ray.init(address, log_to_driver=False)
            except (ConnectionError, ValueError) as failure:
                raise ArgumentError(f"Cannot reach a Ray cluster: {failure}") from failure
            stack.callback(ray.shutdown)
        job, task = ray.put(_pack(referee.terms)), ray.remote(num_cpus=1)(_play)
        cores = max(1, int(ray.cluster_resources().get("CPU", 1)))
        size = -(-len(chunks) // (cores * _RAY_TASKS_A_CORE))
        running = [task.remote(job, *chunks[at : at + size]) for at in range(0, len(chunks), size)]
        try:
            while running:
                finished, running = ray.wait(running)
                yield ray.get(finished[0])
        except ray.exceptions.RayTaskError as failure:
            raise failure.cause from failure
        except ray.exceptions.WorkerCrashedError as failure:
            raise PharaohError(_WORKER_DIED) from failure
        finally:
            for each in running:
                ray.cancel(each)


def _pack(terms: Terms) -> _Job:
    try:
        return _Job(uuid.uuid4().hex, Path.cwd(), cloudpickle.dumps(terms))
    except Exception as failure:
        raise ArgumentError(
            f"An entrant cannot be sent to other processes: {failure}. "
            "Give it as module:Class, or use one worker."
        ) from failure


_accepted: list[_Job] = []


def _accept(job: _Job) -> None:
    _accepted[:] = [job]


def _play_accepted(chunk: Chunk) -> list[Outcome]:
    return _play(_accepted[0], chunk)


def _play(job: _Job, *chunks: Chunk) -> list[Outcome]:
    return [outcome for chunk in chunks for outcome in _referee(job).play(chunk)]


@functools.lru_cache(maxsize=1)
def _referee(job: _Job) -> Referee:
    with contextlib.suppress(OSError):  # Another machine may not have this folder.
        os.chdir(job.folder)
    return Referee(cloudpickle.loads(job.terms))
