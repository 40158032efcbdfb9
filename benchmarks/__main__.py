"""`python -m benchmarks`: time the peers and us in one run, and print the tables."""

import sys
from typing import Annotated

import typer

from benchmarks import peers, report
from benchmarks.rows import COMPARISONS, GROUPS
from benchmarks.timing import time_cases
from pharaoh_gym import PharaohError
from pharaoh_gym.errors import unknown
from pharaoh_gym.files import read_text, write_atomically

PAGE = peers.ROOT / "docs" / "speed.md"
_TIMED = {
    "shuffle": report.shuffle,
    "vector": report.vector,
    "threads": report.threads,
    "scaling": report.scaling,
    "profile": report.profile,
}
_UNTIMED = {"memory": report.memory, "start-up": report.start_up}
ROWS = [*COMPARISONS, *_TIMED, *_UNTIMED]


def run(rows: list[str], rounds: int, seconds: float) -> str:
    """Measure the named rows, and return them as Markdown."""
    for name in rows:
        if name not in ROWS:
            raise peers.BenchmarkError(unknown("row", name, ROWS))
    groups = [group for name in GROUPS if name in rows for group in GROUPS[name]]
    for peer in dict.fromkeys(case.peer for group in groups for case in group if case.peer):
        peers.install(peer)
    timings = time_cases(groups, rounds, seconds)

    parts = [report.conditions(timings, rounds, seconds)]
    if compared := [row for name in COMPARISONS if name in rows for row in COMPARISONS[name]]:
        parts += [report.comparisons(compared, timings), report.sizes(timings)]
    parts += [table(timings) for name, table in _TIMED.items() if name in rows]
    for name, measure in _UNTIMED.items():
        if name in rows:
            print(f"Measuring {name}...", file=sys.stderr)
            parts.append(measure())
    return "\n\n".join(filter(None, parts))


def command(
    rows: Annotated[
        list[str] | None, typer.Argument(help=f"Any of: {', '.join(ROWS)}. All by default.")
    ] = None,
    rounds: Annotated[int, typer.Option(min=2, help="How often each loop is timed.")] = 9,
    seconds: Annotated[float, typer.Option(min=0, max=600, help="How long each time.")] = 0.25,
    write: Annotated[
        bool, typer.Option("--write", help="Put the tables in docs/speed.md.")
    ] = False,
) -> None:
    """Time pharaoh-gym beside other environments, which are installed on first use."""
    try:
        if write and rows:
            raise peers.BenchmarkError("--write replaces all the tables, so name no rows with it.")
        results = run(rows or ROWS, rounds, seconds)
        print(results)
        if write:
            write_atomically(PAGE, report.with_results(read_text(PAGE), results))
    except PharaohError as failure:
        sys.exit(f"Error: {failure}")


if __name__ == "__main__":
    typer.run(command)
