import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from pharaoh_agents.faraon.solver import load_table, solve, solving, storage
from pharaoh_agents.faraon.solver.storage import Contents
from pharaoh_gym import ArgumentError, FormatError
from pharaoh_gym.files import lock_folder
from tests.solver.helpers import faraon

SAMPLE = Path(__file__).parents[1] / "samples" / "faraon-2-stones-v1.table"


def stop_in_sweep(plies):
    def progress(now):
        if now.plies == plies:
            raise KeyboardInterrupt

    return progress


def store(data, stones=2):
    path = storage.table_path(stones)
    path.parent.mkdir()
    path.write_bytes(data)
    return path


def test_the_sample_opens_and_is_what_the_solver_writes():
    sample = Contents.read(SAMPLE, 2)
    assert (sample.wins, sample.losses, sample.plies) == (3450, 2328, 21)
    solve(faraon(2))
    assert storage.table_path(2).read_bytes() == SAMPLE.read_bytes()


def test_a_cached_table_is_not_solved_again():
    store(SAMPLE.read_bytes())
    reports = []
    assert solve(faraon(2), progress=reports.append).summary.wins == 3450
    assert reports == []


@pytest.mark.parametrize("plies", [2, 7, 30])
def test_an_interrupted_run_resumes_to_the_same_table(plies, table_folder, monkeypatch):
    whole = solving.solve_table(3)
    monkeypatch.setattr(solving, "_ROWS_AT_ONCE", 1000)
    with pytest.raises(KeyboardInterrupt):
        solve(faraon(3), threads=3, progress=stop_in_sweep(plies))
    assert list(table_folder.glob("*faraon*")) == [storage.checkpoint_path(3)]

    reports = []
    table = solve(faraon(3), threads=3, progress=reports.append)
    assert reports[0].plies == plies
    assert reports[-1] == (31, 1.0, whole.wins + whole.losses)
    assert (table.summary.wins, table.summary.losses) == (whole.wins, whole.losses)
    assert list(table_folder.glob("*faraon*")) == [storage.table_path(3)]
    np.testing.assert_array_equal(
        Contents.read(storage.table_path(3), 3).distances, whole.distances
    )


def test_a_long_run_saves_as_it_goes(monkeypatch):
    monkeypatch.setattr(solving, "CHECKPOINT_SECONDS", 0)
    saved = []

    def look(now):
        if now.plies > 1:
            saved.append(Contents.read(storage.checkpoint_path(2), 2, to_resume=True).plies)

    solve(faraon(2), progress=look)
    assert saved == list(range(1, 22))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "cut short"),
        (lambda data: data[:40], "cut short"),
        (lambda data: data[:-1], "cut short"),
        (lambda data: data + b"\0", "too long"),
        (lambda data: data[:-1] + b"\x07", "checksum"),
        (lambda data: data.replace(b'"wins": 3450', b'"wins": 3451'), "checksum"),
        (lambda data: data.replace(b'"version": 1', b'"version": 2'), "Upgrade"),
        (lambda data: data.replace(b'"stones": 2', b'"stones": 3'), "for 3 stones"),
        (lambda data: data.replace(b'"rules": 0', b'"rules": 9'), "version 9 of the rules"),
        (lambda data: data.replace(b"faraon table", b"faraon chair"), "not a pharaoh-gym"),
    ],
)
def test_a_damaged_table_is_refused_and_kept(damage, message):
    damaged = damage(SAMPLE.read_bytes())
    path = store(damaged)
    for call in (load_table, solve):
        with pytest.raises(FormatError, match=message) as caught:
            call(faraon(2))
        assert str(path) in str(caught.value)
    assert path.read_bytes() == damaged


def test_a_checkpoint_does_not_pass_for_a_table():
    with pytest.raises(KeyboardInterrupt):
        solve(faraon(2), progress=stop_in_sweep(3))
    storage.checkpoint_path(2).rename(storage.table_path(2))
    with pytest.raises(FormatError, match="unfinished"):
        load_table(faraon(2))


def test_a_second_run_in_the_folder_is_refused_and_the_first_goes_on():
    refusals = []

    def start_another(now):
        if now.plies == 2:
            with pytest.raises(ArgumentError, match="Another run is writing") as caught:
                solve(faraon(2))
            refusals.append(caught)

    solve(faraon(2), progress=start_another)
    assert refusals
    assert storage.table_path(2).read_bytes() == SAMPLE.read_bytes()


def test_tables_can_be_had_while_another_run_holds_the_folder(table_folder):
    store(SAMPLE.read_bytes())
    draft = table_folder / f".{storage.table_path(7).name}.0123abcd.part"
    with lock_folder(table_folder):
        draft.touch()
        assert solve(faraon(2)).summary.wins == 3450
        assert load_table(faraon(3)).summary.wins == 88_460
    assert draft.exists()


@pytest.mark.parametrize("call", [solve, load_table])
def test_the_drafts_of_a_killed_run_are_cleared_away(call, table_folder, monkeypatch):
    with monkeypatch.context() as killed:  # Such a run neither renames its draft nor removes it.
        killed.setattr(Path, "replace", lambda *_: None)
        killed.setattr(Path, "unlink", lambda *_: None)
        for path in (storage.table_path(7), storage.checkpoint_path(2)):
            Contents.blank(2).write(path)
    assert len(list(table_folder.glob("*.part"))) == 2
    (table_folder / "notes.part").touch()
    call(faraon(2))
    assert [path.name for path in table_folder.glob("*.part")] == ["notes.part"]


def test_a_checkpoint_that_outlived_its_run_is_cleared_away():
    store(SAMPLE.read_bytes())
    storage.checkpoint_path(2).touch()
    solve(faraon(2))
    assert not storage.checkpoint_path(2).exists()


def test_a_small_table_needs_nowhere_to_write(table_folder):
    table_folder.write_text("A file is in the folder's way.")
    assert load_table(faraon(2)).summary.wins == 3450


def test_a_full_disk_is_found_before_the_work(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=10**9))
    with pytest.raises(OSError, match=r"needs 6,3\d\d MB.*PHARAOH_GYM_CACHE"):
        solve(faraon(7))
