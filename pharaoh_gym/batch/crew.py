"""Sharing a batch's steps between threads that wait for them in compiled code.

Waking a thread through Python takes as long as stepping hundreds of games. So after a step, each
helper thread watches for the next one for a moment before it sleeps. Each thread's share of the
games comes in parts, which any thread may claim, so nobody waits long for a slow core or a sleeper.

*Work* is the arguments of `kernels.step` before its range, and an array of one `Player`.
"""

from concurrent.futures import Executor, Future
from typing import Any, TypeAlias

import numpy as np

from pharaoh_gym.batch import kernels
from pharaoh_gym.batch.kernels import ALL_LEGAL
from pharaoh_gym.batch.threads import Threads
from pharaoh_gym.native.kernels import entry, inline, kernel
from pharaoh_gym.native.sharing import announce, borrow, lend, replace, watch
from pharaoh_gym.native.structs import Array, Struct, field

Work: TypeAlias = tuple[Any, ...]

CHOOSE, CHECK, STEP = range(3)
_PARTS = 8
_PATIENCE = 1_000_000
"""How often a helper looks for a task before it sleeps: well under a millisecond."""


class _Share(Struct):
    """One thread's games. Tasks are numbered, and the caller posts each in the first share."""

    # By part: the last task that a thread has claimed, and the last that is done.
    claimed: Array = field(np.int64, _PARTS)
    done: Array = field(np.int64, _PARTS)
    busy_with: Array = field(np.int64, 2)  # The share and part that its thread claimed last.
    gap: Array = field(np.int64, 10)  # Keeps what the helpers watch on a cache line of its own.
    posted: Array = field(np.int64, 1)
    task: int = field(np.int64)
    work: int = field(np.int64)
    illegal: int = field(np.int64)
    padding: Array = field(np.int64, 16)


@kernel
def _do_part(task: int, work: Work, part: int, parts: int) -> int:
    engines, records, slots, actions, where = work[:5]
    low, high = len(slots) * part // parts, len(slots) * (part + 1) // parts
    if task == CHOOSE:
        kernels.choose(engines, records, slots, where, actions, work[-1], low, high)
    elif task == STEP:
        kernels.step(*work[:-1], low, high)  # type: ignore[call-arg]
    else:
        game = kernels.first_illegal(slots[low:high], actions[low:high], where[low:high])
        return game if game == ALL_LEGAL else low + game
    return ALL_LEGAL


@inline
def _claim(cell: Array, number: int) -> bool:
    last = watch(cell)
    return last < number and replace(cell, last, number)


@kernel
def _do_unclaimed(shares: Array, own: int, number: int, example: Work) -> None:
    """A thread's own parts are in its cache, so it does those first, and others' from the end."""
    board, parts = shares[0], len(shares) * _PARTS
    for turn in range(parts):
        share = (own + turn // _PARTS) % len(shares)
        part = turn if share == own else _PARTS - 1 - turn % _PARTS
        if _claim(shares[share].claimed[part:], number):
            shares[own].busy_with[0], shares[own].busy_with[1] = share, part
            game = _do_part(board.task, borrow(board.work, example), share * _PARTS + part, parts)
            if game != ALL_LEGAL:
                board.illegal = game
            announce(shares[share].done[part:], number)


@entry
def _help(shares: Array, own: int, example: Work) -> None:
    """Join in each task until none comes. `example` only gives the work's type."""
    seen = waited = 0
    while waited < _PATIENCE:
        waited += 1
        number = watch(shares[0].posted)
        if number != seen:
            _do_unclaimed(shares, own, number, example)
            seen, waited = number, 0


@kernel
def _share_out(shares: Array, task: int, work: Work) -> int:
    if len(shares) == 1:
        return _do_part(task, work, 0, 1)
    board, number = shares[0], shares[0].posted[0] + 1
    board.task, board.work, board.illegal = task, lend(work), ALL_LEGAL
    announce(board.posted, number)
    _do_unclaimed(shares, 0, number, work)
    for share in range(len(shares)):
        for part in range(_PARTS):
            while watch(shares[share].done[part:]) != number:
                pass
    return board.illegal


@entry
def _lead(shares: Array, task: int, work: Work) -> int:
    illegal = _share_out(shares, CHECK, work) if task == STEP else ALL_LEGAL
    return _share_out(shares, task, work) if illegal == ALL_LEGAL else illegal


class Crew:
    """The threads of one batch. With one, the caller does all the work."""

    def __init__(self, threads: Threads) -> None:
        self._threads = threads
        self._shares = _Share.zeros(threads.count)
        self._helpers: dict[tuple[Executor, int], Future[None]] = {}  # A fork has a new pool.
        self._failure: Exception | None = None

    def run(self, task: int, work: Work) -> int:
        """Do `CHOOSE` or `STEP`. Returns `ALL_LEGAL`, or a game whose action stopped the step."""
        for share in range(1, self._threads.count):
            pool = self._threads.pool
            if (helper := self._helpers.get((pool, share))) is None or helper.done():
                self._helpers[pool, share] = pool.submit(self._serve, share, work)
        illegal = _lead(self._shares, task, work)
        if self._failure:
            raise self._failure
        return illegal

    def _serve(self, share: int, example: Work) -> None:
        try:
            _help(self._shares, share, example)
        except Exception as failure:  # A failed bounds check must not leave the caller waiting.
            self._failure = failure
            part = tuple(self._shares["busy_with"][share])
            self._shares["done"][part] = self._shares["claimed"][part]

    def __reduce__(self) -> tuple[Any, ...]:
        return Crew, (self._threads,)
