"""`collect`, from Python and from the command line."""

import json
import shutil
import subprocess
import sys
import time
import tracemalloc
from collections import Counter
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

import pharaoh_agents
import pharaoh_gym
from pharaoh_agents.collecting import running
from pharaoh_app.cli import build_app
from pharaoh_gym import AgentUnavailableError, ArgumentError, FormatError
from pharaoh_gym.data.tables import Dataset, save_tables, tabulate
from tests.cheops.setups import cheops
from tests.text.helpers import chat_server, fails_after, plays

FARAON = pharaoh_gym.load("faraon", stones=3, max_plies=60)
AGENTS = Path(__file__).parents[1] / "arena" / "agents.py"
SAMPLE = Path(__file__).parents[1] / "samples" / "tables-v1"


@pytest.fixture(autouse=True)
def parts_whatever_the_clock(monkeypatch):
    monkeypatch.setattr(running, "_SECONDS_A_PART", 10**6)


def collect(folder, entrants=("weighted", "random"), game=FARAON, **options):
    quiet = {"games": 20, "workers": 1, "progress": False}
    return pharaoh_agents.collect(game, entrants, folder, **quiet | options)


def tables(data):
    return data.games(), data.moves()


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.*") if path.name != ".lock"}


@pytest.mark.parametrize("game", [FARAON, cheops(players=2, shuffle=True, max_turns=40)])
def test_the_tables_are_those_of_the_games_records(game, tmp_path):
    data = collect(tmp_path, game=game, games=5, observations=True)
    records = list(map(data.record, range(5)))
    assert tables(data) == tabulate(records, observations=True)
    assert all(record.final_state().is_over for record in records)


def test_the_rows_have_what_each_agent_saw_and_chose(tmp_path):
    asked = []

    class Noting:
        def act(self, view):
            asked.append((view.seat, view.observation.tolist(), view.legal_actions()[-1]))
            return view.legal_actions()[-1]

    game = cheops(players=2, max_turns=6)
    entrants = {"other": "random", "noting": Noting}
    moves = collect(tmp_path, entrants, game, games=2, observations=True, opening_moves=3).moves()
    rows = moves.to_pandas().query("agent == 'noting' and choices > 1 and not opening")
    assert list(zip(rows.seat, map(list, rows.observation), rows.action, strict=True)) == asked
    assert set(rows.seat) == {0, 1}


def test_the_agents_take_turns_at_the_seats_and_no_games_share_dice(tmp_path):
    data = collect(tmp_path, dict.fromkeys("abcd", "random"), cheops(max_turns=12), games=24)
    assert len({tuple(agents) for agents in data.games()["agents"].to_pylist()}) == 24
    rolls = data.moves().to_pandas().query("kind == 'roll'").groupby("game")["outcome"].agg(tuple)
    assert Counter(Counter(rolls).values()) == {1: 24}


@pytest.mark.parametrize("agent", ["weighted", f"{AGENTS}:GlobalChance", f"{AGENTS}:Batched"])
def test_the_games_depend_on_the_seed_and_not_on_the_parts(agent, tmp_path, monkeypatch):
    def play(name, **options):
        return collect(tmp_path / name, [agent, "random"], **{"games": 140} | options)

    whole = play("whole")
    assert tables(play("other seed", seed=1, games=1))[1] != whole.moves(games=[0])
    monkeypatch.setattr(running, "_GROWTH", 2)
    play("in steps", games=64)
    assert tables(play("in steps")) == tables(whole)


def test_a_deleted_or_unpaired_file_is_replaced_and_the_rest_are_untouched(tmp_path):
    before, files = tables(collect(tmp_path)), files_in(tmp_path)
    first, second, _ = sorted((tmp_path / "games").iterdir())
    second.unlink()  # As after a kill between the two files of a part.
    first.write_bytes(b"PAR1")
    with pytest.raises(FormatError, match=f"{first.name}.*delete it"):
        collect(tmp_path)
    first.unlink()
    assert tables(collect(tmp_path)) == before
    assert (tmp_path / "unpaired" / f"moves-{second.name}").exists()
    assert files.items() <= files_in(tmp_path).items()
    assert len(collect(tmp_path, games=3)) == 20


def test_a_killed_run_has_whole_files_and_resumes(tmp_path):
    options = ["-o", "stones=3", "-o", "max_plies=60", "--workers=1", f"--out={tmp_path / 'run'}"]
    command = [sys.executable, "-m", "pharaoh_app", "collect", "faraon", "weighted", "random"]
    with subprocess.Popen([*command, *options, "--games=10000000"]) as process:
        try:
            while len(list(tmp_path.glob("run/games/*"))) < 3:
                assert process.poll() is None
                time.sleep(0.01)
        finally:
            process.kill()
    assert all(pq.read_table(path).num_rows for path in tmp_path.glob("run/[gm]*/*"))
    games = len(Dataset(tmp_path / "run")) + 100
    resumed = collect(tmp_path / "run", games=games, workers=2)
    assert tables(resumed) == tables(collect(tmp_path / "whole", games=games))


def test_a_server_that_goes_down_loses_only_the_game_under_way(tmp_path):
    with chat_server() as server:
        whole = collect(tmp_path / "whole", [server.spec, "random"], games=4)
        notes = map(json.loads, whole.games()["notes"].to_pylist())
        calls = [sum(seat.get("calls", 0) for seat in each["counters"]) for each in notes]
        assert sum(calls) == len(server.requests)
        fails_after(server, sum(calls[:3]))
        with pytest.raises(AgentUnavailableError):
            collect(tmp_path / "run", [server.spec, "random"], games=4)
        assert len(Dataset(tmp_path / "run")) == 3
        server.answer = plays
        assert tables(collect(tmp_path / "run", [server.spec, "random"], games=4)) == tables(whole)


def test_memory_does_not_grow_with_the_games(tmp_path, monkeypatch):
    def peak(games):
        tracemalloc.start()
        try:
            collect(tmp_path / str(games), games=games)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    monkeypatch.setattr(running, "MOST_GAMES_A_PART", 100)
    collect(tmp_path / "warm")
    assert peak(2000) < 1.5 * peak(300)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 1}, "it has seed 0, and this one 1"),
        ({"observations": True}, "observations False"),
        ({"entrants": ["random", "random"]}, "entrants"),
        ({"game": pharaoh_gym.load("faraon", stones=4, max_plies=60)}, "stones 3"),
        ({"entrants": ["random"]}, "each of the 2 seats, not 1"),
        ({"entrants": ["random", "randon"]}, "Did you mean 'random'"),
        ({"games": 0}, "'games' cannot be 0"),
        ({"games": 10**9}, "'games' cannot be 1000000000"),
        ({"game": "faraon"}, "pharaoh_gym.load"),
    ],
)
def test_a_mistake_gets_a_clear_error_and_changes_nothing(change, message, tmp_path):
    collect(tmp_path, games=2)
    before = files_in(tmp_path)
    with pytest.raises(ArgumentError, match=message):
        collect(tmp_path, **change)
    assert files_in(tmp_path) == before


def test_it_does_not_write_into_what_is_not_its_own(tmp_path):
    save_tables(pharaoh_gym.Record(FARAON, ()), tmp_path)
    with pytest.raises(ArgumentError, match=r"no collection\.json"):
        collect(tmp_path)
    with pytest.raises(ArgumentError, match="it is a file"):
        collect(next(tmp_path.glob("games/*")))


def test_the_stored_sample_resumes(tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "data")
    game = cheops(players=2, max_turns=8)
    data = collect(tmp_path / "data", ["random"] * 2, game, games=3, observations=True)
    assert data.games()["game"].to_pylist() == [0, 1, 2]
    assert data.moves(games=[0, 1]) == Dataset(SAMPLE).moves()
    for name, table in {"moves": data.moves(), "trades": data.trades()}.items():
        files = sorted((data.folder / name).iterdir())
        assert pa.concat_tables(pq.ParquetFile(file).read() for file in files) == table


def test_the_command_tells_of_fallbacks_and_the_table_marks_them(tmp_path):
    source = "from pharaoh_agents import TextAgent\n"
    source += "def mute(): return TextAgent(lambda _: '', fallback='random')"
    (tmp_path / "mine.py").write_text(source)
    arguments = ["collect", "faraon", f"{tmp_path / 'mine.py'}:mute", "random", "-omax_plies=12"]
    settings = ["--games=2", "--workers=1", f"--out={tmp_path / 'data'}"]
    done = CliRunner().invoke(build_app(), arguments + settings)
    assert "6 moves were random fallbacks" in done.stderr
    moves = Dataset(tmp_path / "data").moves().to_pandas()
    assert moves["fallback"].equals(moves.eval("agent != 'random' and not opening"))


def test_the_command_tells_of_forfeits(tmp_path):
    arguments = ["collect", "faraon", f"{AGENTS}:Raises", "random", "--games=2", "--workers=1"]
    done = CliRunner().invoke(build_app(), [*arguments, f"--out={tmp_path}"])
    assert done.stdout.startswith("2 games are in")
    assert "2 of them ended in a forfeit. In game 0" in done.stderr
    games = Dataset(tmp_path).games(["ending", "winners", "rewards"]).to_pylist()
    assert games == [{"ending": "forfeit", "winners": [], "rewards": None}] * 2
