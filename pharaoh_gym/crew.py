"""Sharing a batch's steps between threads that wait for them in compiled code.

Waking a thread through Python takes as long as stepping hundreds of games. So after a step, each
helper thread watches for the next one for a moment before it sleeps. The caller never waits for a
sleeper: it does any share that nobody has claimed.

*Work* is the arguments of `batch_kernels.step` before its range, and an array of one `Player`.
"""

from concurrent.futures import Executor, Future
from typing import Any, TypeAlias

import numpy as np

from pharaoh_gym import batch_kernels
from pharaoh_gym.batch_kernels import ALL_LEGAL
from pharaoh_gym.native.kernels import entry, inline, kernel
from pharaoh_gym.native.sharing import announce, borrow, lend, replace, watch
from pharaoh_gym.native.structs import Array, Struct, field
from pharaoh_gym.threads import Threads

Work: TypeAlias = tuple[Any, ...]

CHOOSE, CHECK, STEP = range(3)
_PATIENCE = 1_000_000
"""How often a helper looks for a task before it sleeps: well under a millisecond."""


class _Post(Struct):
    """One thread's place. Tasks are numbered, and the caller posts each in the first place."""

    claimed: Array = field(np.int64, 1)
    done: Array = field(np.int64, 1)
    result: int = field(np.int64)
    task: int = field(np.int64)
    work: int = field(np.int64)
    padding: Array = field(np.int64, 19)  # Keeps two places off one cache line.


@kernel
def _do_share(task: int, work: Work, share: int, shares: int) -> int:
    engines, records, slots, actions, where = work[:5]
    low, high = len(slots) * share // shares, len(slots) * (share + 1) // shares
    if task == CHOOSE:
        batch_kernels.choose(engines, records, slots, where, actions, work[-1], low, high)
    elif task == STEP:
        batch_kernels.step(*work[:-1], low, high)  # type: ignore[call-arg]
    else:
        game = batch_kernels.first_illegal(slots[low:high], actions[low:high], where[low:high])
        return game if game == ALL_LEGAL else low + game
    return ALL_LEGAL


@inline
def _claim(post: _Post, number: int) -> bool:
    last = watch(post.claimed)
    return last < number and replace(post.claimed, last, number)


@entry
def _help(posts: Array, share: int, example: Work) -> None:
    """Do this share of each task until none comes. `example` only gives the work's type."""
    board, post, waited = posts[0], posts[share], 0
    while waited < _PATIENCE:
        waited += 1
        number = watch(board.claimed)
        if _claim(post, number):
            post.result = _do_share(board.task, borrow(board.work, example), share, len(posts))
            announce(post.done, number)
            waited = 0


@kernel
def _share_out(posts: Array, task: int, work: Work) -> int:
    board = posts[0]
    board.task, board.work, number = task, lend(work), board.claimed[0] + 1
    announce(board.claimed, number)
    result = _do_share(task, work, 0, len(posts))
    for share in range(1, len(posts)):
        post = posts[share]
        if _claim(post, number):
            post.result = _do_share(task, work, share, len(posts))
        else:
            while watch(post.done) != number:
                pass
        result = post.result if result == ALL_LEGAL else result
    return result


@entry
def _lead(posts: Array, task: int, work: Work) -> int:
    illegal = _share_out(posts, CHECK, work) if task == STEP else ALL_LEGAL
    return _share_out(posts, task, work) if illegal == ALL_LEGAL else illegal


class Crew:
    """The threads of one batch. With one, the caller does all the work."""

    def __init__(self, threads: Threads) -> None:
        self._threads = threads
        self._posts = _Post.zeros(threads.count)
        self._helpers: dict[tuple[Executor, int], Future[None]] = {}  # A fork has a new pool.
        self._failure: Exception | None = None

    def run(self, task: int, work: Work) -> int:
        """Do `CHOOSE` or `STEP`. Returns `ALL_LEGAL`, or a game whose action stopped the step."""
        for share in range(1, self._threads.count):
            pool = self._threads.pool
            if (helper := self._helpers.get((pool, share))) is None or helper.done():
                self._helpers[pool, share] = pool.submit(self._serve, share, work)
        illegal = _lead(self._posts, task, work)
        if self._failure:
            raise self._failure
        return illegal

    def _serve(self, share: int, example: Work) -> None:
        try:
            _help(self._posts, share, example)
        except Exception as failure:  # A failed bounds check must not leave the caller waiting.
            self._failure = failure
            self._posts["done"][share] = self._posts["claimed"][share]

    def __reduce__(self) -> tuple[Any, ...]:
        return Crew, (self._threads,)
