"""Whom the server answers, and how it takes bad calls."""

import httpx
import pytest

import pharaoh_gym
from pharaoh_app.web.api import play_api
from pharaoh_app.web.server import Server
from tests.app.browsing import serving
from tests.app.games import seat


@pytest.fixture(scope="module")
def server():
    with serving(play_api(seat(pharaoh_gym.load("faraon").new_state(), "you", "random"))) as live:
        yield live


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(base_url=server.url, trust_env=False) as connected:
        yield connected


def test_it_listens_on_the_loopback(server):
    assert server.address[0] == "127.0.0.1"


def test_a_port_in_use_gets_a_message(server):
    with pytest.raises(pharaoh_gym.ArgumentError, match="Choose another --port"):
        Server({}, server.address[1])


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:{port}", "Origin": "http://localhost:{port}"}, 200),
        ({"Host": "other.example:{port}"}, 403),
        ({"Host": "other.example:{port}", "Origin": "http://other.example:{port}"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_it_answers_only_its_own_page(server, client, headers, status):
    sent = {name: value.format(port=server.address[1]) for name, value in headers.items()}
    assert client.get("/", headers=sent).status_code == status
    assert client.post("/api/show", json={}, headers=sent).status_code == status


def test_it_serves_only_the_pages_files(client):
    assert client.get("/main.js").headers["content-type"].startswith("text/javascript")
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]
    for path in ("/server.py", "/..%2Fserver.py", "/api/record"):
        assert client.get(path).status_code in (404, 405)


@pytest.mark.parametrize(
    ("name", "request_", "status", "message"),
    [
        ("show", {"content": "{}"}, 415, "JSON"),
        ("show", {"content": "{", "headers": {"Content-Type": "application/json"}}, 400, "JSON"),
        ("show", {"json": {"adviser": "x" * 20_000}}, 413, "bytes"),
        ("show", {"json": []}, 400, "Expected a table"),
        ("show", {"json": {"seat": 1}}, 400, "Unknown argument 'seat'"),
        ("shove", {"json": {}}, 404, "Did you mean 'show'"),
        ("play", {"json": {"revision": 1}}, 400, "missing"),
        ("play", {"json": {"revision": 1, "action": 10**30}}, 400, "out of range"),
        ("play", {"json": {"revision": 1, "action": 0}}, 400, "is illegal"),
        ("undo", {"json": {"revision": 1}}, 400, "nothing to undo"),
        ("hint", {"json": {"adviser": "os:abort"}}, 400, "Unknown adviser"),
    ],
)
def test_a_bad_call_gets_a_message_and_changes_nothing(client, name, request_, status, message):
    response = client.post(f"/api/{name}", **request_)
    assert response.status_code == status
    assert message in response.json()["error"]
    assert client.post("/api/show", json={}).json()["revision"] == 1


def test_a_move_from_an_older_position_is_not_made(client):
    action = client.post("/api/show", json={}).json()["choices"][0]["action"]
    answer = client.post("/api/play", json={"revision": 0, "action": action}).json()
    assert answer["stale"]
    assert answer["log"] == []
