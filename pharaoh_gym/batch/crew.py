"""Sharing a batch's steps between threads that wait for them in compiled code.

Waking a thread through Python takes as long as stepping hundreds of games. So after a step, each
helper thread watches for the next one for a moment before it sleeps. A helper goes on from its
own shares to the next thread's, which evens out cores of unequal pace. The caller does all that no
helper has claimed, so it never waits for one to wake.

A *task* is the address of a kernel `(work, share, low, high)`, which does a range of games and
returns whether it found fault with any. `work` is the address of a record that the task knows.
"""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any

import numpy as np

from pharaoh_gym.batch.threads import Threads
from pharaoh_gym.native.kernels import call_at, compiled_for, entry, kernel
from pharaoh_gym.native.sharing import announce, give_way, replace, watch
from pharaoh_gym.native.structs import Array, Struct, field

_SHARES_A_THREAD = 4
_PATIENCE = 1_000_000
"""How often a helper looks for a task before it sleeps: well under a millisecond."""
_SPINS = 20_000
"""How often the caller looks for a helper's result before it offers its core to others."""


class _Share(Struct):
    """A range of games. Tasks are numbered, and the caller posts each in the first share."""

    claimed: Array = field(np.int64, 1)  # The last task that a thread has taken on.
    done: Array = field(np.int64, 1)
    gap: Array = field(np.int64, 14)  # Keeps what the helpers watch on a cache line of its own.
    posted: Array = field(np.int64, 1)
    task: int = field(np.int64)
    work: int = field(np.int64)
    games: int = field(np.int64)
    faults: int = field(np.int64)
    padding: Array = field(np.int64, 11)


@kernel
def _do_if_unclaimed(shares: Array, share: int, number: int) -> None:
    board, last = shares[0], watch(shares[share].claimed)
    if last < number and replace(shares[share].claimed, last, number):
        low, high = board.games * share // len(shares), board.games * (share + 1) // len(shares)
        if call_at(board.task, (board.work, share, low, high)):
            board.faults = True
        announce(shares[share].done, number)


@entry
def _help(shares: Array, thread: int, at: Array) -> None:
    """Join in each task until none comes. `at` gets the share in hand."""
    seen = waited = 0
    while waited < _PATIENCE:
        waited += 1
        number = watch(shares[0].posted)
        if number != seen:
            for step in range(2 * _SHARES_A_THREAD):
                at[0] = (thread * _SHARES_A_THREAD + step) % len(shares)
                _do_if_unclaimed(shares, at[0], number)
            seen, waited = number, 0


@kernel
def share_out(shares: Array, task: int, work: int, games: int) -> int:
    """Do a task for all the games, and return whether it found a fault."""
    if len(shares) == 1:
        return call_at(task, (work, 0, 0, games))
    board, number = shares[0], shares[0].posted[0] + 1
    board.task, board.work, board.games, board.faults = task, work, games, False
    announce(board.posted, number)
    for share in range(len(shares)):
        _do_if_unclaimed(shares, share, number)
    for share in range(len(shares)):
        spins = 0
        while watch(shares[share].done) != number:
            spins += 1
            if spins > _SPINS:
                give_way()
    return board.faults


class Crew:
    """The threads of one batch. With one, the caller does all the work."""

    def __init__(self, threads: Threads) -> None:
        self._threads = threads
        self.num_shares = 1 if threads.count == 1 else threads.count * _SHARES_A_THREAD
        self._shares = _Share.zeros(self.num_shares)
        self._helpers: dict[tuple[Executor, int], Future[None]] = {}  # A fork has a new pool.
        self._failure: Exception | None = None

    def leader(self, lead: Any, work: Array, *examples: Any) -> Callable[..., Any]:
        """Make a function of the arguments that an entry takes after the shares and `work`.

        The entry passes the shares on to `share_out`. `examples` fix the arguments' types.
        """
        call = partial(compiled_for(lead, self._shares, work, *examples), self._shares, work)
        return call if self.num_shares == 1 else partial(self._call_with_helpers, call)

    def _call_with_helpers(self, call: Callable[..., Any], *arguments: Any) -> Any:
        self._wake_helpers()
        result = call(*arguments)
        if self._failure:
            raise self._failure
        return result

    def _wake_helpers(self) -> None:
        for thread in range(1, self._threads.count):
            pool = self._threads.pool
            if (helper := self._helpers.get((pool, thread))) is None or helper.done():
                self._helpers[pool, thread] = pool.submit(self._serve, thread)

    def _serve(self, thread: int) -> None:
        at = np.zeros(1, np.int64)
        try:
            _help(self._shares, thread, at)
        except Exception as failure:  # A failed bounds check must not leave the caller waiting.
            self._failure = failure
            self._shares["done"][at] = self._shares["claimed"][at]
