import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from pharaoh_app.cli import main
from tests.arena import agents

AGENTS = agents.__file__
QUICK = ["--workers=1", "--no-blunders", "--games=6"]


@pytest.fixture
def arena(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["pharaoh-gym", "arena", *QUICK, *arguments])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    return run


def test_json_lists_the_players_in_order_whatever_they_print(arena, tmp_path):
    names = ["heuristic", f"{AGENTS}:Chatty", "random"]
    status, output, errors = arena("faraon", *names, "--json")
    report = json.loads(output)
    assert status == 0
    assert [player["name"] for player in report["players"]] == names
    assert all(each["low"] <= each["win_rate"] <= each["high"] for each in report["players"])
    assert report["options"]["players"] == 3
    assert "thinking" in errors
    assert "6/6" in errors
    assert not list(tmp_path.iterdir())


def test_more_agents_than_seats_play_a_tournament_and_the_files_are_written(arena, tmp_path):
    files = ["--out=run", "--records", "--csv=table.csv", "--picture=grid.svg"]
    status, output, _ = arena("faraon", *["random"] * 3, "-o", "players=2", *files)
    assert status == 0
    assert "Rating" in output
    assert len(list(tmp_path.glob("run/records/*.json"))) == 18
    assert Path("table.csv").read_bytes() == Path("run/report.csv").read_bytes()
    assert Path("grid.svg").read_bytes() == Path("run/head-to-head.svg").read_bytes()


@pytest.mark.parametrize(
    "typed",
    [
        ["points.blessing=1", "Points.Longest-Road=2", "costs.city.ore=2"],
        ['points={"blessing": 1}', "points.longest_road=2", 'costs={"city": {"ore": 2}}'],
    ],
)
def test_an_option_that_is_a_dict_is_typed_by_entry_or_as_json_and_is_stored(arena, typed):
    command = ["cheops", "random", "random", "--out=run", "--json", "--option=max_turns=2"]
    options = json.loads(arena(*command, *(f"--option={each}" for each in typed))[1])["options"]
    assert options["points"] == {"blessing": 1, "longest_road": 2}
    assert options["costs"] == {"city": {"ore": 2}}
    assert "holds the games of another contest" in arena(*command)[0]


def test_a_forfeits_record_is_kept_without_a_folder_being_named(arena):
    _, output, _ = arena("faraon", "random", f"{AGENTS}:Raises", "--json")
    paths = [Path(forfeit["path"]) for forfeit in json.loads(output)["forfeits"]]
    assert [path.is_file() for path in paths] == [True] * 6


def test_an_interrupted_command_says_how_to_resume(arena, tmp_path):
    status, _, errors = arena("faraon", "random", f"{AGENTS}:Interrupts")
    (journal,) = tmp_path.glob("*/games.jsonl")
    assert status == 130
    assert f"--out {journal.parent}" in errors


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["faraon", "random"], "two agents or more"),
        (["faraon", "random", "randon"], "Did you mean 'random'"),
        (["faraon", "random", "random", "-o", "players=3"], "each of the 3 seats"),
        (["cheops", "random", "random", "-o", "points={army: 1}"], "points is not JSON"),
        (["cheops", "random", "random", "-o", "points.armi=1"], "Did you mean 'army'"),
        (["cheops", "random", "random", "-o", "target.x=1"], "'target' cannot be"),
        (["faraon", "random", "random", "--records"], "--out FOLDER"),
        (["faraon", "random", "random", "--games=0"], "'games' cannot be 0"),
        (["faraon", "random", "random", f"--out={AGENTS}"], "is a file"),
    ],
)
def test_a_mistake_gets_a_message_and_leaves_nothing(arena, arguments, message, tmp_path):
    status, output, _ = arena(*arguments)
    assert message in status
    assert not output
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="It sends signals to a process group.")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_a_killed_run_on_two_workers_resumes(arena, how, tmp_path):
    arguments = ["faraon", f"{AGENTS}:Seeded", "random", "--games=1500", "--json", "--out=run"]
    command = [sys.executable, "-m", "pharaoh_app", "arena", *arguments, "--workers=2"]
    journal = tmp_path / "run" / "games.jsonl"
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        while process.poll() is None and not (journal.exists() and journal.stat().st_size > 10**4):
            time.sleep(0.05)
        os.killpg(process.pid, getattr(signal, how))
        assert b"Traceback" not in process.communicate()[1]
    kept = journal.read_text().rpartition("\n")[0]
    assert 10 < kept.count("\n") < 1500
    resumed = json.loads(arena(*arguments)[1])
    assert journal.read_text().startswith(kept)
    shutil.rmtree(journal.parent)
    whole = json.loads(arena(*arguments)[1])
    for player in resumed["players"] + whole["players"]:
        del player["seconds_per_decision"]
    assert resumed == whole
