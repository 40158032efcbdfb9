import threading

import pytest
import torch

from pharaoh_training.workers import Team, share_out


@pytest.mark.parametrize("count", [0, 1, 5, 30])
def test_a_team_returns_results_in_the_order_of_the_jobs(count):
    jobs = [lambda number=number: number for number in range(count)]
    assert Team(3).run(jobs) == list(range(count))


def test_a_team_works_side_by_side_with_the_callers_torch_threads():
    barrier, before = threading.Barrier(3, timeout=60), torch.get_num_threads()

    def meet():
        barrier.wait()
        return torch.get_num_threads()

    team = Team(3)
    try:
        for count in (1, 2):
            torch.set_num_threads(count)
            assert team.run([meet] * 3) == [count] * 3
    finally:
        torch.set_num_threads(before)


def job(name, pieces, done):
    for left in reversed(range(pieces)):
        done.append(name)
        yield left


def test_the_job_with_most_left_goes_next():
    done = []
    share_out([job("a", 2, done), job("b", 4, done)], 1, lambda: done.append("first"))
    assert done == ["first", "a", "b", "b", "b", "a", "b"]


def test_the_others_work_while_the_caller_is_busy():
    is_done, waits = threading.Event(), []

    def signalling():
        yield 1
        is_done.set()

    share_out([signalling()], 2, lambda: waits.append(is_done.wait(60)))
    assert waits == [True]


def test_an_error_in_another_thread_reaches_the_caller():
    has_begun = threading.Event()

    def failing():
        yield 1
        has_begun.set()
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        share_out([failing()], 2, lambda: has_begun.wait(60))


def test_ctrl_c_leaves_the_rest_of_a_job_undone():
    has_begun, pieces = threading.Event(), iter(range(10**6))

    def long_job():
        for piece in pieces:
            has_begun.set()
            yield piece

    def interrupted():
        has_begun.wait(60)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        share_out([long_job()], 2, interrupted)
    assert next(pieces, None) is not None
