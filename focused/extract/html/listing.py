"""Whether a page is a list or a home page, which leads to content and has none of its own."""

from __future__ import annotations

import re
from itertools import accumulate

from focused import urls
from focused.extract.html.content import Content
from focused.extract.html.headline import Headline, byline_after
from focused.extract.html.kinds import Kind
from focused.extract.html.outline import Box, Outline

_FEWEST_RECORDS = 3
_RECORD_SHARE = 0.6  # of the content
_OWN_TEXT = 450  # bytes of prose that make a page more than the introduction to its links
_SECTION_NAME = 24  # bytes; a longer headline over a bare date is an article's
_LEAST_LINK = 12  # bytes that a link counts for, however short its anchor
_HOME_ENTRIES = 15
_FEW_FILES = 5
_PROFILE_LINES, _PROFILE_TEXT = 4, 200  # of its own, on a page with no template; bytes
_FILE = re.compile(rf"\.(?:{'|'.join(sorted(urls.DOCUMENT_SUFFIXES))}|zip|rar|7z)\b", re.IGNORECASE)


def is_listing(outline: Outline, kinds: list[Kind], headline: Headline, content: Content) -> bool:
    lines, span = outline.lines, range(content.start, content.end)
    title = range(0) if headline.start is None else range(headline.start, headline.end)
    body = [number for number in span if kinds[number] <= Kind.ITEM and number not in title]
    entries = [number for number in body if lines[number].is_link]
    records = (
        _records(outline, kinds, content, entries, bool(title)) if len(entries) >= _FEWEST_RECORDS else []
    )
    byline = byline_after(lines, kinds, headline.end) if title else None
    is_signed = byline is not None and not any(box.start <= byline < box.end for box in records)
    if (
        byline is not None
        and is_signed
        and (kinds[byline] is Kind.BYLINE or len(headline.text.encode()) > _SECTION_NAME)
    ):
        return False
    is_headed = title or (body and lines[body[0]].box.heading)
    opening = range(headline.end or content.start, entries[0]) if entries and is_headed else ()
    if sum([lines[n].size for n in opening if kinds[n] is Kind.PROSE]) >= 2 * _OWN_TEXT:
        return False  # It opens with text of its own, however many links follow.
    own = sum([lines[n].size for n in body if kinds[n] <= Kind.FRAGMENT])
    if content.box is outline.boxes[0] and _is_profile(outline, kinds, body, records):
        return False
    if records or (not title and _is_home_page(outline, kinds, own)):
        return True
    has_pager = Kind.PAGER in kinds[content.start : content.end + 2]
    if not entries and _holds_only_dates(outline, kinds, body, own):
        return True
    if not entries:
        return own <= (_SECTION_NAME if has_pager else 0) and _is_empty_section(outline, content, has_pager)
    if len(entries) <= _FEW_FILES and not has_pager and _are_files(outline, entries):
        return False
    if content.is_list and kinds[content.start : content.end].count(Kind.ENTRY) >= _FEWEST_RECORDS:
        return True
    return own < min(_OWN_TEXT, sum([max(lines[number].size, _LEAST_LINK) for number in entries]))


def _records(
    outline: Outline, kinds: list[Kind], content: Content, entries: list[int], has_title: bool
) -> list[Box]:
    """Like boxes with a link each, such as headlines with their summaries, if they fill the content."""
    lines, alike = outline.lines, {}  # type: ignore[var-annotated]
    for number in entries:
        alike.setdefault(lines[number].box.path, []).append(number)
    sizes = (line.size * (kind <= Kind.ITEM) for line, kind in zip(lines, kinds, strict=True))
    running, records = [0, *accumulate(sizes)], set()
    for numbers in alike.values():
        if len(numbers) >= _FEWEST_RECORDS:
            bounds = zip([content.start - 1, *numbers], numbers, [*numbers[1:], content.end], strict=False)
            boxes = [
                box for before, number, after in bounds if (box := _widest(lines[number].box, before, after))
            ]
            held = [running[box.end] - running[box.start] for box in boxes]
            if len(boxes) >= _FEWEST_RECORDS and 2 * max(held) <= sum(held):  # or one of them is an article
                records.update(boxes)
    covered, reached = 0, 0
    for box in sorted(records, key=lambda box: (box.start, -box.end)):
        if box.start >= reached:
            covered, reached = covered + running[box.end] - running[box.start], box.end
    whole = running[content.end] - running[content.start]
    is_filled = covered >= _RECORD_SHARE * whole and not (
        has_title and whole - covered > max(_OWN_TEXT, covered / 4)
    )
    return list(records) if is_filled else []


def _is_profile(outline: Outline, kinds: list[Kind], body: list[int], records: list[Box]) -> bool:
    """A person's or a course's page, written by hand, says who or what it is between its links."""
    if Kind.PAGER in kinds or Kind.TRAIL in kinds or Kind.ASIDE in kinds:
        return False
    lines, in_records = outline.lines, {n for box in records for n in range(box.start, box.end)}
    own = [lines[n].size for n in body if kinds[n] <= Kind.FRAGMENT and n not in in_records]
    linked = sum([lines[n].size for n in body if lines[n].is_link])
    return len(own) >= _PROFILE_LINES and sum(own) >= max(_PROFILE_TEXT, linked / 4)


def _holds_only_dates(outline: Outline, kinds: list[Kind], body: list[int], own: int) -> bool:
    """Such are the remains of a list whose anchors a script writes."""
    items = [number for number in body if outline.lines[number].box.tag == "li"]
    dates = sum([outline.lines[number].size for number in items if kinds[number] is Kind.FIGURES])
    return len(items) > _FEW_FILES and own <= max(_SECTION_NAME, dates / 4)


def _is_home_page(outline: Outline, kinds: list[Kind], own: int) -> bool:
    """With no headline, a few words of introduction do not outweigh the lists beside them."""
    sizes = [line.size for line, kind in zip(outline.lines, kinds, strict=True) if kind is Kind.ENTRY]
    return len(sizes) >= _HOME_ENTRIES and sum(sizes) > own and Kind.BYLINE not in kinds


def _widest(box: Box | None, before: int, after: int) -> Box | None:
    """The outermost box round this one that lies between two lines."""
    widest = None
    while box and before < box.start and box.end <= after:
        widest, box = box, box.parent
    return widest


def _are_files(outline: Outline, entries: list[int]) -> bool:
    """A notice may be no more than its attachments."""
    files = {
        it.line for it in outline.mentions if it.line in entries and _FILE.search(f"{it.href} {it.anchor}")
    }
    return len(files) == len(entries)


def _is_empty_section(outline: Outline, content: Content, has_pager: bool) -> bool:
    """A section's name in the site's template, with nothing under it, not even a picture or a player."""
    shown = (it for it in outline.mentions if not it.anchor and not it.box.aside)
    if any(content.start <= it.line <= content.end for it in shown):
        return False
    return has_pager or content.is_list or len(outline.mentions) > _FEW_FILES
