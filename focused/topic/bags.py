"""A page as counted words, and a fair sample of the pages seen."""

from __future__ import annotations

import hashlib
import random
from collections import Counter
from typing import NamedTuple

from focused.records import Page
from focused.text.segment import words

READ_CHARACTERS = 4000  # more costs time and gains no accuracy
LEAD_CHARACTERS = 300
BODY = 4  # what a mention in the body counts; whole numbers pack into bytes
TITLE, LEAD, LABEL, LISTED = 12, 8, 4, 1
BACKGROUND_PAGES = 300

_LONGEST_WORD = 30


class Bag(NamedTuple):
    """Packed, since hundreds are held in memory and saved with the job."""

    mark: str  # the same for the same content at any address
    words: str  # separated by spaces
    counts: bytes  # one for each word, weighted by place


def mark_of(page: Page) -> str:
    content = f"{page.title}\n{page.text}\n{page.listed}"
    return hashlib.blake2b(content.encode(errors="replace"), digest_size=8).hexdigest()


def bag_of(page: Page) -> Bag:
    labels = (page.full_title.replace(page.title, ""), page.keywords, page.headings, page.emphasis, page.alts)
    counts: dict[str, int] = {}
    for text, weight in (
        (page.text[LEAD_CHARACTERS:READ_CHARACTERS], BODY),
        (page.text[:LEAD_CHARACTERS], LEAD),
        (page.title[:LEAD_CHARACTERS], TITLE),
        ("\n".join(label[:LEAD_CHARACTERS] for label in labels), LABEL),
        (page.listed[: READ_CHARACTERS // 4], LISTED),
    ):
        for word, count in Counter(words(text)).items():
            counts[word] = counts.get(word, 0) + count * weight
    # Numbers tell when a page was written, not what about.
    kept = [word for word in counts if not word.isdigit() and len(word) <= _LONGEST_WORD]
    return Bag(mark_of(page), " ".join(kept), bytes([min(counts[word], 255) for word in kept]))


class Background:
    """A reservoir: every page seen has the same chance to be in it, however long the crawl."""

    def __init__(self, bags: tuple[Bag, ...] = (), seen: int = 0) -> None:
        self.bags, self.seen = bags, seen

    def offer(self) -> int | None:
        """Count one more page. If it is to be held, the slot to `put` it in."""
        self.seen += 1
        if len(self.bags) < BACKGROUND_PAGES:
            return len(self.bags)
        slot = random.Random(self.seen).randrange(self.seen)  # seeded, so that a crawl can be repeated
        return slot if slot < BACKGROUND_PAGES else None

    def put(self, slot: int, bag: Bag) -> None:
        if bag.words and all(held.mark != bag.mark for held in self.bags):
            self.bags = (*self.bags[:slot], bag, *self.bags[slot + 1 :])
