"""Sharing work between threads."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from pharaoh_gym.batch import threads
from pharaoh_gym.batch.threads import Threads


@pytest.mark.parametrize("size", [0, 1, 10, 100])
def test_each_game_is_done_once(size):
    pool = Threads(3)
    for _ in range(100):
        done = []
        pool.run(lambda _thread, low, high, done=done: done.extend(range(low, high)), size)
        assert sorted(done) == list(range(size))


def test_the_caller_takes_over_from_a_thread_that_does_not_begin(monkeypatch):
    released, done = threading.Event(), set()
    with ThreadPoolExecutor(1) as held_up:
        held_up.submit(released.wait, 30)
        monkeypatch.setattr(threads, "ThreadPoolExecutor", lambda _count: held_up)
        Threads(2).run(lambda thread, *_: done.add((thread, threading.get_ident())), 2)
        released.set()
    assert done == {(0, threading.get_ident())}


@pytest.mark.parametrize("linger", [0, 2_000_000])
def test_every_thread_joins_in_a_long_task_whenever_it_comes(linger):
    pool = Threads(3, linger)
    for pause in range(30):
        barrier, met = threading.Barrier(3, timeout=30), set()

        def meet(thread, _low, _high, barrier=barrier, met=met):
            if thread not in met:
                met.add(thread)
                barrier.wait()

        pool.run(meet, 12)
        assert met == {0, 1, 2}
        time.sleep(pause / 10_000)  # Some tasks find the helpers about to sleep.


@pytest.mark.parametrize("failing", [0, 1])
def test_an_error_reaches_the_caller_once_all_threads_have_stopped(failing):
    pool, barrier, busy = Threads(2), threading.Barrier(2, timeout=30), {}

    def work(thread, _low, _high):
        is_first, busy[thread] = thread not in busy, True
        if is_first:
            barrier.wait()
        time.sleep(0 if thread == failing else 0.005)
        busy[thread] = False
        if thread == failing:
            raise KeyError(f"from thread {thread}")

    with pytest.raises(KeyError, match=f"from thread {failing}"):
        pool.run(work, 8)
    assert not any(busy.values())
    done = []
    pool.run(lambda _thread, low, high: done.extend(range(low, high)), 8)
    assert sorted(done) == list(range(8))
