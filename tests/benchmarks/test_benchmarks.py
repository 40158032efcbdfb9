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
OURS = {f"{case.loop}{dict(case.options)}": case for case in CASES + rows.CASES["profile"]}


@pytest.fixture(autouse=True)
def short_warm_up(monkeypatch):
    monkeypatch.setattr(loops, "WARM_UP_STEPS", 30)


@pytest.mark.parametrize("name", OURS)
def test_each_of_our_loops_takes_steps(name):
    case = OURS[name]
    module, function = case.loop.split(".")
    maker = getattr(importlib.import_module(f"benchmarks.loops.{module}"), function)
    assert maker(**dict(case.options)).advance() > 0


def test_a_batch_loop_counts_the_moves_that_were_played(monkeypatch):
    games = loops.games_in_mid_play("faraon", 300)
    monkeypatch.setattr(loops, "games_in_mid_play", lambda *_: games)
    assert loops.batch("faraon", 300).advance() == games.moves_played.sum()


def test_workers_time_every_round_and_report_a_failure():
    case = rows.ours("bare_outputs", game="faraon")
    assert len(time_cases([case], 3, 0)[case].rates) == 3
    with pytest.raises(BenchmarkError, match=r"missing\.loop failed"):
        time_cases([Case("missing.loop")], 2, 0)


@pytest.mark.parametrize(
    ("rate", "cells"),
    [
        (3e6, ["3.00M ±5%", "3.00", "aim"]),
        (1.5e6, ["1.50M ±5%", "1.50", "must"]),
        (123_456, ["123,000 ±5%", "0.12", "**neither**"]),
    ],
)
def test_a_row_says_which_target_its_ratio_reaches(rate, cells):
    row = rows.COMPARISONS["observations"][0]
    timings = {
        row.ours: Timing(rates=[0.9 * rate, rate, 1.1 * rate]),
        row.theirs: Timing(rates=[1e6] * 3),
    }
    line = report.comparisons([row], timings).splitlines()[-1].replace(report.TIMES, "")
    assert [line.strip("| ").split(" | ")[column] for column in (1, 4, 6)] == cells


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
