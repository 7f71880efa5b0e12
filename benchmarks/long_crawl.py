"""What the chaos and soak runs share: a generated web on loopback, and a crawler to start on it."""

from __future__ import annotations

import random
import subprocess
import sys
from collections import deque
from pathlib import Path

from tests.support.crawl import FAST
from tests.support.pages import TOPIC, off, on
from tests.support.process import ROOT, environment, setting_flags
from tests.support.web import Hit, Reply, Web, redirect

BRANCHES = 8
CROSS_LINKS = 6
# Each applies to the pages whose number it divides.
OFF_TOPIC, MOVED, BROKEN_LINK, FORBIDDEN_LINK, OUTSIDE_LINK = 5, 23, 17, 19, 7


class GeneratedWeb:
    """A tree of numbered pages spread over hosts, with cross links. Each is made when it is asked for."""

    def __init__(self, pages: int, hosts: int) -> None:
        self.pages, self.requests = pages, 0
        self._web = Web()
        self._web.log = deque(maxlen=0)
        self._sites = [self._web.serve(self.answer, f"s{number}.uni.test") for number in range(hosts)]

    def url(self, number: int, folder: str = "news") -> str:
        return self._sites[number % len(self._sites)].url(f"/{folder}/{number}.html")

    def answer(self, hit: Hit) -> Reply:
        if hit.path == "/robots.txt":
            return Reply("User-agent: *\nDisallow: /private/\n", headers={"Content-Type": "text/plain"})
        self.requests += 1
        _, folder, name = hit.path.split("/")
        number = int(name.removesuffix(".html"))
        if folder == "old":
            return redirect(self.url(number), 301)
        return Reply(self._page(number)) if folder == "news" else Reply("not found", 404)

    def _page(self, number: int) -> str:
        children = range(number * BRANCHES + 1, min((number + 1) * BRANCHES + 1, self.pages))
        earlier = random.Random(number).choices(range(number + 1), k=CROSS_LINKS)
        links = [self.url(child, "news" if child % MOVED else "old") for child in children]
        links += map(self.url, earlier)
        for every, url in (
            (BROKEN_LINK, self.url(number, "missing")),
            (FORBIDDEN_LINK, self.url(number, "private")),
            (OUTSIDE_LINK, f"http://elsewhere.test/{number}"),
        ):
            links += [] if number % every else [url]
        # Only leaves are off the topic, so the order of fetching cannot change which pages are reached.
        return (on if children or number % OFF_TOPIC else off)(number, links)

    def start_crawl(
        self, place: Path, job: Path, preexec_fn=None, recrawl: str = "", **settings
    ) -> subprocess.Popen:
        """Its seeds, its items and its output, run.txt, are in `place`."""
        (place / "seeds.txt").write_text(self.url(0), encoding="utf-8")
        (place / "seeds.toml").write_text(TOPIC, encoding="utf-8")
        flags = setting_flags(FAST | {"JOBDIR": job, "FOCUSED_HOSTS": self._web.hosts} | settings)
        words = ["crawl", "topic", "-a", f"seeds={place / 'seeds.txt'}", "-O", str(place / "items.jsonl")]
        words += ["-a", f"recrawl={recrawl}"] if recrawl else []
        with (place / "run.txt").open("wb") as output:
            return subprocess.Popen(
                [sys.executable, "-m", "scrapy", *words, *flags],
                cwd=ROOT,
                env=environment(),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                preexec_fn=preexec_fn,
            )

    def close(self) -> None:
        self._web.close()
