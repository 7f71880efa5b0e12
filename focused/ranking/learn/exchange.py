"""Keeps the head and the stored queue in step, at a cost for each page that no queue's size changes."""

from __future__ import annotations

import math

import numpy as np

from focused.ranking.learn.features import recall
from focused.ranking.learn.head import Head
from focused.ranking.learn.model import prepare
from focused.ranking.strategy import FIXED, URGENT, Queue
from focused.records import Queued

ROUND = 8  # pages; the counts below are for a round
SWEPT = 96
CORRECTED = 48
REREAD = 192  # of the head's own links, which `best` must pass to reach those outside
BEYOND = 256  # how far past the head's links a refill looks
MOST_DECLINED = 256


class Exchange:
    def __init__(self, head: Head) -> None:
        self._head = head
        self._pages = 0
        self._allowance = math.inf
        self._declined: dict[int, None] = {}

    def skipped(self, key: int) -> None:
        """This link was being held back, and may be released at any time."""
        self._declined[key] = None
        if len(self._declined) > MOST_DECLINED:
            del self._declined[next(iter(self._declined))]

    def leased(self, key: int) -> None:
        self._declined.pop(key, None)

    def refill_soon(self) -> None:
        self._pages, self._allowance = 0, math.inf

    def step(self, queue: Queue) -> None:
        if self._pages % ROUND == 0:
            self._round(queue)
        self._pages += 1

    def _round(self, queue: Queue) -> None:
        links = queue.sweep(SWEPT)
        if self._declined:
            links += queue.get(list(self._declined))
        self._allowance += REREAD
        if self._allowance >= len(self._head):
            self._allowance = 0
            links += self._best(queue)
        self.admit(links)
        if corrections := self._head.corrections(CORRECTED):
            queue.reprioritise(corrections)

    def _best(self, queue: Queue) -> list[Queued]:
        count = max(len(self._head) + BEYOND, self._head.capacity // 2)
        links = queue.best(count)
        self._head.floor = links[-1].priority if len(links) == count else -math.inf
        return links

    def admit(self, links: list[Queued]) -> None:
        head = self._head
        outside = {link.key: link for link in links if link.key not in head and link.priority < URGENT}
        if outside:
            links = list(outside.values())
            stored = np.array([link.priority for link in links], np.float32)
            head.put(list(outside), [link.host for link in links], prepare(recall(links)), stored)
            for link in links:
                if link.evidence == FIXED:
                    head.fix(link.key)
