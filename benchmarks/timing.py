"""Timing loops in turns, so that a change in the machine's pace falls on all of them alike."""

import contextlib
import json
import os
import statistics
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from benchmarks.peers import ROOT, BenchmarkError, Peer, install

# A peer finds this checkout last, so that nothing here hides a module of its own.
_AS_PEER = "import sys; sys.path.append('.'); from benchmarks.worker import main; main()"
_ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "XLA_FLAGS": "--xla_cpu_multi_thread_eigen=false",
    "JAX_PLATFORMS": "cpu",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
}
_AVX2_ONLY = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""}


class Case(NamedTuple):
    """A function of `benchmarks.loops` with its options, and who runs it. No peer means us."""

    loop: str
    options: tuple[tuple[str, Any], ...] = ()
    peer: Peer | None = None
    processes: int = 1
    avx2_only: bool = False

    @property
    def cores(self) -> int:
        return self.processes * dict(self.options).get("threads", 1)


@dataclass
class Timing:
    """One case's steps per second, by turn. The cases of a group share their turns."""

    observation: str = ""
    actions: str = ""
    rates: dict[int, float] = field(default_factory=dict)
    cpu_shares: list[float] = field(default_factory=list)

    @property
    def median(self) -> float:
        return statistics.median(self.rates.values())

    def ratios_to(self, other: "Timing") -> list[float]:
        """This rate over the other, in each turn that they shared."""
        return [
            rate / other.rates[turn] for turn, rate in self.rates.items() if turn in other.rates
        ]


class _Worker:
    def __init__(self, peer: Peer | None, one_core: bool, avx2_only: bool) -> None:
        command = [sys.executable, "-m", "benchmarks.worker"]
        if peer is not None:
            command = [str(install(peer)), "-I", "-c", _AS_PEER]
        self.process = subprocess.Popen(
            [*command, *(["--one-core"] if one_core else [])],
            cwd=ROOT,
            env={**os.environ, **_ONE_THREAD, **(_AVX2_ONLY if avx2_only else {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def start(self, case: Case, seconds: float) -> None:
        request = json.dumps([case.loop, dict(case.options), seconds])
        print(request, file=self.process.stdin, flush=True)

    def result(self, case: Case) -> dict[str, Any]:
        assert self.process.stdout
        if reply := self.process.stdout.readline():
            return json.loads(reply)
        raise BenchmarkError(f"The loop {case.loop} failed. Its own error is above.")


def time_cases(groups: Iterable[Sequence[Case]], rounds: int, seconds: float) -> dict[Case, Timing]:
    """Give each group a turn, `rounds` times over. In a turn, each case runs for `seconds`.

    Cases that are compared belong in one group, so that the machine's pace has no time to change.
    """
    distinct = list(dict.fromkeys(map(tuple, groups)))
    timings = {case: Timing() for group in distinct for case in group}
    workers: dict[tuple[Peer | None, bool, bool, int], _Worker] = {}
    with contextlib.ExitStack() as stack:

        def run(case: Case, seconds: float) -> list[dict[str, Any]]:
            kind = case.peer, case.cores == 1, case.avx2_only
            keys = [(*kind, process) for process in range(case.processes)]
            for key in keys:
                if key not in workers:
                    workers[key] = _Worker(*kind)
                    stack.enter_context(workers[key].process)
                workers[key].start(case, seconds)
            return [workers[key].result(case) for key in keys]

        for case, timing in timings.items():
            first = run(case, 0)[0]
            timing.observation, timing.actions = first["observation"], first["actions"]
        for number in range(rounds if timings else 0):
            print(f"Round {number + 1} of {rounds}...", file=sys.stderr)
            for turn, group in enumerate(distinct, number * len(distinct)):
                for case in group:
                    results, timing = run(case, seconds), timings[case]
                    timing.rates[turn] = sum(result["rate"] for result in results)
                    timing.cpu_shares.append(min(result["cpu_share"] for result in results))
    return timings
