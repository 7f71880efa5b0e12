"""The Markdown of one line of a document, with its links and bold type."""

from __future__ import annotations

import re
from typing import NamedTuple

from focused.text import markdown

# CommonMark does not see `**` between punctuation and a letter, which is where Chinese puts it.
_LETTERS = re.compile(r"[^\W_](?:[^\t]*[^\W_])?")


class Mark(NamedTuple):
    start: int
    end: int
    url: str = ""  # without one, the stretch is bold


def written(line: str, marks: list[Mark]) -> str:
    """Tabs stay where they are. Of two marks that overlap, the link wins."""
    pieces, at = list[str](), 0
    for start, end, url in _apart(marks):
        if url and "\t" not in line[start:end]:
            pieces += markdown.escape(line[at:start]), markdown.link(markdown.escape(line[start:end]), url)
            at = end
        elif not url and (found := _LETTERS.search(line, start, end)):
            pieces += markdown.escape(line[at : found.start()]), f"**{markdown.escape(found[0])}**"
            at = found.end()
    return "".join([*pieces, markdown.escape(line[at:])])


def _apart(marks: list[Mark]) -> list[Mark]:
    kept: list[Mark] = []
    for mark in sorted(marks):
        if not kept or mark.start > kept[-1].end:
            kept.append(mark)
        elif mark.url == kept[-1].url:
            kept[-1] = kept[-1]._replace(end=max(mark.end, kept[-1].end))
        elif mark.start == kept[-1].end:
            kept.append(mark)
        elif mark.url and not kept[-1].url:
            kept[-1:] = [kept[-1]._replace(end=mark.start), mark]
    return kept
