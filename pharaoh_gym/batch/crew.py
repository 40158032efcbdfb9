"""Sharing a batch's steps between threads that wait for them in compiled code.

Waking a thread through Python takes as long as stepping hundreds of games. So after a step, each
helper thread watches for the next one for a moment before it sleeps. A helper goes on from its
own shares to the next thread's, which evens out cores of unequal pace. The caller does all that no
helper has claimed, so it never waits for one to wake.

*Work* is the first three arguments of `kernels.step`, its drafts with a row for each share, and an
array of one `Player`.
"""

from concurrent.futures import Executor, Future
from typing import Any, TypeAlias

import numpy as np

from pharaoh_gym.batch import kernels
from pharaoh_gym.batch.kernels import ALL_LEGAL
from pharaoh_gym.batch.threads import Threads
from pharaoh_gym.native.kernels import Direct, entry, kernel
from pharaoh_gym.native.sharing import announce, borrow, give_way, lend, replace, watch
from pharaoh_gym.native.structs import Array, Struct, field

Work: TypeAlias = tuple[Any, ...]

CHOOSE, CHECK, STEP = range(3)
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
    illegal: int = field(np.int64)
    padding: Array = field(np.int64, 12)


@kernel
def _do_share(task: int, work: Work, share: int, shares: int) -> int:
    games, moves, outputs, drafts, players = work
    engines, positions, slots, _, _ = games
    actions, where, _ = moves
    low, high = len(slots) * share // shares, len(slots) * (share + 1) // shares
    if task == CHOOSE:
        kernels.choose(engines, positions, slots, where, actions, players, low, high)
    elif task == STEP:
        own = drafts[0][share:], drafts[1][share:], drafts[2][share:]
        kernels.step(games, moves, outputs, own, low, high)
    else:
        game = kernels.first_illegal(slots[low:high], actions[low:high], where[low:high])
        return game if game == ALL_LEGAL else low + game
    return ALL_LEGAL


@kernel
def _do_if_unclaimed(shares: Array, share: int, number: int, example: Work) -> None:
    board, last = shares[0], watch(shares[share].claimed)
    if last < number and replace(shares[share].claimed, last, number):
        game = _do_share(board.task, borrow(board.work, example), share, len(shares))
        if game != ALL_LEGAL:
            board.illegal = game
        announce(shares[share].done, number)


@entry
def _help(shares: Array, thread: int, at: Array, example: Work) -> None:
    """Join in each task until none comes.

    `at` gets the share in hand. `example` only gives the work's type.
    """
    seen = waited = 0
    while waited < _PATIENCE:
        waited += 1
        number = watch(shares[0].posted)
        if number != seen:
            for step in range(2 * _SHARES_A_THREAD):
                at[0] = (thread * _SHARES_A_THREAD + step) % len(shares)
                _do_if_unclaimed(shares, at[0], number, example)
            seen, waited = number, 0


@kernel
def _share_out(shares: Array, task: int, work: Work) -> int:
    if len(shares) == 1:
        return _do_share(task, work, 0, 1)
    board, number = shares[0], shares[0].posted[0] + 1
    board.task, board.work, board.illegal = task, lend(work), ALL_LEGAL
    announce(board.posted, number)
    for share in range(len(shares)):
        _do_if_unclaimed(shares, share, number, work)
    for share in range(len(shares)):
        spins = 0
        while watch(shares[share].done) != number:
            spins += 1
            if spins > _SPINS:
                give_way()
    return board.illegal


@entry
def _lead(shares: Array, task: int, work: Work) -> int:
    illegal = _share_out(shares, CHECK, work) if task == STEP else ALL_LEGAL
    return _share_out(shares, task, work) if illegal == ALL_LEGAL else illegal


class Crew:
    """The threads of one batch. With one, the caller does all the work."""

    def __init__(self, threads: Threads) -> None:
        self._threads = threads
        self.num_shares = 1 if threads.count == 1 else threads.count * _SHARES_A_THREAD
        self._shares = _Share.zeros(self.num_shares)
        self._helpers: dict[tuple[Executor, int], Future[None]] = {}  # A fork has a new pool.
        self._failure: Exception | None = None
        self._lead = Direct(_lead)

    def run(self, task: int, work: Work) -> int:
        """Do `CHOOSE` or `STEP`. Returns `ALL_LEGAL`, or a game whose action stopped the step."""
        if self._threads.count > 1:
            self._wake_helpers(work)
        illegal = self._lead.call(self._shares, task, work)
        if self._failure:
            raise self._failure
        return illegal

    def _wake_helpers(self, example: Work) -> None:
        for thread in range(1, self._threads.count):
            pool = self._threads.pool
            if (helper := self._helpers.get((pool, thread))) is None or helper.done():
                self._helpers[pool, thread] = pool.submit(self._serve, thread, example)

    def _serve(self, thread: int, example: Work) -> None:
        at = np.zeros(1, np.int64)
        try:
            _help(self._shares, thread, at, example)
        except Exception as failure:  # A failed bounds check must not leave the caller waiting.
            self._failure = failure
            self._shares["done"][at] = self._shares["claimed"][at]

    def __reduce__(self) -> tuple[Any, ...]:
        return Crew, (self._threads,)
