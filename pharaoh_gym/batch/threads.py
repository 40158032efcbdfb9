"""Sharing a batch's work between threads. Plain threads are safe with `fork` and beside torch.

The caller posts a *task* on a board. The games are cut into shares, and each thread claims shares
until none is left. That evens out cores of unequal pace, and since the caller does all that no
helper has claimed, it never waits for one to wake.

Waking a thread through Python takes as long as stepping hundreds of games. So after a task, each
helper watches the board for a moment, in compiled code, before it sleeps.

A task is a Python function, or the address of a kernel `(work, share, low, high)`, which needs no
Python at all. Such a kernel does a range of games, and returns whether it found fault with any.
`work` is the address of a record that it knows.
"""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Any

import numpy as np

from pharaoh_gym.native import clock, interrupts
from pharaoh_gym.native.kernels import brief_entry, call_at, compiled_for, entry, inline, kernel
from pharaoh_gym.native.sharing import announce, give_way, replace, watch
from pharaoh_gym.native.structs import Array, Struct, field

_IN_PYTHON = 0
"""As a task's address."""
_SHARES_A_THREAD = 4
_PATIENCE = 1_000_000
"""How often a helper looks for a task before it sleeps: well under a millisecond."""
_SPINS = 20_000
"""How often the caller looks for a helper's result before it offers its core to others."""
_NAP_SECONDS = 1e-4


class _Share(Struct):
    """A range of games. Tasks are numbered, and the first share is also the board."""

    claimed: Array = field(np.int64, 1)  # The last task that a thread has taken on.
    done: Array = field(np.int64, 1)
    gap: Array = field(np.int64, 14)  # Keeps what the helpers watch on a cache line of its own.
    posted: Array = field(np.int64, 1)
    task: int = field(np.int64)
    work: int = field(np.int64)
    games: int = field(np.int64)
    faults: int = field(np.int64)
    padding: Array = field(np.int64, 11)


@inline
def _post(board: _Share, task: int, work: int, games: int) -> int:
    """Returns the task's number."""
    board.task, board.work, board.games, board.faults = task, work, games, False
    announce(board.posted, board.posted[0] + 1)
    return board.posted[0]


@inline
def _claim(share: _Share, number: int) -> bool:
    last = watch(share.claimed)
    return last < number and replace(share.claimed, last, number)


@inline
def _bounds(shares: Array, share: int) -> tuple[int, int]:
    games = shares[0].games
    return games * share // len(shares), games * (share + 1) // len(shares)


@kernel
def _do(shares: Array, share: int, number: int) -> None:
    board, (low, high) = shares[0], _bounds(shares, share)
    if call_at(board.task, (board.work, share, low, high)):
        board.faults = True
    announce(shares[share].done, number)


@inline
def _is_soon_done(share: _Share, number: int) -> bool:
    spins = 0
    while spins < _SPINS and watch(share.done) != number:
        spins += 1
    return spins < _SPINS


@kernel
def share_out(shares: Array, task: int, work: int, games: int) -> int:
    """Do a compiled task for all the games, and return whether it found a fault."""
    if len(shares) == 1:
        return call_at(task, (work, 0, 0, games))
    number = _post(shares[0], task, work, games)
    for share in range(len(shares)):
        if _claim(shares[share], number):
            _do(shares, share, number)
    for share in range(len(shares)):
        if not _is_soon_done(shares[share], number):
            while watch(shares[share].done) != number:
                give_way()
    return shares[0].faults


@inline
def _next_task(board: _Share, seen: int, linger: int) -> int:
    """Its number, or `seen` if none comes in time."""
    looks, end = 0, clock.nanoseconds() + linger
    while watch(board.posted) == seen and looks < _PATIENCE:
        looks += 1
    while watch(board.posted) == seen and clock.nanoseconds() < end:
        give_way()
    return watch(board.posted)


@entry
def _help(shares: Array, thread: int, linger: int, in_hand: Array) -> bool:
    """Join in each task until none comes. Returns early, and true, with a share for Python."""
    seen = 0
    while True:
        number = _next_task(shares[0], seen, linger)
        if number == seen:
            return False
        for step in range(2 * _SHARES_A_THREAD):  # Its own shares, and the next thread's.
            in_hand[0] = (thread * _SHARES_A_THREAD + step) % len(shares)
            if _claim(shares[in_hand[0]], number):
                if shares[0].task == _IN_PYTHON:
                    return True
                _do(shares, in_hand[0], number)
        seen = number


# The same steps, for Python.


@brief_entry
def _post_for_python(shares: Array, games: int) -> None:
    _post(shares[0], _IN_PYTHON, 0, games)


@brief_entry
def _try_to_claim(shares: Array, share: int) -> bool:
    return _claim(shares[share], shares[0].posted[0])


@brief_entry
def _range_of(shares: Array, share: int) -> tuple[int, int]:
    return _bounds(shares, share)


@brief_entry
def _hand_in(shares: Array, share: int) -> None:
    announce(shares[share].done, shares[share].claimed[0])


@entry
def _is_handed_in(shares: Array, share: int) -> bool:
    return _is_soon_done(shares[share], shares[0].posted[0])


class Threads:
    """`count` threads, the caller's among them. One caller at a time may use them.

    A helper watches for at least `linger` nanoseconds, but gives way to any thread with work to do.
    """

    def __init__(self, count: int, linger: int = 0) -> None:
        self.count, self._linger = count, linger
        self.num_shares = 1 if count == 1 else count * _SHARES_A_THREAD
        self._shares = _Share.zeros(self.num_shares)
        self._python_task: Any = None
        self._failure: BaseException | None = None
        self._process = 0

    def run(self, task: Callable[[int, int, int], None], size: int) -> None:
        """Call `task(thread, low, high)` for slices that cover `range(size)`."""
        if self.count == 1:
            return task(0, 0, size)
        self._python_task = task
        try:
            self._with_helpers(self._lead_in_python, size)
        finally:
            self._python_task = None

    def split(self, function: Callable[..., None], size: int, *arguments: Any) -> None:
        """Call `function(*arguments, low, high)` for slices that cover `range(size)`."""
        self.run(lambda _thread, low, high: function(*arguments, low, high), size)

    def leader(self, lead: Any, work: Array, *examples: Any) -> Callable[..., Any]:
        """Make a function of the arguments that an entry takes after the shares and `work`.

        The entry passes the shares on to `share_out`. `examples` fix the arguments' types.
        """
        call = partial(compiled_for(lead, self._shares, work, *examples), self._shares, work)
        return call if self.count == 1 else partial(self._with_helpers, call)

    def _with_helpers(self, call: Callable[..., Any], *arguments: Any) -> Any:
        self._wake_helpers()
        try:
            result = call(*arguments)
            if self._failure:
                raise self._failure
        except BaseException:
            self._call_off()
            raise
        return result

    def _lead_in_python(self, size: int) -> None:
        _post_for_python(self._shares, size)
        self._wake_helpers()  # The task may be long, so none may have dozed off before it was up.
        for share in range(self.num_shares):
            if _try_to_claim(self._shares, share):
                self._do_in_python(0, share)
        for share in range(self.num_shares):
            while not _is_handed_in(self._shares, share):
                time.sleep(_NAP_SECONDS)

    def _do_in_python(self, thread: int, share: int) -> None:
        low, high = _range_of(self._shares, share)
        if low < high:
            self._python_task(thread, low, high)
        _hand_in(self._shares, share)

    def _wake_helpers(self) -> None:
        """Leave each helper a call that it has yet to take up, and so will follow with a look."""
        helpers = range(1, self.count)
        if self._process != os.getpid():  # Threads do not survive a fork.
            self._pools = {thread: ThreadPoolExecutor(1) for thread in helpers}
            self._calls: dict[int, Future[None]] = {}
            self._uncalled, self._stop = list(helpers), threading.Event()
            self._process = os.getpid()
        for _ in range(len(self._uncalled)):
            thread = self._uncalled.pop()
            self._calls[thread] = self._pools[thread].submit(self._serve, thread, self._stop)

    def _serve(self, thread: int, stop: threading.Event) -> None:
        self._uncalled.append(thread)
        interrupts.stop_request.set(stop)
        in_hand = np.zeros(1, np.int64)
        try:
            while _help(self._shares, thread, self._linger, in_hand):
                self._do_in_python(thread, in_hand.item())
        except BaseException as failure:  # The caller must not be left waiting.
            if not stop.is_set():
                self._failure = failure
            _hand_in(self._shares, in_hand.item())

    def _call_off(self) -> None:
        """After an error, the helpers must not outlast the call, as they write its arrays."""
        for share in range(self.num_shares):
            _try_to_claim(self._shares, share)
        stop, self._stop = self._stop, threading.Event()
        stop.set()
        wait(self._calls.values())
        self._failure = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Threads, (self.count, self._linger)
