"""The agent `llm`, against a server that the tests start."""

import logging
import pickle
import threading
import traceback
from types import SimpleNamespace

import pytest

import pharaoh_agents
import pharaoh_gym
from pharaoh_agents import arena
from pharaoh_agents.text import access, llm
from pharaoh_gym import AgentUnavailableError, ArgumentError, IllegalMoveError
from tests.text.helpers import chat_server, completion, fails_after, plays

GAME = pharaoh_gym.load("faraon", stones=3, max_plies=30)
KEY = "sk-test-4f9a1c77e2"
MOVE = "Move: move 0 5"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("SERVER_KEY", KEY)
    with chat_server() as started:
        started.spec += ",key_variable=SERVER_KEY"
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


def test_openais_secrets_go_to_no_other_server(server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "secret-of-openai")
    custom = "authorization: Bearer secret-of-openai\nX-Team: secret-of-openai"
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", custom)
    monkeypatch.setenv("SERVER_KEY", "other-0123456789\n")
    act(server.spec)
    act(f"llm:model=m,url={server.url}")
    sent = [request["authorization"] for request in server.requests]
    assert sent == ["Bearer other-0123456789", "Bearer none"]
    assert "secret-of-openai" not in "".join(server.headers)


@pytest.mark.parametrize(
    ("url", "is_openai"),
    [
        ("https://api.openai.com/v1", True),
        ("https://EU.api.openai.com:443/v1/", True),
        ("http://api.openai.com/v1", False),
        ("https://api.openai.com:8443/v1", False),
        ("https://api.openai.com.example/v1", False),
        ("https://myapi.openai.com/v1", False),
        ("https://server.example/api.openai.com", False),
    ],
)
def test_only_openais_own_address_gets_its_key(url, is_openai, monkeypatch):
    """This asks the rule alone. No client is made, so nothing is sent."""
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert access.key_for(url, None) == (KEY if is_openai else "none")
    assert ("OpenAI-Organization" in access.headers_for(url, "none")) != is_openai


def test_a_server_that_wants_a_key_is_told_how_to_get_one(server):
    server.answer = lambda _: (401, {"error": {"message": "No key"}})
    with pytest.raises(AgentUnavailableError, match=r"sent no key.*key_variable"):
        act(f"llm:model=m,url={server.url}")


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
        (completion(7), "not answer with a chat completion"),
        ((200, {"error": {"message": f"Broken {KEY}", "code": 502}}), r"error.*Broken \[key\]"),
        ((200, {"choices": [{"error": {"message": "Lost"}, "message": {}}]}), "error.*Lost"),
        (completion(MOVE, "error"), "finish_reason is 'error'"),
        (completion(MOVE, "abort"), "finish_reason is 'abort'"),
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
    server.answer = lambda request: plays(request) if len(server.requests) > 2 else (503, {})
    assert act(server.spec.replace("retries=0", "retries=2")).counters["calls"] == 1


@pytest.fixture
def pauses(monkeypatch):
    """The agent's own waits, which take no time."""
    waited = []
    monkeypatch.setattr(llm, "time", SimpleNamespace(sleep=waited.append))
    return waited


def rate_limit(code="rate_limit_exceeded"):
    return 429, {"error": {"message": "Limit reached", "type": "tokens", "code": code}}


def test_a_rate_limit_is_waited_out(server, pauses):
    server.answer = lambda request: plays(request) if sum(pauses) > 150 else rate_limit()
    assert act(server.spec.replace("retries=0", "retries=1")).counters["calls"] == 1
    assert pauses == [1, 2, 4, 8, 16, 32, 60, 60]


@pytest.mark.parametrize(
    ("answer", "waits"),
    [
        ((*rate_limit(), ("Retry-After", "140")), [140, 140]),
        ((*rate_limit(), ("Retry-After", "86400")), []),
        (rate_limit("insufficient_quota"), []),
    ],
)
def test_a_limit_that_does_not_pass_stops_the_run(server, pauses, answer, waits):
    server.answer = lambda _: answer
    with pytest.raises(AgentUnavailableError, match="Limit reached"):
        act(server.spec.replace("retries=0", "retries=1"))
    assert pauses == waits


@pytest.mark.parametrize(
    ("answer", "counter"),
    [
        (completion(MOVE, "length"), "cut_off_replies"),
        (completion(MOVE, "content_filter"), "refusals"),
        (completion(None, refusal=MOVE), "refusals"),
        (completion([{"type": "refusal", "refusal": MOVE}]), "refusals"),
        (completion(None, reasoning_content=MOVE), "illegal_replies"),
        (completion([{"type": "thinking", "thinking": [{"text": MOVE}]}]), "illegal_replies"),
    ],
)
def test_what_is_not_a_whole_answer_is_no_move(server, answer, counter):
    server.answer = lambda _: answer
    agent = pharaoh_agents.load(server.spec, GAME)
    with pytest.raises(IllegalMoveError):
        agent.act(GAME.new_state().view(0))
    counted = {name: count for name, count in agent.counters.items() if count}
    assert counted == {
        "calls": 3,
        "prompt_tokens": 300,
        "reply_tokens": 21,
        "failures": 1,
        counter: 3,
    }
    assert all(message["content"] for message in server.requests[-1]["messages"])


def test_content_may_be_a_list_of_parts(server):
    parts = [{"type": "text", "text": "Move: move"}, {"type": "text", "text": " 0 5"}]
    server.answer = lambda _: completion(parts)
    assert act(server.spec).counters["calls"] == 1


def tokens(request):
    return sum(len(message["content"]) for message in request["messages"]) // 2


@pytest.mark.parametrize(
    "read",
    [
        lambda request: min(tokens(request), 1024),
        lambda request: min(tokens(request), 300),
        lambda request: min(tokens(request), 900),
        lambda request: tokens(request) - 200 * (len(request["messages"]) > 2),
    ],
    ids=["a usual window", "a tiny one", "an odd one", "a dropped message"],
)
def test_a_prompt_that_the_server_cuts_stops_the_run(server, read):
    server.answer = lambda request: completion("Pardon?", prompt_tokens=read(request))
    with pytest.raises(AgentUnavailableError, match=r"cuts the prompt.*OLLAMA_CONTEXT_LENGTH"):
        act(server.spec)


def test_a_count_that_leaves_out_cached_tokens_is_no_cut(server):
    counts = iter([300, 70])
    server.answer = lambda _: completion(MOVE, prompt_tokens=next(counts))
    assert act(server.spec).counters["prompt_tokens"] == 370


def test_a_whole_prompt_may_have_the_size_of_a_window(server):
    def answer(request):
        return completion(MOVE, prompt_tokens=4096 + tokens(request) - tokens(server.requests[0]))

    server.answer = answer
    assert act(server.spec).counters["calls"] == 1
    assert len(server.requests) == 2


def test_the_key_reaches_no_file_log_or_pickle(server, tmp_path, caplog):
    caplog.set_level(logging.DEBUG, "openai")
    server.answer = lambda request: completion(f"You sent {request['authorization']}")
    server.spec += f",transcripts={tmp_path / 'said'}"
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
