"""What the words of a link promise."""

from __future__ import annotations

import re
from functools import lru_cache
from urllib.parse import unquote

from focused.ranking.strategy import Guide
from focused.records import Link, Via

_WORD = re.compile(r"[^\W\d_]+")
_ADDRESS_LENGTH = 300  # the rest of a longer address is a token or a state, not words


def stands_in(link: Link) -> bool:
    """Whether the link's target is the page itself: its frame, or where it redirects to."""
    return link.via is Via.REDIRECT or link.via is Via.FRAME


def anchor_promise(topic: Guide, link: Link) -> float:
    """The stronger of the anchor and its label, which often spells out an anchor that was cut short."""
    promise = topic.promise(link.anchor) if link.anchor else 0.0
    if link.label and link.label != link.anchor:
        return max(promise, topic.promise(link.label), key=abs)
    return promise


def context_promise(topic: Guide, link: Link) -> float:
    return topic.promise(link.context) if link.context else 0.0


def address_promise(topic: Guide, url: str, source: str = "") -> float:
    """The words that the address adds to `source`, which tell it from the other links of that page.

    Numbers are left out, so that all the articles of a section cost one look-up in the topic's cache.
    """
    shared = _source_words(source)
    added = " ".join([word for word in _address_words(url) if word not in shared])
    return topic.address_promise(added) if added else 0.0


def _address_words(url: str) -> list[str]:
    return _WORD.findall(unquote(url[:_ADDRESS_LENGTH].partition("://")[2]))


@lru_cache(16)
def _source_words(url: str) -> frozenset[str]:
    return frozenset(_address_words(url))
