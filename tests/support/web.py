"""Real HTTP servers on loopback, each on an address of its own."""

import itertools
import json
import socketserver
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

_addresses = (f"127.88.{n // 250 % 250}.{n % 250 + 1}" for n in itertools.count())


@dataclass
class Seen:
    method: str
    target: str
    headers: object
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Answer:
    body: bytes | str = b""
    status: int = 200
    headers: dict = field(default_factory=lambda: {"Content-Type": "text/html"})
    raw: object = None  # chunks for the socket, in place of a well-formed reply


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        seen = Seen(self.command, self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"] or 0)))
        self.server.seen.append(seen)
        answer = self.server.respond(seen)
        if not isinstance(answer, Answer):
            answer = Answer("Not found", 404) if answer is None else Answer(answer)
        if answer.raw is not None:
            self.close_connection = True
            for chunk in answer.raw:
                self.wfile.write(chunk)
            return
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        self.send_response(answer.status)
        for name, value in {"Content-Length": str(len(body)), **answer.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = answer

    def handle(self):
        with suppress(OSError):
            super().handle()

    def log_message(self, *args):
        pass


class Server(socketserver.ThreadingTCPServer):
    """`respond(seen)` returns an Answer, a page's text or bytes, or None for 404. A test may replace it."""

    daemon_threads = True
    request_queue_size = 256

    def __init__(self, respond, tls=None, host=None):
        super().__init__((host or next(_addresses), 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.respond, self.seen = respond, []
        self.url = "{}://{}:{}".format("https" if tls else "http", *self.server_address)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()
