"""Groups of like links, and what each has paid, in a table of fixed size."""

from __future__ import annotations

from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from focused import urls
from focused.ranking.learn.evidence import WORDS, Floats
from focused.records import Link
from focused.text.segment import words

SIZE = 1 << 16
NEIGHBOURS = 6  # links in a row that form one group
ENDING = 3  # characters, which tell the kind of thing named: 的通知, 研究所, "ium"
_ANCHOR_LENGTH = 60
_FORGOTTEN = 0.1  # of one fetch; a group that has faded to less gives up its slot
_STORED = np.dtype([("slot", "<u2"), ("surplus", "<f4"), ("fetches", "<f4")])


def slot(name: str) -> int:
    """Groups that collide share a record, which fading keeps rare."""
    return crc32(name.encode(errors="replace")) % (SIZE - 1) + 1


def address_slots(url: str, host: str) -> tuple[int, int, int]:
    return _common_slot(host), _common_slot(folder(url)), _common_slot("shape " + urls.shape(url))


def mention_slots(link: Link, source: int, place: int) -> tuple[int, ...]:
    """The page, no other page, the neighbours, the anchor's ending, and then its words."""
    anchor = max(link.anchor, link.label, key=len)
    return _page_slots(source, place // NEIGHBOURS) + _anchor_slots(anchor[-_ANCHOR_LENGTH:])


def page_slot(key: int) -> int:
    return slot(f"page {key}")


def folder(url: str) -> str:
    return url.partition("?")[0].rpartition("/")[0]


_common_slot = lru_cache(4096)(slot)


@lru_cache(64)
def _page_slots(source: int, stretch: int) -> tuple[int, int, int]:
    return page_slot(source), 0, slot(f"near {source} {stretch}")


@lru_cache(1024)
def _anchor_slots(anchor: str) -> tuple[int, ...]:
    found = [_common_slot("word " + word) for word in dict.fromkeys(words(anchor)) if len(word) > 1]
    return (slot("ending " + anchor[-ENDING:].lower()), *found, *[0] * WORDS)[: 1 + WORDS]


class Groups:
    """For each slot, how much more than expected its links paid."""

    def __init__(self, doubt: float) -> None:
        self._doubt = doubt
        self._surplus: Floats = np.zeros(SIZE, np.float32)
        self._fetches: Floats = np.zeros(SIZE, np.float32)
        self.effect: Floats = np.zeros(SIZE, np.float32)  # the mean surplus, shrunk towards 0
        self.novelty: Floats = np.ones(SIZE, np.float32)  # 1 until the first fetch

    def add(self, slots: NDArray[np.intp], surplus: float) -> None:
        slots = slots[slots > 0]
        self._surplus[slots] += surplus
        self._fetches[slots] += 1
        self._derive(slots)

    def fade(self, factor: float) -> None:
        kept = (self._fetches * factor >= _FORGOTTEN) * np.float32(factor)
        self._surplus *= kept
        self._fetches *= kept
        self._derive(slice(None))

    def dump(self) -> bytes:
        used = np.flatnonzero(self._fetches)
        records = np.empty(len(used), _STORED)
        records["slot"], records["surplus"], records["fetches"] = (
            used,
            self._surplus[used],
            self._fetches[used],
        )
        return records.tobytes()

    def load(self, data: bytes) -> None:
        records = np.frombuffer(data, _STORED)
        self._surplus[:] = self._fetches[:] = 0
        self._surplus[records["slot"]], self._fetches[records["slot"]] = (
            records["surplus"],
            records["fetches"],
        )
        self._derive(slice(None))

    def _derive(self, slots: NDArray[np.intp] | slice) -> None:
        fetches = self._fetches[slots]
        self.effect[slots] = self._surplus[slots] / (fetches + self._doubt)
        self.novelty[slots] = 1 / np.sqrt(1 + fetches)
