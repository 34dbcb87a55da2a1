"""A scripted model server on loopback."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from hosts.protocols import BY_PATH


class Refusal(NamedTuple):
    """A turn that is HTTP 400."""

    message: str


class Model(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []  # each body, as text
        self._scripts = {}

    def script(self, *turns, when=""):
        """Answer the requests that hold `when` with these turns in order; the last is repeated.

        A turn is text, a Call, a Refusal, or a function from the request's body to one of them.
        """
        self._scripts[when] = list(turns)

    def saw(self, text, when=""):
        return any(text in body for body in self.requests if when in body)

    def next_turn(self, body):
        turns = next((turns for when, turns in self._scripts.items() if when in body), [Refusal("not in the script")])
        turn = turns.pop(0) if len(turns) > 1 else turns[0]
        return turn(body) if callable(turn) else turn


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.requests.append(body)
        protocol = next((each for end, each in BY_PATH.items() if self.path.partition("?")[0].endswith(end)), None)
        turn = self.server.next_turn(body) if protocol else Refusal(f"{self.path} is not served")
        if isinstance(turn, Refusal):
            error = {"type": "invalid_request_error", "code": 400, "message": turn.message}
            self._send(400, "application/json", json.dumps({"type": "error", "error": error}))
        else:
            self._send(200, "text/event-stream", protocol(turn, len(self.server.requests)))

    def _send(self, status, kind, text):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass
