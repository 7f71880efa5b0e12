"""Bans, maintenance windows and rate limits for the hosts of a generated web."""

from __future__ import annotations

import random
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from tests.support.pages import page
from tests.support.web import Hit, Reply, redirect

# A window stays open for this many refusals, and these seconds more. A few alone are like closed pages.
LEAST_REFUSALS, LAST_SECONDS = 8, 1.0
ALLOWED_GAP = 0.2  # between requests, under a rate limit

NOTICE = Reply(page("系统维护", "网站正在升级，请稍后访问。"))
RATE_LIMITS = ("429 rate limit", "403 rate limit")
KINDS: dict[str, Callable[[Hit], Reply]] = {
    "403 ban": lambda hit: Reply("forbidden", 403),
    "maintenance notice": lambda hit: NOTICE,
    "403 rate limit": lambda hit: Reply("too often", 403),
    "429 rate limit": lambda hit: Reply("slow down", 429),
    "firewall page": lambda hit: Reply(
        page("已拦截", f"对 {hit.path} 的访问过于频繁。编号 {time.time_ns():x}")
    ),
    "all 404": lambda hit: Reply("not found", 404),
    "one redirect": lambda hit: NOTICE if hit.path == "/closed/0.html" else redirect("/closed/0.html"),
}


@dataclass
class Window:
    kind: str
    opens_after: int  # requests to its host
    refused: int = 0
    closes: float = float("inf")
    served: float = 0.0


class Refusals:
    def __init__(self, hosts: list[str], seed: int) -> None:
        self._hosts, self._chance, self._lock = hosts, random.Random(seed), threading.Lock()
        self._windows: dict[str, Window] = {}
        self._requests: Counter[str] = Counter()
        self.met: Counter[str] = Counter()  # the windows that have refused a request, by kind

    def plan(self, pages: int) -> None:
        """A window of each kind, each on a host of its own, in the first half of a crawl of this size."""
        share = pages // len(self._hosts)
        hosts = self._chance.sample(self._hosts, len(KINDS))
        with self._lock:
            self._requests.clear()
            self._windows = {
                host: Window(kind, self._chance.randint(share // 5, share // 2))
                for host, kind in zip(hosts, KINDS, strict=True)
            }

    def answer(self, hit: Hit) -> Reply | None:
        """None if the host answers as usual."""
        with self._lock:
            self._requests[hit.host] += 1
            window = self._windows.get(hit.host)
            if not window or self._requests[hit.host] <= window.opens_after or hit.start > window.closes:
                return None
            if window.kind in RATE_LIMITS and hit.start - window.served >= ALLOWED_GAP:
                window.served = hit.start
                return None
            window.refused += 1
            self.met[window.kind] += window.refused == 1
            if window.refused == LEAST_REFUSALS:
                window.closes = hit.start + LAST_SECONDS
            return KINDS[window.kind](hit)
