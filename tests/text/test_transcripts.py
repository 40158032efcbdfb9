"""Transcripts join with a run's results, and random fallbacks are marked in those."""

import json
from pathlib import Path

import pytest

import pharaoh_agents
import pharaoh_gym
from pharaoh_agents import TextAgent, arena, benchmark
from pharaoh_agents.benchmark import Benchmark, Opponent, Track
from pharaoh_agents.text import read_transcripts
from pharaoh_gym import AgentUnavailableError, FormatError
from tests.text.helpers import Script, chat_server, chatty, fails_after, plays

GAME = pharaoh_gym.load("faraon", stones=3, max_plies=60)
SAMPLES = Path(__file__).parents[1] / "samples"
QUIET = {"workers": 1, "progress": False}


def flaky(messages):
    return chatty(messages) if len(messages[1]["content"]) % 3 else "Pardon?"


def test_a_transcript_has_the_stored_form(tmp_path):
    agent = TextAgent(Script("<think>Hm</think>\ud83d", "Move: move 0 5"), transcripts=tmp_path)
    agent.act(GAME.new_state().view(0))
    agent.finish_game(seat=0, reward=1.0, ending="throne", number=12, run="demo")
    assert [path.name for path in tmp_path.iterdir()] == ["demo-000012-0.jsonl"]
    (written,), (stored,) = map(read_transcripts, [tmp_path, SAMPLES / "transcript-v2.jsonl"])
    for decision in (written, stored):
        decision["messages"] = [
            (m["role"], m["role"] == "assistant" and m["content"]) for m in decision["messages"]
        ]
    assert written == stored


def test_a_transcript_of_the_first_version_opens_whole():
    sample = SAMPLES / "transcript-v1.jsonl"
    unknown = dict.fromkeys(["run", "number", "ending", "reward"])
    assert read_transcripts(sample) == [json.loads(sample.read_bytes()) | unknown]


def test_a_damaged_line_is_named(tmp_path):
    line = (SAMPLES / "transcript-v2.jsonl").read_bytes()
    (tmp_path / "a.jsonl").write_bytes(line + line[:50])
    with pytest.raises(FormatError, match=r"a\.jsonl, line 2"):
        read_transcripts(tmp_path)


def test_a_result_goes_only_to_its_own_seat_and_game(tmp_path):
    agent, state = TextAgent(chatty, transcripts=tmp_path), GAME.new_state()
    for _ in range(2):
        state.play(agent.act(state.view(state.to_move)))
    agent.finish_game(seat=1, reward=-1)
    agent.act(state.view(0))
    rewards = sorted((each["ply"], each["reward"]) for each in read_transcripts(tmp_path))
    assert rewards == [(0, None), (1, -1), (2, None)]


def test_a_game_that_is_played_again_joins_once_and_nothing_is_lost(tmp_path):
    for reward in (1, -1):
        agent = TextAgent(chatty, transcripts=tmp_path)
        agent.act(GAME.new_state().view(0))
        agent.finish_game(seat=0, reward=reward, number=3, run="../run")
    folders = tmp_path, tmp_path / "replaced"
    assert [[each["reward"] for each in read_transcripts(f)] for f in folders] == [[-1], [1]]


def test_transcripts_join_with_collected_moves_and_fallbacks_are_marked(tmp_path):
    said = tmp_path / "said"
    agent = TextAgent(flaky, attempts=1, fallback="random", transcripts=said)
    data = pharaoh_agents.collect(GAME, [agent, agent], tmp_path / "data", games=3, **QUIET)
    rows = {(row["game"], row["seat"], row["ply"]): row for row in data.moves().to_pylist()}
    decisions = {(it["number"], it["seat"], it["ply"]): it for it in read_transcripts(said)}
    asked = {key for key, row in rows.items() if row["choices"] > 1 and not row["opening"]}
    assert decisions.keys() == asked
    for key, decision in decisions.items():
        assert ([rows[key]["move"]], rows[key]["reward"]) == (decision["moves"], decision["reward"])
    failed = {key for key, decision in decisions.items() if decision["failed"]}
    assert set() < failed < asked
    assert {key for key, row in rows.items() if row["fallback"]} == failed


def test_the_arena_reports_fallbacks():
    entrants = [TextAgent(flaky, attempts=1, fallback="random"), "random"]
    report = arena.match(GAME, entrants, games=4, blunders=False, **QUIET)
    model, other = report.players
    assert (model.fallbacks, other.fallbacks) == (model.counters["failures"], 0)
    assert model.fallbacks > 0


def test_a_benchmark_reports_fallbacks_and_keeps_its_matchups_apart(tmp_path):
    opponents = [Opponent(f"s{n}", f"search-v1:nodes={n}", is_held_out=False) for n in (10, 20)]
    track = Track("default", {"players": 2, "stones": 3, "max_plies": 20}, opponents)
    tiny = Benchmark(name="tiny-v1", game="faraon", tracks=(track,), games=2, quick_games=2)
    agent = TextAgent(flaky, attempts=1, fallback="random", transcripts=tmp_path)
    card = benchmark.run(tiny, agent, **QUIET)
    decisions = [each for each in read_transcripts(tmp_path) if each["run"]]
    assert len({(each["run"], each["number"]) for each in decisions}) == 4
    assert card.fallbacks == sum(each["failed"] for each in decisions) > 0


def test_a_run_resumes_with_other_timeouts_and_each_decision_joins_once(tmp_path):
    def match(settings):
        spec = f"llm:model=m,url={server.url},transcripts={tmp_path / 'said'},{settings}"
        kept = {"folder": tmp_path / "run", "records": True}
        return arena.match(GAME, [spec, spec], games=4, blunders=False, **kept, **QUIET)

    with chat_server() as server:
        fails_after(server, 30)
        with pytest.raises(AgentUnavailableError):
            match("retries=0")
        server.answer = plays
        report = match("timeout=20,retries=1")

    decisions = [each for each in read_transcripts(tmp_path / "said") if each["number"] is not None]
    assert len(decisions) == sum(player.decisions for player in report.players)
    records = sorted((tmp_path / "run" / "records").iterdir())
    ends = [pharaoh_gym.Record.load(path).final_state() for path in records]
    for decision in decisions:
        end, seat, ply = ends[decision["number"]], decision["seat"], decision["ply"]
        assert ([end.history[ply]], end.movers[ply]) == (decision["moves"], seat)
        assert (end.rewards[seat], end.ending) == (decision["reward"], decision["ending"])
