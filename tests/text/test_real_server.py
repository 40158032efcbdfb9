"""Whole games against llama.cpp's server, with a small open model."""

import contextlib
import shutil
import socket
import subprocess
import time

import httpx
import pytest

import pharaoh_gym
from pharaoh_agents import arena

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("llama-server"), reason="It needs llama.cpp on the PATH."),
]

KEY = "a-key-for-this-test"
# So small a model only chats unless it is held to this. It may still name an illegal move.
GRAMMAR = 'root ::= "Move: `move " [0-9]{1,2} " " [0-9]{1,2} "`"'


@pytest.fixture
def url(tmp_path, monkeypatch):
    from tests.text.small_model import write_gguf

    monkeypatch.setenv("SERVER_KEY", KEY)
    model = write_gguf(tmp_path / "model.gguf")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = f"--offline --host 127.0.0.1 --port {port} --ctx-size 2048 --parallel 1 --threads 1"
    command = ["llama-server", "--model", model, "--api-key", KEY, "--grammar", GRAMMAR]
    with subprocess.Popen([*command, *flags.split()]) as server:
        try:
            while not is_ready(port):
                assert server.poll() is None, "The server has stopped. Its log is above."
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()
    model.unlink()


def is_ready(port):
    with contextlib.suppress(httpx.TransportError):
        return httpx.get(f"http://127.0.0.1:{port}/health").is_success


def test_a_small_model_plays_whole_games(url, tmp_path):
    game = pharaoh_gym.load("faraon", stones=2, max_plies=10)
    model = f"llm:model=small,url={url},temperature=0,max_tokens=16,attempts=2"
    model += f",key_variable=SERVER_KEY,fallback=random,transcripts={tmp_path / 'said'}"
    quiet = {"workers": 1, "progress": False, "blunders": False}
    kept = {"folder": tmp_path / "match", "records": True}
    report = arena.match(game, [model, "heuristic"], games=2, opening_moves=0, **quiet | kept)
    counters = report.players[0].counters
    print(counters)

    records = map(pharaoh_gym.Record.load, (tmp_path / "match" / "records").iterdir())
    assert [record.final_state().is_over for record in records] == [True, True]
    assert counters["calls"] > counters["illegal_replies"]  # Some moves were the model's own.
    assert counters["prompt_tokens"] > 100 * counters["calls"]
    assert 0 < counters["reply_tokens"] <= 16 * counters["calls"]
