"""Real HTTP servers on loopback, one for each host name, with a log of what they were asked."""

import contextlib
import socket
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: bytes | str = b""
    status: int = 200  # 0 hangs up without a reply
    headers: dict = field(default_factory=dict)  # a value of None removes a default header
    delay: float = 0.0
    close: bool = False


@dataclass
class Hit:
    host: str
    path: str
    headers: dict
    method: str = "GET"
    body: bytes = b""
    start: float = field(default_factory=time.monotonic)
    end: float = 0.0
    status: int = 0


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


def in_turn(*replies):
    """Give each reply once, and the last from then on."""
    left = list(replies)
    return lambda hit: left.pop(0) if len(left) > 1 else left[0]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        hit = Hit(site.host, self.path, {k.lower(): v for k, v in self.headers.items()}, self.command, body)
        site.log.append(hit)
        reply = site.answer(hit)
        time.sleep(reply.delay)
        hit.end, hit.status = time.monotonic(), reply.status
        self.close_connection = reply.close or not reply.status
        if reply.status:
            data = reply.body.encode() if isinstance(reply.body, str) else reply.body
            headers = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(data)}
            head = b"HTTP/1.1 %d -\r\n" % reply.status
            for name, value in (headers | reply.headers).items():
                if value is not None:
                    raw = value if isinstance(value, bytes) else str(value).encode()
                    head += name.encode() + b": " + raw + b"\r\n"
            self.wfile.write(head + b"\r\n" + data)

    do_POST = do_GET

    def handle(self):
        with contextlib.suppress(OSError):
            super().handle()

    def log_message(self, *args):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def server_bind(self):
        # The base class would look its own address up in the DNS.
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()


class Site:
    """`pages` maps a path to a string, a Reply or a function of the Hit, or is itself such a function."""

    def __init__(self, host, pages, address, log, tls=None):
        self.host, self.pages, self.address, self.log = host, pages, address, log
        self.server = _Server((address, 0), _Handler)
        self.server.site = self
        if tls:
            self.server.socket = tls.wrap_socket(
                self.server.socket, server_side=True, do_handshake_on_connect=False
            )
        self.port = self.server.server_address[1]
        self.origin = f"{'https' if tls else 'http'}://{host}:{self.port}"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def url(self, path="/"):
        return self.origin + path

    def answer(self, hit):
        reply = self.pages if callable(self.pages) else self.pages.get(hit.path)
        reply = reply(hit) if callable(reply) else reply
        if reply is None:
            return Reply("not found", 404)
        return reply if isinstance(reply, Reply) else Reply(reply)

    @property
    def hits(self):
        """Requests for pages, that is, for anything but robots.txt."""
        return [hit for hit in self.log if hit.host == self.host and hit.path != "/robots.txt"]

    @property
    def paths(self):
        return [hit.path for hit in self.hits]

    def close(self):
        self.server.shutdown()
        self.server.server_close()


class Web:
    def __init__(self):
        self.sites, self.log = {}, []

    def serve(self, pages=None, host="www.uni.test", address="127.0.0.1", tls=None):
        self.sites[host] = Site(host, {} if pages is None else pages, address, self.log, tls)
        return self.sites[host]

    @property
    def hosts(self):
        """The value for FOCUSED_HOSTS."""
        return {host: site.address for host, site in self.sites.items()}

    def close(self):
        for site in self.sites.values():
            site.close()
