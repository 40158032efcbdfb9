"""The benchmarks' own logic. No peer is installed, and no timing is judged."""

import importlib
import sys

import pytest

from benchmarks import __main__ as cli
from benchmarks import peers, report, rows
from benchmarks.loops import pharaoh_gym as loops
from benchmarks.peers import BenchmarkError, Peer
from benchmarks.timing import Case, Timing, time_cases

CASES = [row.ours for compared in rows.COMPARISONS.values() for row in compared]
CASES += [case for _, case, _ in rows.SHUFFLE]
CASES += [case for group in rows.GROUPS["profile"] for case in group]
OURS = {f"{case.loop}{dict(case.options)}": case for case in CASES}


@pytest.fixture(autouse=True)
def short_warm_up(monkeypatch):
    monkeypatch.setattr(loops, "WARM_UP_STEPS", 30)
    monkeypatch.setattr(loops, "VECTOR_WARM_UP_STEPS", 3)
    monkeypatch.setattr(loops, "COLLECTED_GAMES", 4)


@pytest.mark.parametrize("name", OURS)
def test_each_of_our_loops_takes_steps(name):
    case = OURS[name]
    module, function = case.loop.split(".")
    maker = getattr(importlib.import_module(f"benchmarks.loops.{module}"), function)
    assert maker(**dict(case.options)).advance() > 0


def test_a_batch_loop_counts_the_moves_that_were_played(monkeypatch):
    games = loops.games_in_mid_play("faraon", 300)
    monkeypatch.setattr(loops, "games_in_mid_play", lambda *_, **__: games)
    assert loops.batch("faraon", 300).advance() == games.moves_played.sum()


def test_workers_time_every_round_and_report_a_failure():
    one, other = (rows.ours("bare_outputs", game=game) for game in rows.GAMES[:2])
    timings = time_cases([[one], [one, other], [one, other]], 3, 0)
    assert [len(timing.rates) for timing in timings.values()] == [6, 3]
    assert len(timings[one].ratios_to(timings[other])) == 3
    with pytest.raises(BenchmarkError, match=r"missing\.loop failed"):
        time_cases([[Case("missing.loop")]], 2, 0)


def test_a_ratio_pairs_the_rounds_so_that_a_slow_one_cancels():
    row = rows.COMPARISONS["observations"][0]
    timings = {
        row.ours: Timing(rates={0: 2.7e6, 1: 3e6, 2: 1.1e6}),
        row.theirs: Timing(rates={0: 9e5, 1: 1e6, 2: 1e5, 3: 7.0}),
    }
    cells = report.comparisons([row], timings).splitlines()[-1].strip("| ").split(" | ")
    assert (cells[1], cells[4]) == ("2.70M ±18%", f"3.00{report.TIMES} ±67%")


@pytest.mark.parametrize(("share", "is_busy"), [(0.5, True), (1.0, False)])
def test_a_busy_machine_is_reported(share, is_busy):
    timings = {rows.batch("cheops"): Timing(cpu_shares=[share])}
    assert ("busy" in report.conditions(timings, 1, 1)) == is_busy


def test_results_replace_only_what_is_between_the_markers():
    page = f"Before\n{report.START}\nold\n{report.END}\nAfter\n"
    assert report.with_results(page, "new") == page.replace("old", "\nnew\n")
    assert "new" in report.with_results(cli.PAGE.read_text("utf-8"), "new").splitlines()
    with pytest.raises(BenchmarkError, match="needs the line"):
        report.with_results(page.replace(report.END, ""), "new")


def test_bad_rows_are_refused_before_any_work():
    with pytest.raises(SystemExit, match="masks"):
        cli.command(["mask"])
    with pytest.raises(SystemExit, match="name no rows"):
        cli.command(["masks"], write=True)


def test_a_peer_gets_this_python_or_a_clear_message(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PYENV_ROOT", str(tmp_path))
    assert peers.find_python(Peer("old", "1")) == sys.executable
    with pytest.raises(BenchmarkError, match=r"new 1 needs Python 3\.99"):
        peers.find_python(Peer("new", "1", oldest_python=(3, 99)))
