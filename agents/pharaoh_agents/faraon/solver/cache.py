"""Getting a game's table: from the cache folder, or by solving it."""

import contextlib
import errno
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from pharaoh_agents.faraon.solver import storage
from pharaoh_agents.faraon.solver.solving import Progress, solve_table
from pharaoh_agents.faraon.solver.storage import Contents
from pharaoh_agents.faraon.solver.table import Table, is_solvable, stones_of
from pharaoh_gym import Game, checks
from pharaoh_gym.errors import ArgumentError

QUICK_STONES = 5
"""A game with up to this many stones is solved in seconds, so it is solved whenever needed."""

# Compiled agents hold addresses in these, so a table stays open for the life of the process.
_open_tables: dict[Path, Table] = {}


def has_table(game: Game) -> bool:
    """Whether `game` is two-player Faraon, and its table is cached or takes seconds to solve."""
    if not is_solvable(game):
        return False
    stones = game.options["stones"]
    return stones <= QUICK_STONES or storage.table_path(stones).exists()


def load_table(game: Game) -> Table:
    """The table of `game`. A small one is solved on demand; a large one needs `solve` first."""
    return _load(stones_of(game))


def solve(
    game: Game, *, threads: int | None = None, progress: Callable[[Progress], object] | None = None
) -> Table:
    """Solve `game` and cache its table, unless that is done. An interrupted run resumes.

    `threads` is all cores by default. `progress` is called many times in each sweep.
    """
    stones = stones_of(game)
    threads = (
        (os.cpu_count() or 1) if threads is None else checks.whole_number(threads, "threads", 1)
    )
    path, checkpoint = storage.table_path(stones), storage.checkpoint_path(stones)
    if not path.exists():
        # A file is replaced only once its successor is whole, so two may exist at a time.
        _check_room(path.parent, storage.file_size(stones) * (1 if checkpoint.exists() else 2))
        solve_table(stones, threads, checkpoint, progress).write(path)
        checkpoint.unlink(missing_ok=True)
    return _load(stones)


def _load(stones: int) -> Table:
    path = storage.table_path(stones)
    if path in _open_tables:
        return _open_tables[path]
    if path.exists():
        contents = Contents.read(path, stones)
    elif stones <= QUICK_STONES:
        contents = solve_table(stones)
        with contextlib.suppress(OSError):  # With nowhere to write, each process solves it.
            contents.write(path)
    else:
        raise ArgumentError(
            f"Faraon with {stones} stones is not solved on this computer yet. "
            f"Run: pharaoh-gym solve faraon --stones {stones}"
        )
    return _open_tables.setdefault(path, Table(contents))


def _check_room(folder: Path, needed: int) -> None:
    """Fail before the work, and not after it."""
    folder.mkdir(parents=True, exist_ok=True)
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise OSError(
            errno.ENOSPC,
            f"Solving needs {needed / 1e6:,.0f} MB in {folder}, which has {free / 1e6:,.0f} MB. "
            "Set PHARAOH_GYM_CACHE to a folder with more room.",
        )
