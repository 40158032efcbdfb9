import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil

from pharaoh_agents.arena.workers import spread
from tests.arena import agents
from tests.arena.helpers import play, results


def test_two_threads_each_get_their_own_results():
    def multiples(factor):
        return sorted(spread(lambda number: factor * number, range(300), 300, workers=2))

    with ThreadPoolExecutor(2) as threads:
        found = list(threads.map(multiples, [1, 7], timeout=120))
    assert found == [list(range(300)), list(range(0, 2100, 7))]


def test_a_daemon_process_does_the_work_itself(monkeypatch):
    monkeypatch.setitem(multiprocessing.current_process()._config, "daemon", True)
    assert results(play(["random"] * 2, workers=2)) == results(play(["random"] * 2))


PARENT = """
import os, time
from pharaoh_agents.arena.workers import spread

def work(task):
    print(os.getpid(), flush=True)
    time.sleep(300)

list(spread(work, range(2), 2, workers=2))
"""


def test_workers_end_when_their_parent_is_killed():
    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE) as parent:
        workers = [psutil.Process(int(parent.stdout.readline())) for _ in range(2)]
        parent.kill()
        try:
            parent.communicate(timeout=60)  # The pipe closes when the last of them has ended.
        except subprocess.TimeoutExpired:
            for worker in workers:
                worker.kill()
            raise


def test_two_matches_in_two_threads_go_as_they_would_alone():
    def match(seed):
        return results(play([agents.GlobalChance, "random"], seed=seed))

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(match, [1, 2], timeout=120)) == [match(1), match(2)]
