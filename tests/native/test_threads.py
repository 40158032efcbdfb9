"""Sharing work between threads."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pharaoh_gym.batch import threads
from pharaoh_gym.batch.threads import Threads


def test_each_share_is_done_once():
    pool = Threads(3)
    for _ in range(200):
        done = []
        pool.run(lambda *share, done=done: done.append(share), 10)
        assert sorted(done) == [(0, 0, 3), (1, 3, 6), (2, 6, 10)]


def test_the_caller_takes_over_from_a_thread_that_does_not_begin(monkeypatch):
    released, done = threading.Event(), []
    with ThreadPoolExecutor(1) as held_up:
        held_up.submit(released.wait, 30)
        monkeypatch.setattr(threads, "ThreadPoolExecutor", lambda _count: held_up)
        Threads(2).run(lambda thread, *_: done.append((thread, threading.get_ident())), 2)
        released.set()
    assert done == [(0, threading.get_ident()), (1, threading.get_ident())]


def test_another_threads_error_reaches_the_caller():
    begun = threading.Event()

    def work(thread, _low, _high):
        if thread:
            begun.set()
            raise KeyError("from the other thread")
        assert begun.wait(30)

    with pytest.raises(KeyError, match="other thread"):
        Threads(2).run(work, 2)
