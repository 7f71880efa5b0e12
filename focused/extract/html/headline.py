"""The headline: the line that the title element, the markup and the byline agree on."""

from __future__ import annotations

import re
from itertools import islice
from typing import NamedTuple

from focused.extract.html.head import Head
from focused.extract.html.kinds import Kind
from focused.extract.html.outline import Line, Outline, Role

_MAX_LENGTH = 150
_MAX_CANDIDATES = 150  # a headline comes early, and each cell of a table is a candidate
_MAX_PARTS = 3  # a heading may be broken over lines
_BYLINE_REACH = 3

# What each sign is worth. No single one is enough.
_ENOUGH = 3.4
_IN_TITLE = 3.0
_H1 = 2.2
_HEADING = 1.2
_NAMED_TITLE = 1.0
_BEFORE_BYLINE = 2.2
_PER_CHARACTER, _LONG = 0.05, 30
_SITE_NAME = -3.0
_ASIDE = -2.5
_LINK = -2.0

_SEPARATOR = re.compile(
    r"\s*(?:[|｜丨_]+|-{2,}|—{2,}(?=\w{2,12}(?:大学|学院|网)\w{0,4}$)|[»«]|::)\s*|\s+[-–—·>]\s+|"
    r"(?<=[^\x00-\x7f—])\s?[-–—](?![\d—])\s?|-(?=[一-鿿]{3})"
)
_SITE = re.compile(
    r"(?:大学|学院|学校|研究生?[院所]|[医书]院|[协学]会|中心|实验室|[网網]站?|政府|门户|[处局厅部馆系]|办公室|委员会|首页|频道)$"
)
_WHOLE_SITE = re.compile(r"\w{2,18}(?:大学|学院|[网網]站?|政府)")
_PLACEHOLDER = re.compile(r"(?i)无标题(?:页|文档)?|untitled(?: document| page)?|insert title here|\w+\.html?")
_SITE_LENGTH = 20
_DISTINCTIVE = 8  # characters
_SECTION_SIZE = 30  # bytes
_DATE_LINE, _SUBTITLE = 80, 150  # bytes at most
_BARE_DATE = 0.7  # of a byline, since the entries of a list have dates too
_DATED = re.compile(r"(?:19|20)\d\d\s?[-/.年]\s?\d\d?\s?[-/.月]\s?\d")
_SUBHEADING = re.compile(r"^[（(]?[一1][、.．)）]|[:：]$")
_CLOCK = re.compile(r"\d\d:\d\d")
_ENGLISH_SITE = re.compile(r"(?i)\b(?:university|institute|college|school|department|cent(?:er|re))\b")
_NOT_WORDS = re.compile(r"[\W_]+")
_CANDIDATES = (Kind.PROSE, Kind.FRAGMENT)


class Headline(NamedTuple):
    text: str
    start: int | None = None  # its lines, if it is visible
    end: int = 0


def find_headline(head: Head, lines: list[Line], kinds: list[Kind]) -> Headline:
    stated = head.meta.get("articletitle")  # required of Chinese government sites
    titles = _Titles(head, stated)
    best, best_score = Headline(stated or titles.without_site()), _ENOUGH
    candidates = (number for number, line in enumerate(lines) if _could_be_headline(line, kinds, number))
    for number in islice(candidates, _MAX_CANDIDATES):
        line = lines[number]
        end = _end(line, number)
        text = line.text if end == number + 1 else " ".join(part.text for part in lines[number:end])
        score = titles.support(text)
        if score <= 0 and _names_a_section(lines, kinds, number):
            continue
        score += _markup_score(line, kinds[number])
        score += _BEFORE_BYLINE * _has_byline(lines, kinds, end) + _PER_CHARACTER * min(len(text), _LONG)
        if score > best_score and 0 < len(text) <= _MAX_LENGTH:
            best, best_score = Headline(titles.spelling(text), number, end), score
    return best if best.text else _first_heading(lines, kinds)


def opening_headline(
    head: Head, outline: Outline, kinds: list[Kind], start: int, end: int
) -> Headline | None:
    """Where the title element only names the site: the line that stands out at the top of the content."""
    titles = _Titles(head, None)
    if "articletitle" in head.meta or not titles.names_the_site():
        return None
    bold = dict(outline.emphasis)
    found = []
    for number in range(max(0, start - _BYLINE_REACH), min(end, start + _BYLINE_REACH)):
        line = outline.lines[number]
        if kinds[number] is Kind.PROSE and (line.size > _SUBTITLE or line.text.endswith("。")):
            break
        if _SUBHEADING.search(line.text):
            if number >= start:
                break
            continue
        stands_out = _markup_score(line, kinds[number]) > 0 or bold.get(number) == line.text
        if kinds[number] in _CANDIDATES and stands_out and (last := _end(line, number)):
            text = " ".join(" ".join(part.text for part in outline.lines[number:last]).split())
            if len(_bare(text)) > 1 and len(text) <= _MAX_LENGTH and text not in titles.title:
                found.append(Headline(text, number, last))
    # A section's name may stand above the headline, and a subheading under it.
    return next(
        (each for each in found if len(each.text.encode()) > _SECTION_SIZE), found[0] if found else None
    )


def _names_a_section(lines: list[Line], kinds: list[Kind], number: int) -> bool:
    """A few words above a longer line, which is the one that the byline follows."""
    if lines[number].size > _SECTION_SIZE / 2 or kinds[number + 2 : number + 3] != [Kind.BYLINE]:
        return False
    below = lines[number + 1]
    is_apart = below.box is not lines[number].box and not below.text.startswith(("—", "-"))
    return is_apart and kinds[number + 1] in _CANDIDATES and below.size > _SECTION_SIZE


def _could_be_headline(line: Line, kinds: list[Kind], number: int) -> bool:
    if len(line.text) > _MAX_LENGTH:
        return False
    if kinds[number] in _CANDIDATES or line.box.heading:
        return True
    return kinds[number] is not Kind.BYLINE and Kind.BYLINE in kinds[number + 1 : number + 2]


class _Titles:
    def __init__(self, head: Head, stated: str | None) -> None:
        self.title = head.title or head.meta.get("og:title", "")
        self.parts = [part for part in _SEPARATOR.split(self.title) if part]
        self.site = head.meta.get("og:site_name") or head.meta.get("sitename")
        self.whole = [_bare(title) for title in (self.title, stated, head.meta.get("og:title")) if title]
        self.bare_parts = [_bare(part) for part in self.parts]

    def support(self, text: str) -> float:
        bare = _bare(text)
        if len(bare) < 2:
            return _SITE_NAME
        title = next((title for title in self.whole if bare in title), None)
        if title is None:
            return 0
        if self._is_site(text):
            return _IN_TITLE + _SITE_NAME
        if bare in self.bare_parts[1:] and not self._is_site(self.parts[0]):
            return _IN_TITLE / 2  # the section's name
        opens = self.title.startswith(f"{text}-") or (len(bare) > _DISTINCTIVE and title.startswith(bare))
        return _IN_TITLE if opens or 2 * len(bare) >= len(title) or bare in self.bare_parts else 0

    def without_site(self) -> str:
        parts = self.parts
        if len(parts) < 2:
            return self.title
        if parts[0] == self.site or _WHOLE_SITE.fullmatch(parts[0]):
            rest = [part for part in parts[1:] if not self._is_site(part)]
            return max(rest, key=len) if rest else self.title
        # The headline may hold a separator itself, so only short parts come off its end.
        last = max((n for n, part in enumerate(parts[:-1]) if len(part.encode()) > _SECTION_SIZE), default=0)
        position = 0
        for part in parts[: last + 1]:
            position = self.title.index(part, position) + len(part)
        return self.title[:position]

    def spelling(self, text: str) -> str:
        """A line break in a Chinese headline is no space, as the title element shows."""
        words = text.split()
        return tight if (tight := "".join(words)) in self.title else " ".join(words)

    def names_the_site(self) -> bool:
        title = self.without_site()
        if _PLACEHOLDER.fullmatch(title):
            return True
        return self._is_site(title) or (len(self.parts) == 1 and bool(_ENGLISH_SITE.search(title)))

    def _is_site(self, text: str) -> bool:
        return text == self.site or (len(text) <= _SITE_LENGTH and bool(_SITE.search(text)))


def _bare(text: str) -> str:
    return _NOT_WORDS.sub("", text).lower()


def _end(line: Line, number: int) -> int:
    """Where the heading that starts on this line ends, or 0 if the line only continues one."""
    box = line.box.heading
    if box is None or box.end - box.start > _MAX_PARTS:
        return number + 1
    return box.end if box.start == number else 0


def _markup_score(line: Line, kind: Kind) -> float:
    box = line.box
    score = 0.0 if box.heading is None else _H1 if box.heading.tag == "h1" else _HEADING
    if box.role is Role.TITLE or (box.parent and box.parent.role is Role.TITLE):
        score += _NAMED_TITLE
    if line.text.endswith("。"):
        score -= _HEADING
    return score + _ASIDE * (kind >= Kind.BYLINE) + _LINK * line.is_link


def _has_byline(lines: list[Line], kinds: list[Kind], start: int) -> float:
    """1 if a byline comes next, and less if a subtitle comes between."""
    number = byline_after(lines, kinds, start)
    if number is None:
        return 0
    is_plain = kinds[number] is Kind.BYLINE or _CLOCK.search(lines[number].text)
    return (1 if is_plain else _BARE_DATE) - (number - start) / 10


def byline_after(lines: list[Line], kinds: list[Kind], start: int) -> int | None:
    """The byline or bare date under a headline that ends at `start`."""
    for number, kind in enumerate(kinds[start : start + _BYLINE_REACH], start):
        line = lines[number]
        if kind is Kind.BYLINE or (
            kind in (Kind.FRAGMENT, Kind.FIGURES) and line.size < _DATE_LINE and _DATED.match(line.text)
        ):
            return number
        if kind in (Kind.ENTRY, Kind.ITEM) or line.size > _SUBTITLE:
            break
    return None


def _first_heading(lines: list[Line], kinds: list[Kind]) -> Headline:
    for number, line in enumerate(lines):
        if line.box.heading and kinds[number] in _CANDIDATES:
            return Headline(line.text[:_MAX_LENGTH], number, number + 1)
    return Headline("")
