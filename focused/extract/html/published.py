"""The day that a page was published: from its byline, its metadata, its address or its signature."""

# ruff: noqa: SIM905 (as literals, the lists of names would take a line a word)

from __future__ import annotations

import re
from collections.abc import Iterator

from focused.extract.dates import date_in_address, find_date
from focused.extract.html.content import Content
from focused.extract.html.head import Head
from focused.extract.html.headline import Headline
from focused.extract.html.kinds import Kind
from focused.extract.html.outline import Line

_BELOW_HEADLINE = 6
_ABOVE_HEADLINE = 2
_SIGNATURE_LINES = 6
_BYLINE_SIZE = 160
_SIGNATURE_SIZE = 48
_WEB_ERA = "1993"  # an earlier date with no label is what the page is about

_META = (
    "article:published_time pubdate publishdate datepublished publish_date publishtime publish_time"
    " og:published_time og:release_date firstpublishedtime dc.date.issued dcterms.issued"
    " citation_publication_date citation_date dc.date date"
).split()
_PUBLISHED = re.compile(
    r"[发發][布佈表稿文](?:时间|時間|日期|于)|(?:添加|录入|创建)(?:时间|日期)|Posted|Published"
)
_UPDATED = re.compile(r"(?:更新|修改)(?:时间|日期|于)?\s?[:：]|Last (?:[Uu]pdated?|[Mm]odified)")
_EVENT = re.compile(r"(?:讲座|报告|会议|活动|截止|报名|考试)\s?(?:时间|日期)|星期|周[一二三四五六日]|今天是")


def find_published(
    url: str, head: Head, lines: list[Line], kinds: list[Kind], headline: Headline, content: Content
) -> str | None:
    return next(filter(None, _candidates(url, head, lines, kinds, headline, content)), None)


def _candidates(
    url: str, head: Head, lines: list[Line], kinds: list[Kind], headline: Headline, content: Content
) -> Iterator[str | None]:
    """Most trusted first. What readers see comes before metadata, which some systems fill with today."""
    near = [] if content.is_list else _near_headline(lines, kinds, headline, content)
    yield from (_after(_PUBLISHED, lines[number].text) for number in near)
    yield from (find_date(lines[number].text) for number in near if kinds[number] is Kind.BYLINE)
    yield from (find_date(head.meta[name], compact=True) for name in _META if name in head.meta)
    if content.is_list:  # its dates are its entries'
        yield date_in_address(url)
        return
    for number in near:
        if (
            kinds[number] is not Kind.PROSE
            and not lines[number].is_link
            and not _EVENT.search(lines[number].text)
        ):
            day = find_date(lines[number].text)
            yield day if day and day >= _WEB_ERA else None
    notes = [line.text for line in lines if line.size <= _BYLINE_SIZE and not line.is_link]
    yield _only_one(_PUBLISHED, notes)
    yield date_in_address(url)
    yield find_date(head.meta.get("time", ""))
    for line in reversed(lines[max(content.start, content.end - _SIGNATURE_LINES) : content.end]):
        if line.size <= _SIGNATURE_SIZE and line.text.endswith("日") and not line.is_link:
            yield find_date(line.text, whole=True)
    yield _only_one(_UPDATED, notes)


def _near_headline(lines: list[Line], kinds: list[Kind], headline: Headline, content: Content) -> list[int]:
    if headline.start is None:
        start = end = content.start
    else:
        start, end = headline.start, headline.end
    below = []
    for number in range(end, min(len(lines), end + _BELOW_HEADLINE)):
        if lines[number].size > _BYLINE_SIZE and kinds[number] is Kind.PROSE:
            break
        below.append(number)
    above = range(start - 1, max(-1, start - 1 - _ABOVE_HEADLINE), -1)
    return below + [n for n in above if kinds[n] is not Kind.ASIDE and lines[n].size <= _BYLINE_SIZE]


def _after(label: re.Pattern[str], text: str) -> str | None:
    found = label.search(text)
    return find_date(text[found.end() : found.end() + 40]) if found else None


def _only_one(label: re.Pattern[str], notes: list[str]) -> str | None:
    """A labelled date anywhere on the page, unless there are several, which then date other pages."""
    text = " ".join(notes)
    dates = {find_date(text[found.end() : found.end() + 32]) for found in label.finditer(text)} - {None}
    return dates.pop() if len(dates) == 1 else None
