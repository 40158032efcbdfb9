"""Stand-ins for a language model: as functions, and as a server on this machine."""

import contextlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.cheops.setups import chain, position, seat


def rich(next_hand=""):
    """A position of Cheops in which seat 0 can do most things."""
    hand = "2 wood, 2 brick, 4 wool, grain, ore"
    return position(seat(41, hand=hand, roads=chain(41, 50, 58)), seat(hand=next_hand))


def listed_moves(description):
    """The legal moves, as a reader of the description finds them."""
    lines = description.partition("Your legal moves:\n")[2].splitlines()
    entries = (line.partition(": ")[0] for line in lines if line.startswith("  `"))
    return [move for entry in entries for move in re.findall(r"`([^`]+)`", entry)]


def chatty(messages):
    moves = listed_moves(messages[1]["content"])
    move = moves[len(messages[1]["content"]) % len(moves)]
    return f"Let me see. `{moves[0]}` is tempting.\n\n**Move:** {move}"


class Script:
    """Gives its replies in turn, and keeps what it was asked."""

    def __init__(self, *replies):
        self.replies, self.asked = list(replies), []

    def __call__(self, messages):
        self.asked.append(messages)
        return self.replies.pop(0)


def completion(content, finish_reason="stop", prompt_tokens=100, **message):
    """A response as the API's reference for chat completions has it."""
    message = {"role": "assistant", "content": content, "refusal": None} | message
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 7}
    return 200, {"object": "chat.completion", "choices": [choice], "usage": usage}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request |= {"path": self.path, "authorization": self.headers["Authorization"]}
        self.server.requests.append(request)
        self.server.headers.append(str(self.headers))
        status, answer, *more_headers = self.server.answer(request)
        is_page = isinstance(answer, bytes)
        body = answer if is_page else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if is_page else "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Retry-After-Ms", "1")
        for name, value in more_headers:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def plays(request):
    return completion(chatty(request["messages"]))


@contextlib.contextmanager
def chat_server():
    """Set its `answer` to a function from a request to a status and a body."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.headers, server.answer = [], [], plays
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.spec = f"llm:model=tiny:1b,url={server.url},retries=0"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def fails_after(server, requests):
    """From then on it answers as an overloaded server does."""
    last = len(server.requests) + requests
    down = 503, {"error": {"message": "overloaded"}}
    server.answer = lambda request: plays(request) if len(server.requests) <= last else down
