"""Plain text, and the addresses that are written out in any text."""

from __future__ import annotations

import re

from focused import urls
from focused.errors import Unreadable
from focused.extract import limits, sniff
from focused.extract.base import Extractor
from focused.extract.clean import squeeze
from focused.records import Body, Link, Page, Via
from focused.text.decode import decode

_REACH = 30  # characters of context on each side
# ASCII only: Chinese prose runs straight on after an address, with no space.
_ADDRESS = re.compile(
    r"(?:(?:https?|ftp)://|(?<![A-Za-z0-9@./-])www\.(?=[A-Za-z0-9-]{1,63}\.[A-Za-z]))"
    r"[A-Za-z0-9\-._~:/?#@!$&*+,;=%()]+",
    re.IGNORECASE,
)


class PlainExtractor(Extractor):
    def accepts(self, body: Body) -> bool:
        return sniff.binary_kind(body.data) is None

    def extract(self, body: Body) -> Page:
        limits.check(len(body.data), limits.MAX_TEXT_BYTES, "bytes of text")
        if sniff.claimed_type(body.content_type).endswith("javascript"):
            raise Unreadable("unsupported", "a script")
        text, encoding = decode(body.data, body.content_type)
        return Page(body.url, "text/plain", text=text.strip(), encoding=encoding)


def written_links(text: str) -> list[Link]:
    """The addresses in a text, each with the words around it on its line."""
    links: list[Link] = []
    for found in _ADDRESS.finditer(text):
        written = _trimmed(found[0])
        url = urls.resolve(f"http://{written}" if written[:4].lower() == "www." else written)
        if url:
            start, end = found.start(), found.start() + len(written)
            before = text[max(0, start - _REACH) : start].rpartition("\n")[2]
            after = text[end : end + _REACH].partition("\n")[0]
            via = Via.MEDIA if urls.is_media(url) else Via.LINK
            links.append(Link(url, context=squeeze(f"{before} {after}"), via=via))
            limits.check(len(links), limits.MAX_LINKS, "links")
    return links


def _trimmed(written: str) -> str:
    """Without the sentence's own punctuation."""
    if "(" not in written:
        written = written.partition(")")[0]
    written = written.rstrip(".,;:!?*(")
    return written[:-1] if written.endswith(")") and written.count(")") > written.count("(") else written
