"""Whom the server answers, and how it takes bad calls."""

import os
import re
import urllib.request
import webbrowser
from pathlib import Path

import httpx
import pytest

import pharaoh_gym
from pharaoh_app.web.api import play_api
from pharaoh_app.web.server import Api, Server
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
        Server(Api({}), server.address[1])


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


@pytest.mark.parametrize("start", ["", "/", "/" + "0" * 32, "/%C3%A9", "/{token}0", "/x/{token}"])
def test_without_the_token_nothing_is_shown_or_played(server, start):
    origin, token, _ = server.url.rsplit("/", 2)
    with httpx.Client(trust_env=False) as stranger:
        url = origin + start.format(token=token)
        for answer in (stranger.get(f"{url}/"), stranger.post(f"{url}/api/show", json={})):
            assert answer.status_code == 403
            assert "printed when it started" in answer.json()["error"]


def test_the_browsers_command_line_does_not_hold_the_token(tmp_path, monkeypatch):
    def browse(address):
        path = Path(urllib.request.url2pathname(address.removeprefix("file://")))
        seen.update(address=address, mode=path.parent.stat().st_mode)
        seen["url"] = re.search(r'url=([^"]+)', path.read_text())[1]
        httpx.get(seen["url"], trust_env=False)

    seen = {}
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(webbrowser, "open", browse)
    with serving(Api({})) as server:
        server.open_in_browser()
    assert seen["url"] == server.url
    assert server.url.split("/")[-2] not in seen["address"]
    assert os.name == "nt" or seen["mode"] & 0o077 == 0
    assert not list(tmp_path.iterdir())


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
        ("play", {"json": {"revision": 1, "moves": [10**30]}}, 400, "out of range"),
        ("play", {"json": {"revision": 1, "moves": [0]}}, 400, "is illegal"),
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
    answer = client.post("/api/play", json={"revision": 0, "moves": [action]}).json()
    assert answer["stale"]
    assert answer["log"] == []
