"""Serves the generated campus on loopback."""

from __future__ import annotations

import socketserver
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler

from focused.demo.campus import Document, generate

_LATENCY = 0.05  # so that there is progress to watch


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64
    site: dict[tuple[str, str], Document]

    @property
    def port(self) -> int:
        return self.server_address[1]

    @property
    def hosts(self) -> dict[str, str]:
        """The value for FOCUSED_HOSTS."""
        return {host: "127.0.0.1" for host, _ in self.site}


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        time.sleep(_LATENCY)
        document = self.server.site.get((self.headers.get("Host", "").partition(":")[0], self.path))
        if document is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", document.content_type)
        self.send_header("Content-Length", str(len(document.body)))
        self.end_headers()
        self.wfile.write(document.body)

    def log_message(self, format: str, *args: object) -> None:
        """The crawler's display has the terminal."""


@contextmanager
def serving() -> Iterator[Server]:
    with Server(("127.0.0.1", 0), _Handler) as server:
        server.site = generate(server.port)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
