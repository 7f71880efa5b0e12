"""Memory, and the wait of other hosts, while a crawl takes in one generated page of very many links.
With --pdf, it is a PDF of so many pages.

    python -m benchmarks.large_page [--links 99000 | --pdf 3000]

The sites are served by a loopback proxy in this process. The other host always has a page to give.
"""

from __future__ import annotations

import argparse
import asyncio
import os
import signal
import sys
import tempfile
import time
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import psutil

from benchmarks.speed import start
from tests.support.documents import pdf
from tests.support.pages import page, prose

LARGE, OTHER = "http://large.uni.test/", "http://other.uni.test/"
WARM_UP = 20  # pages of the other host, before the large page is sent and after it is stored
LATENCY = 0.1  # seconds, of the other host
LONGEST_RUN = 600


def long_list(links: int) -> bytes:
    entries = [(f"/info/{number}.htm", f"关于第{number}批招生工作的通知") for number in range(links)]
    return page("招生通知", prose(LARGE), entries).encode()


def long_pdf(pages: int) -> bytes:
    """Full pages, of 44 lines of 36 characters. The last line is an address for the crawl to follow."""
    lines = [prose(number)[:36] for number in range(44 * pages - 1)]
    return pdf("\n".join([*lines, f"{LARGE}next.htm"]))


class Sites:
    def __init__(self, large: bytes) -> None:
        self.large = large
        self.other_fetches: list[float] = []
        self.sent = self.followed = 0.0  # the large page, and the first of its links

    async def answer(self, url: str) -> str | bytes:
        if url.endswith("/robots.txt"):
            return ""
        if url.startswith(OTHER):
            self.other_fetches.append(time.monotonic())
            links = [(f"/{len(self.other_fetches) + ahead}.htm", "招生通知") for ahead in range(2)]
            await asyncio.sleep(LATENCY)
            return page(prose(url)[:24], prose(url), links)
        if url != LARGE:
            self.followed = self.followed or time.monotonic()
            await asyncio.sleep(LATENCY)
            return page(prose(url)[:24], prose(url))
        while len(self.other_fetches) < WARM_UP:
            await asyncio.sleep(LATENCY)
        self.sent = time.monotonic()
        return self.large

    async def talk(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while url := (await reader.readuntil(b"\r\n\r\n")).split()[1].decode():
                body = answer.encode() if isinstance(answer := await self.answer(url), str) else answer
                head = f"HTTP/1.1 {200 if body else 404} -\r\nContent-Type: text/html; charset=utf-8\r\n"
                writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        writer.close()

    def is_done(self) -> bool:
        return 0 < self.followed < self.other_fetches[-WARM_UP]


async def measure(sites: Sites) -> tuple[float, float]:
    """The most resident megabytes of the crawler, and of all its processes."""
    server = await asyncio.start_server(sites.talk, "127.0.0.1")
    proxy, own, whole = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", 0.0, 0.0
    with tempfile.TemporaryDirectory() as folder:
        started, process = time.monotonic(), await start("topic", [LARGE, OTHER], Path(folder), proxy)
        try:
            while not sites.is_done():
                if process.returncode is not None or time.monotonic() - started > LONGEST_RUN:
                    sys.exit("the crawl did not get past the large page")
                with suppress(psutil.Error):
                    crawler = psutil.Process(process.pid)
                    sizes = [each.memory_info().rss / 2**20 for each in (crawler, *crawler.children())]
                    own, whole = max(own, sizes[0]), max(whole, sum(sizes))
                await asyncio.sleep(0.1)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.wait()
            await asyncio.sleep(1)  # Its other processes end with it.
    server.close()
    return own, whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--links", type=int, default=99_000)
    parser.add_argument("--pdf", type=int, metavar="PAGES")
    options = parser.parse_args()
    sites = Sites(long_pdf(options.pdf) if options.pdf else long_list(options.links))
    own, whole = asyncio.run(measure(sites))
    gap = max(later - earlier for earlier, later in pairwise(sites.other_fetches) if later > sites.sent)
    print("MB, crawler  MB, in all  first link followed  longest gap of the other host")
    print(f"{own:11.0f}  {whole:10.0f}  {sites.followed - sites.sent:17.1f} s  {gap:27.1f} s")


if __name__ == "__main__":
    main()
