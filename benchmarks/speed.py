"""Pages a second and memory of the default crawl, flat out, beside plain Scrapy.

    python -m benchmarks.speed WEBS/campus.jsonl.xz [--runs 3]
    python -m benchmarks.speed --growth

The web is served by a loopback proxy in this process. --growth crawls generated pages of 100 new
links each, and compares the crawl at 100,000 queued links with the same crawl at a million.
"""

from __future__ import annotations

import argparse
import asyncio
import os
import random
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from benchmarks import baselines
from benchmarks.harvest_tasks import Web
from focused import urls
from focused.topic import dump_words
from tests.support.crawl import FAST
from tests.support.pages import page, prose
from tests.support.process import ROOT, environment, setting_flags

PAGES = 4000
LONGEST_RUN = 3600  # seconds
SETTINGS = FAST | {"CONCURRENT_REQUESTS": 32, "CONCURRENT_REQUESTS_PER_DOMAIN": 8, "ROBOTSTXT_OBEY": True}


class Fetch(NamedTuple):
    seconds: float  # since the process was started
    own_memory: float  # MB resident
    memory: float  # with the processes that it has started


def endless(url: str) -> str:
    chance = random.Random(url)
    addresses = (f"http://h{chance.randrange(200)}.uni.test/{chance.getrandbits(48)}.htm" for _ in range(100))
    words = prose(url)
    links = [(address, words[3 * place : 3 * place + 16]) for place, address in enumerate(addresses)]
    return page(words[:24], words, links)


async def crawl(spider: str, seeds: list[str], html: Callable[[str], str | None], count: int) -> list[Fetch]:
    fetches: list[Fetch] = []
    memory = 0.0, 0.0

    async def talk(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while url := (await reader.readuntil(b"\r\n\r\n")).split()[1].decode():
                body = b""
                if not url.endswith("/robots.txt"):
                    fetches.append(Fetch(time.monotonic() - started, *memory))
                    body = (html(url) or "").encode()
                head = f"HTTP/1.1 {200 if body else 404} -\r\nContent-Type: text/html; charset=utf-8\r\n"
                writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        writer.close()

    server = await asyncio.start_server(talk, "127.0.0.1")
    proxy = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    with tempfile.TemporaryDirectory() as folder:
        started, process = time.monotonic(), await start(spider, seeds, Path(folder), proxy)
        while len(fetches) < count:
            if time.monotonic() - started > LONGEST_RUN:
                os.killpg(process.pid, signal.SIGKILL)
                await process.wait()
            if process.returncode is not None:
                sys.exit(f"{spider} ended after {len(fetches)} of {count} fetches")
            with suppress(psutil.Error):
                own = psutil.Process(process.pid)
                sizes = [each.memory_info().rss / 2**20 for each in (own, *own.children())]
                memory = sizes[0], sum(sizes)
            await asyncio.sleep(0.25)
        os.killpg(process.pid, signal.SIGKILL)
        await process.wait()
        await asyncio.sleep(1)  # Its other processes end with it.
    server.close()
    return fetches[:count]


async def start(spider: str, seeds: list[str], folder: Path, proxy: str) -> asyncio.subprocess.Process:
    (listed := folder / "seeds.txt").write_text("\n".join(seeds), encoding="utf-8")
    (folder / "seeds.toml").write_text(dump_words(baselines.WORDS), encoding="utf-8")
    if spider == "topic":
        own = {"FOCUSED_THRESHOLD": 0, "FOCUSED_PROXY": proxy}
        words = ["-a", f"seeds={listed}", *setting_flags(own)]
    else:  # in a project of its own, so that none of focused's components is loaded
        settings = baselines.QUIET | {"SPIDER_MODULES": [baselines.__name__]}
        (folder / "plain.py").write_text("".join(f"{name} = {each!r}\n" for name, each in settings.items()))
        (folder / "scrapy.cfg").write_text("[settings]\ndefault = plain\n")
        words = ["-s", "ROBOTSTXT_OBEY=0"] if spider == "downloads" else []
    domain = urls.registrable(urls.host(seeds[0]))
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "scrapy", "crawl", spider, "-O", folder / "items.jsonl"),
        *(*setting_flags(SETTINGS | {"FOCUSED_JOBS": folder / "jobs"}), *words),
        cwd=ROOT if spider == "topic" else folder,
        env=environment(http_proxy=proxy, SEEDS=str(listed), DOMAIN=domain),
        stderr=asyncio.subprocess.DEVNULL,
        process_group=0,
    )


def figures(fetches: list[Fetch]) -> tuple[float, float, float]:
    """Pages a second, and the most memory of the crawler and of all its processes."""
    seconds, own, whole = zip(*fetches, strict=True)
    return (len(seconds) - 1) / (seconds[-1] - seconds[0]), max(own), max(whole)


def compare(web: Web, seed: str, runs: int) -> None:
    listed = random.Random(0).sample(sorted(web.rows), PAGES)
    plans = {"topic": ([seed], PAGES), "usual": ([seed], PAGES // 2), "downloads": (listed, PAGES - 100)}
    results: dict[str, list[tuple[float, ...]]] = {spider: [] for spider in plans}
    for _ in range(runs):
        for spider, (seeds, count) in plans.items():
            fetches = asyncio.run(crawl(spider, seeds, lambda url: web.rows.get(url, {}).get("html"), count))
            results[spider].append((*figures(fetches), fetches[0].seconds))
    print("spider     pages/s  MB, crawler  MB, in all  first fetch")
    for spider, rows in results.items():
        rate, own, whole, first = map(median, zip(*rows, strict=True))
        print(f"{spider:10} {rate:7.0f}  {own:11.0f}  {whole:10.0f}  {first:9.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("web", type=Path, nargs="?")
    which.add_argument("--growth", action="store_true")
    parser.add_argument("--seed", default="http://www.campus.test/")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    if not options.growth:
        return compare(Web.load(options.web), options.seed, options.runs)
    fetches = asyncio.run(crawl("topic", ["http://h0.uni.test/"], endless, 10_000))
    print("queued links  pages/s  MB, crawler  MB, in all")
    for links, part in ((100_000, fetches[500:1000]), (1_000_000, fetches[8000:])):
        print("{:12,}  {:7.0f}  {:11.0f}  {:10.0f}".format(links, *figures(part)))
    return None


if __name__ == "__main__":
    main()
