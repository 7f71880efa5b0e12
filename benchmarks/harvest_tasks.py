"""Labelled webs, and the tasks that are run on them."""

from __future__ import annotations

import json
import lzma
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks.harvest_simulation import SHIPPED, Pace, simulate
from focused import urls
from focused.errors import Unreadable
from focused.extract import Reader
from focused.ranking import Strategy
from focused.records import Body, Page, Via
from focused.topic import Topic, dump_words, parse_spec

SAMPLES = 10
Maker = Callable[[Topic], Strategy]
_TITLE = re.compile(r"<title[^>]*>(.*?)</title>", re.IGNORECASE | re.DOTALL)


class Web:
    """Pages given as `{"url", "labels", "html"}`, each parsed when first asked for."""

    def __init__(self, rows: Iterable[Mapping[str, Any]]) -> None:
        self.rows = {row["url"]: row for row in rows}
        self.pages: dict[str, Page] = {}
        self._reader = Reader()

    @classmethod
    def load(cls, path: Path) -> Web:
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            return cls(map(json.loads, lines))

    def read(self, url: str) -> Page | None:
        if url in self.rows and url not in self.pages:
            body = Body(url, self.rows[url]["html"].encode(), "text/html; charset=utf-8")
            try:
                self.pages[url] = self._reader.read(body)
            except Unreadable:
                return None
        return self.pages.get(url)

    def on_topic(self, labels: Iterable[str] = (), pattern: str | None = None) -> list[str]:
        """The addresses that carry one of the labels, or whose address and title match the pattern."""
        wanted = set(labels)
        return [
            url
            for url, row in self.rows.items()
            if wanted.intersection(row["labels"]) or (pattern and re.search(pattern, _caption(row)))
        ]


@dataclass
class Task:
    """A topic on a web. The budget is the number of on-topic pages that the seeds lead to."""

    web: Web
    seeds: list[str]
    words: Mapping[str, float]
    wanted: list[str]
    budget: int

    @classmethod
    def from_table(cls, web: Web, table: Mapping[str, Any]) -> Task:
        wanted = web.on_topic(table.get("labels", ()), table.get("pattern"))
        budget = table.get("budget") or len(reachable(web, tuple(table["seeds"])).intersection(wanted))
        return cls(web, table["seeds"], table["words"], wanted, budget)

    def topic(self, samples: bool = False) -> Topic:
        """The topic as guide words, or as a few on-topic pages."""
        if not samples:
            return Topic(parse_spec(dump_words(self.words)))
        with tempfile.TemporaryDirectory() as folder:
            for number, url in enumerate(self.wanted[:: max(len(self.wanted) // SAMPLES, 1)][:SAMPLES]):
                Path(folder, f"{number}.html").write_text(self.web.rows[url]["html"], encoding="utf-8")
            return Topic(parse_spec(f"[samples]\nrelevant = [{json.dumps(folder)}]"))

    def hits(self, make: Maker, samples: bool = False, pace: Pace = SHIPPED) -> list[bool]:
        """For each fetch within the budget, whether it landed on the topic."""
        hits = [hit for _, hit in islice(self._crawl(make, samples, pace), self.budget)]
        return hits + [False] * (self.budget - len(hits))

    def rate(self, make: Maker, pace: Pace) -> float:
        """On-topic pages a minute, until half of the topic is found or the crawl ends."""
        found, seconds = 0, 0.0
        for sent, hit in self._crawl(make, False, pace):
            found, seconds = found + hit, sent
            if found >= self.budget / 2:
                break
        return 60 * found / seconds

    def _crawl(self, make: Maker, samples: bool, pace: Pace) -> Iterator[tuple[float, bool]]:
        wanted, topic = set(self.wanted), self.topic(samples)
        requests = simulate(topic, make(topic), self.seeds, self.web.read, pace)
        return ((sent, url in wanted) for sent, url in requests)


@lru_cache(1)
def reachable(web: Web, seeds: tuple[str, ...]) -> set[str]:
    found, waiting = set(seeds), list(seeds)
    while waiting:
        if (page := web.read(waiting.pop())) and not page.nofollow:
            new = {
                link.url for link in page.links if link.via != Via.MEDIA and _is_near(link.url, seeds)
            } - found
            found |= new
            waiting += new
    return found


def _is_near(url: str, seeds: tuple[str, ...]) -> bool:
    return any(urls.registrable(urls.host(url)) == urls.registrable(urls.host(seed)) for seed in seeds)


def _caption(row: Mapping[str, Any]) -> str:
    title = _TITLE.search(row["html"])
    return f"{row['url']} {title[1].strip() if title else ''}"
