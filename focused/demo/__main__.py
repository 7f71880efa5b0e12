"""`python -m focused.demo [FOLDER]` crawls the generated campus for pages on admissions.

With `--serve` it only serves the campus, for docs/tutorial.md.
"""

from __future__ import annotations

import argparse
import os
import re
import shlex
import socketserver
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from focused.api import open_job
from focused.demo.campus import DOMAIN, SCRIPTED_LIST, Document, generate

_BUDGET = 130
_TOPIC = """[words]
"招生" = 3
"录取" = 2
"报考" = 2
"复试" = 2
"考生" = 1

[settings]
CLOSESPIDER_PAGECOUNT = {budget}
CONCURRENT_REQUESTS = 2
DOWNLOAD_DELAY = 0
AUTOTHROTTLE_ENABLED = false
HTTPPROXY_ENABLED = false
FOCUSED_HOSTS = "campus-hosts.txt"
"""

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


def main() -> int:
    parser = argparse.ArgumentParser(
        "python -m focused.demo", description="Serve a generated campus on this machine, and crawl it."
    )
    parser.add_argument("job", metavar="FOLDER", nargs="?", help="for the job; default: a new one in jobs/")
    parser.add_argument(
        "--serve", action="store_true", help="crawl nothing: write seeds and hosts to FOLDER, and stay up"
    )
    options = parser.parse_args()
    if options.serve:
        with serving() as server, suppress(KeyboardInterrupt):
            _stay_up(server, Path(options.job or "."))
        return 0
    job = Path(options.job or f"jobs/demo-{time.strftime('%Y%m%d-%H%M%S')}")
    with serving() as server:
        pages = sum(path != "/robots.txt" for _, path in server.site)
        print(f"Serving a generated campus of {pages} pages on {len(server.hosts)} hosts, on this machine.")
        print(f"Crawling it for admissions (招生), with a budget of {_BUDGET} fetches.", flush=True)
        status = _crawl(server, job)
    if status == 0:
        print("", *_examples(job), sep="\n")
        scrapy, folder = os.path.relpath(Path(sys.executable).with_name("scrapy")), shlex.quote(str(job))
        print("\nA real job could go on, but the demo has shut its campus down. The tutorial keeps it up.")
        print(f"To search its pages: {scrapy} search {folder} 录取分数线")
        print(f"To open the console on this job: {scrapy} serve {folder}")
    return status


def _stay_up(server: Server, folder: Path) -> None:
    _write_addresses(server, folder)
    print(f"Serving a generated campus. Its seed is in {folder / 'campus.txt'}.")
    print("Press Enter to publish a notice, and Ctrl-C to stop.", flush=True)
    for published, _ in enumerate(sys.stdin, 1):
        server.site = generate(server.port, published=published)
        print(f"Published notice {published}.", flush=True)
    threading.Event().wait()


def _examples(job: Path) -> Iterator[str]:
    """One kept page each from behind the script pager, with a table, and from an attachment."""
    items = list(open_job(job).items())
    unit, section = SCRIPTED_LIST
    later_page = re.compile(rf"//{unit}\..*/{section}/[2-9]\.htm")
    if item := next((item for item in items if later_page.search(item["referrer"] or "")), None):
        yield f"Behind a pager that a script writes: {item['title']}, listed on {item['referrer']}"
    if item := next((item for item in items if item["parent"]), None):
        yield f"An attachment: {item['title']} ({item['filename']}), of the notice {item['parent']}"
    if item := next((item for item in items if "\n|" in (item["markdown"] or "")), None):
        yield f"A table, as Markdown, in {item['title']}:"
        yield from (f"  {line}" for line in (item["markdown"] or "").splitlines() if line.startswith("|"))


def _write_addresses(server: Server, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "campus.txt").write_text(f"http://www.{DOMAIN}:{server.port}/\n", encoding="utf-8")
    (folder / "campus-hosts.txt").write_text(
        "".join(f"{address} {host}\n" for host, address in server.hosts.items())
    )


def _crawl(server: Server, job: Path) -> int:
    inputs = job / "demo"
    _write_addresses(server, inputs)
    (inputs / "campus.toml").write_text(_TOPIC.format(budget=_BUDGET), encoding="utf-8")
    crawl = ["crawl", "topic", "-a", f"seeds={inputs / 'campus.txt'}", "-s", f"JOBDIR={job}", "-L", "WARNING"]
    return subprocess.call([sys.executable, "-m", "scrapy", *crawl])


if __name__ == "__main__":
    sys.exit(main())
