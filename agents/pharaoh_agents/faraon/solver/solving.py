"""Running the sweeps: in threads, with progress, and with checkpoints to resume from."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from faraon_env.options import Options
from faraon_env.tables import build_tables
from pharaoh_agents.faraon.solver import sets, sweeps
from pharaoh_agents.faraon.solver.storage import MAX_DISTANCE, Contents

CHECKPOINT_SECONDS = 300.0
_ROWS_AT_ONCE = 2**17
"""A sweep goes in shares of this size, between which it reports progress and can be stopped."""
_MARKING_LIMIT = 0.05
"""When a larger share of the sets has changed, nearly all are due, and marking them is waste."""


class Progress(NamedTuple):
    """How far the solver is. Nothing tells in advance how many sweeps a game needs."""

    plies: int
    """The sweep under way finds the positions that end in this many plies."""
    share: float
    """How much of that sweep is done, up to 1."""
    decided: int
    """The wins and losses found so far."""


def solve_table(
    stones: int,
    threads: int = 1,
    checkpoint: Path | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Contents:
    """A complete table. Work resumes from `checkpoint`, and is saved there now and then."""
    if checkpoint and checkpoint.exists():
        contents = Contents.read(checkpoint, stones, to_resume=True)
    else:
        contents = Contents.blank(stones)
        sets.list_leading_sets(stones, contents.sets)

    solver = _Solver(contents, ThreadPoolExecutor(threads))
    saved_plies, saved_at = contents.plies, time.monotonic()
    try:
        solver.restore()
        while solver.sweep(progress):
            if checkpoint and time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                contents.write(checkpoint)
                saved_plies, saved_at = contents.plies, time.monotonic()
    except BaseException:
        solver.stop()
        if checkpoint and contents.plies > saved_plies:
            contents.write(checkpoint)
        raise
    solver.stop()
    contents.is_complete = True
    return contents


class _Solver:
    def __init__(self, contents: Contents, pool: ThreadPoolExecutor) -> None:
        self._contents, self._pool = contents, pool
        self._tables = build_tables(Options(stones=contents.stones))
        self._ranking = sets.build_ranking(contents.stones)
        self._won, self._lost = np.zeros((2, sets.count_sets(contents.stones)), np.int64)
        self._due = np.ones(len(self._won), np.bool_)
        self._changed = np.zeros(len(contents.sets), np.bool_)

    def restore(self) -> None:
        """Take up a checkpoint. What it has of an unfinished sweep will be found again."""
        contents = self._contents
        if contents.plies:
            arrays = contents.sets, contents.distances, self._won, self._lost
            counts = self._in_shares(sweeps.restore, self._ranking, *arrays, contents.plies)
            contents.wins, contents.losses = map(sum, zip(*counts, strict=True))

    def sweep(self, progress: Callable[[Progress], object] | None) -> bool:
        """Make the next sweep, and return whether it decided anything."""
        contents, plies = self._contents, self._contents.plies + 1
        if plies >= MAX_DISTANCE:
            raise RuntimeError("A distance does not fit the table's format.")
        game = self._tables, self._ranking, contents.sets
        work = contents.distances, self._won, self._lost, self._due, self._changed

        found = 0
        for done, count in enumerate(self._in_shares(sweeps.sweep, *game, *work, plies), 1):
            found += count
            if progress:
                share = min(1.0, done * _ROWS_AT_ONCE / len(contents.sets))
                progress(Progress(plies, share, contents.wins + contents.losses + found))
        if not found:
            return False
        if plies % 2:
            contents.wins += found
        else:
            contents.losses += found
        contents.plies = plies

        if np.count_nonzero(self._changed) > _MARKING_LIMIT * len(self._changed):
            self._due[:] = True
        else:
            list(self._in_shares(sweeps.mark_due, *game, self._due, self._changed))
        return True

    def stop(self) -> None:
        """Wait until no thread writes any more."""
        self._pool.shutdown(cancel_futures=True)

    def _in_shares(self, kernel: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
        rows = len(self._contents.sets)
        return self._pool.map(
            lambda low: kernel(*arguments, low, min(low + _ROWS_AT_ONCE, rows)),
            range(0, rows, _ROWS_AT_ONCE),
        )
