"""Getting a game's table: from the cache folder, or by solving it."""

import contextlib
import errno
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from pharaoh_agents.faraon.solver import storage
from pharaoh_agents.faraon.solver.solving import Progress, solve_table
from pharaoh_agents.faraon.solver.storage import Contents
from pharaoh_agents.faraon.solver.table import Table, is_solvable, stones_of
from pharaoh_gym import Game, checks
from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.files import lock_folder

QUICK_STONES = 5
"""A game with up to this many stones is solved in seconds, so it is solved whenever needed."""

# Compiled agents hold addresses in these, so a table stays open for the life of the process.
_open_tables: dict[Path, Table] = {}


def has_table(game: Game) -> bool:
    """Tell whether `load_table` has a table to give.

    Args:
        game: Any game.

    Returns:
        Whether it is two-player Faraon, and its table is cached or takes seconds to solve.
    """
    if not is_solvable(game):
        return False
    stones = game.options["stones"]
    return stones <= QUICK_STONES or storage.table_path(stones).exists()


def load_table(game: Game) -> Table:
    """Open a game's table. One of up to 5 stones is solved on demand.

    Args:
        game: Two-player Faraon.

    Returns:
        The table, which stays open for the life of the process.

    Raises:
        ArgumentError: The game cannot be solved, or is large and needs `solve` first.
        FormatError: The cached file is damaged, or is of a newer release.
    """
    return _load(stones_of(game))


def solve(
    game: Game, *, threads: int | None = None, progress: Callable[[Progress], object] | None = None
) -> Table:
    """Solve `game` and cache its table, unless that is done. An interrupted run resumes.

    Args:
        game: Two-player Faraon.
        threads: How many threads work. All cores by default.
        progress: Called many times in each sweep.

    Returns:
        The table.

    Raises:
        ArgumentError: The game cannot be solved, or another run is writing to the tables' folder.
        FormatError: A cached file is damaged, or is of a newer release.
        OSError: The folder cannot be written, or has too little room.
    """
    stones = stones_of(game)
    threads = (
        (os.cpu_count() or 1) if threads is None else checks.whole_number(threads, "threads", 1)
    )
    path, checkpoint = storage.table_path(stones), storage.checkpoint_path(stones)
    if checkpoint.exists() or not path.exists():
        with _sole_writer(path.parent):
            if not path.exists():
                # A file is replaced only once its successor is whole, so two may exist at a time.
                copies = 1 if checkpoint.exists() else 2
                _check_room(path.parent, storage.file_size(stones) * copies)
                solve_table(stones, threads, checkpoint, progress).write(path)
            checkpoint.unlink(missing_ok=True)
    return _load(stones)


@contextlib.contextmanager
def _sole_writer(folder: Path) -> Iterator[None]:
    """Every writer holds the lock, so a draft that is there already is a killed run's."""
    with lock_folder(folder):
        for draft in folder.glob(".faraon-*.part"):
            draft.unlink(missing_ok=True)
        yield


def _load(stones: int) -> Table:
    path = storage.table_path(stones)
    if path in _open_tables:
        return _open_tables[path]
    if path.exists():
        contents = Contents.read(path, stones)
    elif stones <= QUICK_STONES:
        contents = solve_table(stones)
        # While the folder cannot be written, or another run holds it, each process solves it.
        with contextlib.suppress(OSError, ArgumentError), _sole_writer(path.parent):
            contents.write(path)
    else:
        raise ArgumentError(
            f"Faraon with {stones} stones is not solved on this computer yet. "
            f"Run: pharaoh-gym solve faraon --stones {stones}"
        )
    return _open_tables.setdefault(path, Table(contents))


def _check_room(folder: Path, needed: int) -> None:
    """Fail before the work, and not after it."""
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise OSError(
            errno.ENOSPC,
            f"Solving needs {needed / 1e6:,.0f} MB in {folder}, which has {free / 1e6:,.0f} MB. "
            "Set PHARAOH_GYM_CACHE to a folder with more room.",
        )
