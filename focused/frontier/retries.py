"""The links that await another try, by their time."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T", bound=tuple[Any, ...])


class Retry(NamedTuple):
    time: float
    key: int
    host: str


def in_order(heap: Sequence[T]) -> Iterator[T]:
    """A heap's items from the least. It reads only as far as it is asked, and changes nothing."""
    edge = [(heap[0], 0)] if heap else []
    while edge:
        item, at = heapq.heappop(edge)
        yield item
        for child in range(2 * at + 1, min(2 * at + 3, len(heap))):
            heapq.heappush(edge, (heap[child], child))


class Retries:
    def __init__(self) -> None:
        self._heap: list[Retry] = []
        self._by_key: dict[int, Retry] = {}  # the one item of each link in `_heap` that counts

    def __iter__(self) -> Iterator[Retry]:
        return (retry for retry in in_order(self._heap) if self._by_key.get(retry.key) is retry)

    def __contains__(self, key: int) -> bool:
        return key in self._by_key

    def add(self, retry: Retry) -> None:
        self._by_key[retry.key] = retry
        heapq.heappush(self._heap, retry)

    def discard(self, keys: Iterable[int]) -> None:
        for key in keys:
            self._by_key.pop(key, None)
        while self._heap and self._by_key.get(self._heap[0].key) is not self._heap[0]:
            heapq.heappop(self._heap)

    def due(self, now: float) -> list[int]:
        if not self._heap or self._heap[0].time > now:
            return []
        return [retry.key for retry in takewhile(lambda retry: retry.time <= now, self)]

    def hosts(self) -> Iterator[str]:
        return (retry.host for retry in self._by_key.values())
