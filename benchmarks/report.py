"""The results as Markdown."""

import os
import platform
import re
import statistics
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TypeAlias

from benchmarks import footprint, rows
from benchmarks.peers import BenchmarkError
from benchmarks.rows import GAMES, SCALING_SIZES, THREAD_SIZES, Comparison, batch, on_cores
from benchmarks.timing import Case, Timing

Timings: TypeAlias = dict[Case, Timing]

START, END = "<!-- benchmarks: start -->", "<!-- benchmarks: end -->"
TIMES = "\N{MULTIPLICATION SIGN}"
_QUIET_CPU_SHARE = 0.95


def conditions(timings: Timings, rounds: int, seconds: float) -> str:
    text = (
        f"Measured on {os.cpu_count()} cores of {processor()}, with {platform.system()}, "
        f"Python {platform.python_version()} and Numba {version('numba')}."
    )
    if timings:
        text += (
            f" A rate is the median steps per second over {rounds} rounds of {seconds:g} s, "
            "± half the interquartile range. A ratio is the median of the rounds' ratios, likewise."
        )
        alone = [timing for case, timing in timings.items() if case.cores == 1]
        share = statistics.mean(share for timing in alone for share in timing.cpu_shares)
        if share < _QUIET_CPU_SHARE:
            text += (
                f" **The machine was busy: the loops got only {share:.0%} of their core, so all"
                " times are too long, and the figures for two cores mean nothing.**"
            )
    return text


def comparisons(compared: Sequence[Comparison], timings: Timings) -> str:
    lines = []
    for row in compared:
        own, other = timings[row.ours], timings[row.theirs]
        lines.append([row.work, _rate(own), row.beside, _rate(other), _ratio(own, other)])
    return _table("Beside other environments", ["Work", "Ours", "Beside", "Theirs", "Ratio"], lines)


def shuffle(timings: Timings) -> str:
    heads = ["Work", "Shuffled", "Fixed", "Ratio"]
    return _table("Cheops on shuffled boards", heads, _pairs(rows.SHUFFLE, timings))


def _pairs(pairs: Iterable[tuple[str, Case, Case]], timings: Timings) -> Iterator[list[str]]:
    for work, *cases in pairs:
        own, other = (timings[case] for case in cases)
        yield [work, _rate(own), _rate(other), _ratio(own, other)]


def vector(timings: Timings) -> str:
    rates = [_rate(timings[case]) for case in rows.VECTOR]
    heads = ["Against three", *(f"`{name}`" for name in rows.VECTOR_OPPONENTS)]
    return _table("Cheops as a vector environment", heads, [["The learner's steps", *rates]])


def sizes(timings: Timings) -> str:
    lines = {}
    for case, timing in timings.items():
        options = dict(case.options)
        if timing.actions and "shuffle" not in options:
            name = case.peer.name if case.peer else options["game"].title()
            lines[name] = [name, timing.observation or "none", timing.actions]
    heads = ["Environment", "Observation", "Actions"]
    return _table("What a step delivers", heads, sorted(lines.values())) if lines else ""


def threads(timings: Timings) -> str:
    lines = []
    for game in GAMES:
        for size in THREAD_SIZES:
            one, two, split = (timings[case] for case in on_cores(game, size))
            gains = [f"{_rate(each)}, {_ratio(each, one)}" for each in (two, split)]
            lines.append(
                [f"{game.title()}, {size:,} games", _rate(one), *gains, _ratio(two, split)]
            )
    heads = ["Batch", "1 thread", "2 threads", "2 processes", "Share"]
    return _table("Two cores", heads, lines)


def scaling(timings: Timings) -> str:
    lines = []
    for game in GAMES:
        row = [timings[batch(game, size)] for size in SCALING_SIZES]
        lines.append([game.title(), *map(_rate, row), _ratio(row[-1], timings[batch(game)])])
    heads = ["Games", *(f"{size:,}" for size in SCALING_SIZES), "The last beside 1,024"]
    return _table("Batch sizes", heads, lines)


def profile(timings: Timings) -> str:
    lines = []
    for parts in zip(*map(rows.profile, GAMES), strict=True):
        times = [f"{_digits(1e9 * part.steps / timings[part.case].median)} ns" for part in parts]
        lines.append([parts[0].work, *times])
    return _table("Profile", ["Work", *map(str.title, GAMES)], lines)


def memory() -> str:
    lines = []
    for game in GAMES:
        state = f"{footprint.record_bytes(game):,} bytes"
        lines.append([game.title(), state, f"{footprint.memory_growth(game) / 1024:,.0f} KiB"])
    heads = ["Game", "State", f"Memory gained over {footprint.LONG_RUN_STEPS:,} steps"]
    return _table("Memory", heads, lines)


def start_up() -> str:
    lines = []
    for game in GAMES:
        cold, warm, announced = footprint.starts(game)
        lines.append(
            [game.title(), f"{warm:.2f} s", f"{cold:.0f} s", "yes" if announced else "**no**"]
        )
    heads = ["Game", "Cached", "First ever", "Says that it compiles"]
    seconds, compiled = footprint.help_page()
    verdict = "**compiles kernels**" if compiled else "compiles nothing"
    table = _table("From `import` to the first step", heads, lines)
    return f"{table}\n\n`pharaoh-gym --help` takes {seconds:.2f} s and {verdict}."


def with_results(page: str, results: str) -> str:
    """`page` with `results` in place of whatever was between its markers."""
    before, _, rest = page.partition(START)
    _, end, after = rest.partition(END)
    if not end:
        raise BenchmarkError(f"The page needs the line {START}, and later {END}.")
    return f"{before}{START}\n\n{results}\n\n{END}{after}"


def _table(title: str, heads: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    table = [heads, ["---"] * len(heads), *lines]
    return f"### {title}\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in table)


def _digits(number: float) -> str:
    """Three significant digits, with no exponent."""
    rounded = float(f"{number:.3g}")
    return f"{rounded:,.{(rounded < 10) + (rounded < 100)}f}"


def _rate(timing: Timing) -> str:
    low, middle, high = statistics.quantiles(timing.rates.values(), method="inclusive")
    figure = f"{_digits(middle / 1e6)}M" if middle >= 1e6 else _digits(middle)
    return f"{figure} ±{(high - low) / 2 / middle:.0%}"


def _ratio(own: Timing, other: Timing) -> str:
    low, middle, high = statistics.quantiles(own.ratios_to(other), method="inclusive")
    return f"{_digits(middle)}{TIMES} ±{(high - low) / 2 / middle:.0%}"


def processor() -> str:
    listing = Path("/proc/cpuinfo")
    named = listing.exists() and re.search(r"model name\s*: (.+)", listing.read_text())
    return named[1] if named else platform.processor() or platform.machine()
