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
_CARD_LINES, _CARD_CELL = 24, 60  # on either side of the headline; bytes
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
    r"(?:[发發] ?[布佈表稿]|公 ?[开布]|上 ?网|添加|录入|创建) ?(?:时 ?间|時間|日 ?期)"
    r"|[发發][布佈表]于|Posted|Published"
)
_DATE_LITERAL = re.compile(r"""['"]\d{4}[^'"\n]{4,20}['"]""")
_TIME_STAMP = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d(?::\d\d)?")
_ISSUED = re.compile(
    r"[发發] ?文 ?(?:时 ?间|時間|日 ?期)"
)  # to some the day of signing, to others of publication
# The other days in the life of a government's document, each with the date that it labels.
_OTHER_DAY = re.compile(
    r"(?:成 ?文|施 ?行|实 ?施|执 ?行|生 ?效|废 ?止|失 ?效|有 ?效|签 ?发|印 ?发|生 ?成)"
    r" ?(?:时 ?间|日 ?期|期至?)"
    r"[\W_]{0,3}(?:[\d〇一二三四五六七八九十年月/.-]{6,14}日?)?"
)
_SIGNED = re.compile(r"成 ?文 ?(?:时 ?间|日 ?期)")
_CARD = re.compile(r"索 ?引 ?号|文 ?号|发 ?文 ?机 ?[关构]|成 ?文 ?日")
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
    yield from (_written(head, lines[number]) or _after(_PUBLISHED, lines, number) for number in near)
    card = _card(lines, kinds, headline, content) if near else []
    yield from (_after(_PUBLISHED, lines, number) for number in card)
    yield from (_after(_ISSUED, lines, number) for number in near)
    # A reprint's source line has the original's date, and comes after the page's own time stamp.
    stamped = [n for n in near[:1] if n == headline.end and _TIME_STAMP.fullmatch(lines[n].text)]
    yield from (
        _unlabelled(lines, number) for number in near if number in stamped or kinds[number] is Kind.BYLINE
    )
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
            day = _unlabelled(lines, number)
            yield day if day and day >= _WEB_ERA else None
    notes = [line.text for line in lines if line.size <= _BYLINE_SIZE and not line.is_link]
    yield _only_one(_PUBLISHED, notes)
    yield _only_one(_ISSUED, notes)
    yield date_in_address(url)
    yield find_date(head.meta.get("time", ""))
    for line in reversed(lines[max(content.start, content.end - _SIGNATURE_LINES) : content.end]):
        if line.size <= _SIGNATURE_SIZE and line.text.endswith("日") and not line.is_link:
            yield find_date(line.text, whole=True)
    yield _only_one(_UPDATED, notes)
    yield _only_one(_SIGNED, notes)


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


def _card(lines: list[Line], kinds: list[Kind], headline: Headline, content: Content) -> list[int]:
    """The short lines round the headline, if they are the card on which a government indexes a document."""
    middle = content.start if headline.start is None else headline.start
    around = range(max(0, middle - _CARD_LINES), min(len(lines), middle + _CARD_LINES))
    cells = [n for n in around if lines[n].size <= _CARD_CELL and kinds[n] in (Kind.FRAGMENT, Kind.BYLINE)]
    return cells if _CARD.search(" ".join([lines[number].text for number in cells])) else []


def _after(label: re.Pattern[str], lines: list[Line], number: int) -> str | None:
    """A label may have a cell of its own, with its date in the next."""
    text = lines[number].text
    if not (found := label.search(text)):
        return None
    rest = text[found.end() : found.end() + 40]
    if not rest.strip(" :：】]") and number + 1 < len(lines):
        return find_date(lines[number + 1].text[:20])
    return _first_date(rest)


def _written(head: Head, line: Line) -> str | None:
    """The date that a script holds ready to write after a label on this line."""
    for before, code in head.written:
        label = before.rstrip(" :：")
        if _PUBLISHED.search(label[-6:]) and before in line.text and (literal := _DATE_LITERAL.search(code)):
            return find_date(literal[0])
    return None


def _first_date(text: str) -> str | None:
    """An empty label must not take the date of the next."""
    return find_date(_OTHER_DAY.split(text, 1)[0])


def _unlabelled(lines: list[Line], number: int) -> str | None:
    above = lines[number - 1].text if number else ""
    if _OTHER_DAY.fullmatch(above) and not find_date(above):
        return None
    return find_date(_OTHER_DAY.sub(" ", lines[number].text))


def _only_one(label: re.Pattern[str], notes: list[str]) -> str | None:
    """A labelled date anywhere on the page, unless there are several, which then date other pages."""
    text = " ".join(notes)
    dates = {_first_date(text[found.end() : found.end() + 32]) for found in label.finditer(text)} - {None}
    return dates.pop() if len(dates) == 1 else None
