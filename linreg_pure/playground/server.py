"""Serving the page, and answering its questions, to this computer alone."""

from __future__ import annotations

import json
import pkgutil
import sys
import traceback
from collections.abc import Sequence
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from ..errors import LinregError
from ..report.strict_json import strict_json
from . import descent, line
from .questions import MOST_POINTS, Question
from .samples import Sample

ADDRESS = "127.0.0.1"
FILES = {
    "/": ("index.html", "text/html"),
    "/playground.css": ("playground.css", "text/css"),
    "/playground.js": ("playground.js", "text/javascript"),
    "/drawing.js": ("drawing.js", "text/javascript"),
}
ANSWERS = {"/line": line.answer, "/descent": descent.answer}
# Room for the most points, with every digit of each.
MOST_BYTES = 32_000
# The page may load nothing from elsewhere, run no inline script, and be in no other page's frame.
POLICY = "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'"


class Server(ThreadingTCPServer):
    """Listens on a port, or with port 0 on any that is free. The page is at `url`."""

    allow_reuse_address = True
    daemon_threads = True  # so that an idle connection does not hold up Ctrl-C

    def __init__(self, port: int, samples: Sequence[Sample]) -> None:
        super().__init__((ADDRESS, port), _Handler)
        self.samples = samples
        port = self.server_address[1]
        self.url = f"http://{ADDRESS}:{port}/"
        # Another site can point its own name at this address, so the name must be ours too.
        self.hosts = {f"{name}:{port}".removesuffix(":80") for name in (ADDRESS, "localhost")}

    def handle_error(self, request: object, client_address: object) -> None:
        """Say nothing of a browser that has gone away in the middle of an answer."""
        if not isinstance(sys.exc_info()[1], OSError):
            traceback.print_exc()


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 10  # seconds, for a request that stalls

    def do_GET(self) -> None:
        """Send one of the page's files, or the samples."""
        if not self._is_for_us():
            return
        if self.path == "/samples":
            samples = [sample._asdict() for sample in self.server.samples]
            self._send_json(HTTPStatus.OK, {"samples": samples, "most_points": MOST_POINTS})
        elif self.path in FILES:
            name, kind = FILES[self.path]
            self._send(HTTPStatus.OK, kind, pkgutil.get_data(__name__, "static/" + name) or b"")
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")

    def do_POST(self) -> None:
        """Answer a question about some points."""
        if not self._is_for_us():
            return
        length = self.headers.get("Content-Length", "")
        if self.path not in ANSWERS:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")
        elif self.headers.get_content_type() != "application/json":  # which no other site can send
            self._refuse(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "a request must be JSON")
        elif not (length.isdecimal() and len(length) < 10 and int(length) <= MOST_BYTES):
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"the limit is {MOST_BYTES} bytes")
        else:
            self._answer(self.rfile.read(int(length)))

    def _answer(self, body: bytes) -> None:
        try:
            sent = json.loads(body)
        except (ValueError, RecursionError):
            self._refuse(HTTPStatus.BAD_REQUEST, "a request must be JSON")
            return
        try:
            self._send_json(HTTPStatus.OK, ANSWERS[self.path](Question(sent)))
        except (LinregError, ArithmeticError) as error:
            self._refuse(HTTPStatus.BAD_REQUEST, str(error))

    def _is_for_us(self) -> bool:
        if self.headers.get("Host") in self.server.hosts:
            return True
        self._refuse(HTTPStatus.FORBIDDEN, f"open the playground at {self.server.url}")
        return False

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._send_json(status, {"error": reason})

    def _send_json(self, status: HTTPStatus, document: dict[str, object]) -> None:
        self._send(status, "application/json", strict_json(document, indent=None).encode())

    def _send(self, status: HTTPStatus, kind: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind + "; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Content-Security-Policy", POLICY)
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Keep the terminal quiet: a drag makes dozens of requests."""
