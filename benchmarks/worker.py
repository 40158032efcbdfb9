"""Times loops on request: one line of JSON in, and one out. It imports only what the loop does."""

import functools
import importlib
import json
import os
import sys
import time

from benchmarks.loops import Loop


@functools.cache
def set_up(name: str, options: str) -> Loop:
    module, function = name.split(".")
    maker = getattr(importlib.import_module(f"benchmarks.loops.{module}"), function)
    return maker(**json.loads(options))


def measure(loop: Loop, seconds: float) -> dict[str, object]:
    loop.advance()  # Other loops have had the caches since.
    started, cpu_started = time.perf_counter(), time.process_time()
    steps, elapsed = 0, 0.0
    while elapsed <= seconds:
        steps += loop.advance()
        elapsed = time.perf_counter() - started
    return {
        "rate": steps / elapsed,
        "cpu_share": (time.process_time() - cpu_started) / elapsed,
        "observation": loop.observation,
        "actions": loop.actions,
    }


def main() -> None:
    if "--one-core" in sys.argv and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    replies, sys.stdout = sys.stdout, sys.stderr  # Some libraries print.
    for line in sys.stdin:
        name, options, seconds = json.loads(line)
        loop = set_up(name, json.dumps(options))
        print(json.dumps(measure(loop, seconds)), file=replies, flush=True)


if __name__ == "__main__":
    main()
