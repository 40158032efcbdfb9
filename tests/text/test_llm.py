"""The agent `llm`, against a server that the tests start."""

import logging
import pickle
import threading
import traceback

import pytest

import pharaoh_agents
import pharaoh_gym
from pharaoh_agents import arena
from pharaoh_gym import AgentUnavailableError, ArgumentError
from tests.text.helpers import chat_server, completion, fails_after, plays

GAME = pharaoh_gym.load("faraon", stones=3, max_plies=30)
KEY = "sk-test-4f9a1c77e2"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with chat_server() as started:
        yield started


def act(spec):
    agent = pharaoh_agents.load(spec, GAME)
    agent.act(GAME.new_state().view(0))
    return agent


def match(server, **options):
    quiet = {"games": 4, "workers": 1, "progress": False, "blunders": False}
    return arena.match(GAME, [server.spec, "random"], **quiet | options)


def test_it_sends_the_rules_the_position_and_its_settings(server):
    agent = act(f"{server.spec},temperature=0.5,max_tokens=9")
    (request,) = server.requests
    system, position = (message["content"] for message in request.pop("messages"))
    assert system.startswith(GAME.rules_text)
    assert position.startswith(GAME.new_state().view(0).describe())
    sent = {"path": "/v1/chat/completions", "authorization": f"Bearer {KEY}"}
    assert request == {"model": "tiny:1b", "temperature": 0.5, "max_tokens": 9, **sent}
    assert (agent.counters["prompt_tokens"], agent.counters["reply_tokens"]) == (100, 7)


def test_the_key_comes_from_the_named_variable_and_a_local_server_needs_none(server, monkeypatch):
    monkeypatch.setenv("OTHER_KEY", "other-0123456789\n")
    act(f"{server.spec},key_variable=OTHER_KEY")
    monkeypatch.delenv("OPENAI_API_KEY")
    act(server.spec)
    sent = [request["authorization"] for request in server.requests]
    assert sent == ["Bearer other-0123456789", "Bearer none"]


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ("model=m", "'url' is missing"),
        ("url={url}", "'model' is missing"),
        ("model=m,url=", "a server's address"),
        ("model=m,url={host}/v1", "a server's address"),
        ("model=m,url=http://me:{key}@{host}/v1", "no password"),
        ("model=m,url={url}?key={key}", "no query"),
        ("model=m,url={url},api_key={key}", "Unknown .* 'api_key'"),
        ("model=m,url={url},key_variable={key}", "variable that is set"),
    ],
)
def test_a_wrong_parameter_is_refused_before_any_request(server, monkeypatch, parameters, message):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)  # Not even this is a default.
    written = parameters.format(url=server.url, host=f"127.0.0.1:{server.server_port}", key=KEY)
    with pytest.raises(ArgumentError, match=message) as raised:
        act(f"llm:{written}")
    assert KEY not in str(raised.value)
    assert server.requests == []


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((401, {"error": {"message": f"Wrong key {KEY}"}}), r"refuses .*401.*Wrong key \[key\]"),
        ((404, {"error": {"message": "No such model"}}), "refuses .*No such model"),
        ((200, b"<html>Welcome</html>"), "not answer with a chat completion"),
        ((200, {"choices": []}), "not answer with a chat completion"),
        (completion([{"text": "hm"}]), "not answer with a chat completion"),
    ],
)
def test_a_server_that_fails_is_named(server, answer, message):
    server.answer = lambda _: answer
    with pytest.raises(AgentUnavailableError, match=f"{server.url} .*{message}") as raised:
        act(server.spec)
    assert KEY not in "".join(traceback.format_exception(raised.value))


def test_a_server_that_is_silent_or_gone_is_named():
    with chat_server() as server:
        has_given_up = threading.Event()
        server.answer = lambda request: has_given_up.wait(60) and plays(request)
        server.handle_error = lambda *_: None
        with pytest.raises(AgentUnavailableError, match="does not answer"):
            act(f"{server.spec},timeout=0.05")
        has_given_up.set()
        server.shutdown()
        server.socket.shutdown(2)  # It refuses connections, and the port is still ours.
        with pytest.raises(AgentUnavailableError, match="does not answer"):
            act(f"{server.spec},timeout=1")


def test_a_busy_server_is_asked_again(server):
    server.answer = lambda request: plays(request) if len(server.requests) > 2 else (429, {})
    assert act(server.spec.replace("retries=0", "retries=2")).counters["calls"] == 1


def test_an_empty_answer_is_an_illegal_reply(server):
    server.answer = lambda _: (200, {"choices": [{"message": {"content": None}}]})
    assert act(server.spec).counters["illegal_replies"] == 3
    assert all(message["content"] for message in server.requests[-1]["messages"])


def test_the_key_reaches_no_file_log_or_pickle(server, tmp_path, caplog):
    caplog.set_level(logging.DEBUG, "openai")
    server.answer = lambda request: completion(f"You sent {request['authorization']}")
    server.spec += f",fallback=forfeit,transcripts={tmp_path / 'said'}"
    assert len(match(server, folder=tmp_path, records=True, opening_moves=0).forfeits) == 4
    kept = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"You sent Bearer [key]" in kept
    server.answer = plays
    assert KEY.encode() not in kept + caplog.text.encode() + pickle.dumps(act(server.spec))


def test_a_server_that_goes_down_stops_the_arena_which_then_resumes(server, tmp_path):
    whole = match(server)
    calls = len(server.requests)
    fails_after(server, calls - 1)
    with pytest.raises(AgentUnavailableError, match="overloaded"):
        match(server, folder=tmp_path)

    server.answer, server.requests = plays, []
    resumed = match(server, folder=tmp_path)
    assert 0 < len(server.requests) < calls
    assert resumed.forfeits == []
    assert resumed.players[0].win_rate == whole.players[0].win_rate
    assert resumed.players[0].counters == whole.players[0].counters
    assert resumed.players[0].counters["calls"] == calls
