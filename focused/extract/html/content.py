"""Finds the stretch of lines that is the page's own content.

Every line gets a score, and the container whose lines sum highest wins. That is done twice: as
if the page were an article, where links count against a container, and as if it were a list,
where long links count for it.
"""

# ruff: noqa: SIM905 (as literals, the lists of names would take a line a word)

from __future__ import annotations

import re
from itertools import accumulate
from typing import NamedTuple

from focused.extract.html.headline import Headline
from focused.extract.html.kinds import Kind
from focused.extract.html.outline import Box, Outline, Role

# Score for each byte of a line, in the order of `Kind`.
#             prose fragment figures entry item byline pager trail footer aside
_AS_ARTICLE = (1.0, 0.6, 0.1, -0.6, -1.0, 0.0, 0.0, -0.3, -2.0, -0.2)
_AS_LIST = (1.0, 0.5, 0.5, 1.0, -0.3, 0.2, 0.5, -0.3, -2.0, -0.1)

_ARTICLE_SHARE = 0.5  # of the list's score, at which a page with no byline is an article
_NAMED_SHARE = 0.75  # of the best score, at which a container that calls itself the article wins
_SLIGHT = 150  # a score below this is too little text to go by
_FLAT_SHARE = 0.25
_BYLINE_REACH = 4
_MENU_ITEMS = 4
_MAX_BYLINES = 5  # a list may give each entry one
_LEAD_LINES = 40
_CLOSING = re.compile("责任编辑|[上下]一篇|相关(?!信息)|推荐|猜你喜欢")

_CONTAINERS = frozenset("body div td table article section main form center header aside footer nav".split())


class Content(NamedTuple):
    start: int
    end: int
    box: Box
    is_list: bool


class _Scores:
    def __init__(self, outline: Outline, kinds: list[Kind], weights: tuple[float, ...]) -> None:
        scores = [line.size * weights[kind] for line, kind in zip(outline.lines, kinds, strict=True)]
        self.running = [0, *accumulate(scores)]

    def of(self, box: Box) -> float:
        return self.running[box.end] - self.running[box.start]

    def best(self, boxes: list[Box]) -> Box:
        return max(boxes, key=self.of)  # the first of equals is the outermost, which keeps its images


def find_content(outline: Outline, kinds: list[Kind], headline: Headline) -> Content:
    body = outline.boxes[0]
    boxes = [box for box in outline.boxes if box.end > box.start and box.tag in _CONTAINERS and not box.aside]
    if not boxes:
        return Content(0, 0, body, False)
    as_article, as_list = _Scores(outline, kinds, _AS_ARTICLE), _Scores(outline, kinds, _AS_LIST)
    signed = headline.start is not None and Kind.BYLINE in kinds[headline.end : headline.end + _BYLINE_REACH]
    signed = signed and kinds.count(Kind.BYLINE) <= _MAX_BYLINES
    article = _article(boxes, as_article, headline, signed)
    listing = as_list.best(boxes)
    is_list = not signed and as_article.of(article) < as_list.of(listing) * _ARTICLE_SHARE
    box, scores = (listing, as_list) if is_list else (article, as_article)
    is_slight = scores.of(box) < _SLIGHT
    if _is_flat(outline, kinds):
        box = body
    elif is_slight:
        box = _round_headline(outline, kinds, headline) or _slight(outline, kinds, box)
    start, end = _start(box, kinds, headline, is_list), _end(box, kinds)
    if signed and is_slight:  # A greeting above the headline would be all that a video's page says.
        start = max(start, headline.start or 0)
    if not is_list:
        start = _with_lead(outline, kinds, headline, start)
        end = _before_recommendations(outline, kinds, start, end)
    return Content(start, max(start, end), box, is_list)


def _with_lead(outline: Outline, kinds: list[Kind], headline: Headline, start: int) -> int:
    """Takes in a summary that stands between the headline and the article's container."""
    if headline.start is None or not 0 < start - headline.end <= _LEAD_LINES:
        return start
    return headline.start if _prose(outline, kinds, headline.end, start) >= _SLIGHT else start


def _before_recommendations(outline: Outline, kinds: list[Kind], start: int, end: int) -> int:
    """Ends the article at its editor's name or the like, if a list of other articles follows."""
    closings = [
        n for n in range(start, end) if kinds[n] is Kind.TRAIL and _CLOSING.search(outline.lines[n].text)
    ]
    if not closings:
        return end
    closing = closings[0]
    if _prose(outline, kinds, start, closing) < _SLIGHT:
        # Only the links to its neighbours end an article that says next to nothing.
        closing = next((n for n in closings if "一篇" in outline.lines[n].text), start)
        if Kind.BYLINE not in kinds[start:closing] or Kind.PROSE in kinds[closing:end]:
            return end
    return closing if kinds[closing:end].count(Kind.ENTRY) >= 2 else end


def _prose(outline: Outline, kinds: list[Kind], start: int, end: int) -> int:
    return sum(outline.lines[number].size for number in range(start, end) if kinds[number] is Kind.PROSE)


def _article(boxes: list[Box], scores: _Scores, headline: Headline, signed: bool) -> Box:
    if signed:  # then the text starts close by, however much a side bar or the comments hold
        reach = headline.end + 3 * _BYLINE_REACH
        boxes = [box for box in boxes if box.end > headline.end and box.start <= reach] or boxes
    best = scores.best(boxes)
    enough = max(_SLIGHT, scores.of(best) * _NAMED_SHARE)
    named = [
        box
        for box in boxes
        if box.role is Role.ARTICLE
        and best.start <= box.start
        and box.end <= best.end
        and scores.of(box) >= enough
    ]
    return scores.best(named) if named else best


def _is_flat(outline: Outline, kinds: list[Kind]) -> bool:
    """Whether the page was written by hand, with its text straight in the body and no template round it."""
    in_body = {outline.boxes[0]}
    for box in outline.boxes:
        if box.parent in in_body and (box.tag not in _CONTAINERS or box.tag == "center"):
            in_body.add(box)
    if len(in_body) == 1 and not any(line.box.parent is None for line in outline.lines):
        return False
    own = [line for line, kind in zip(outline.lines, kinds, strict=True) if kind <= Kind.ENTRY]
    return (
        sum(line.size for line in own if line.box in in_body) > sum(line.size for line in own) * _FLAT_SHARE
    )


def _round_headline(outline: Outline, kinds: list[Kind], headline: Headline) -> Box | None:
    """The smallest container with the headline and something after it, such as a list of names."""
    if headline.start is None or kinds[headline.start] is Kind.ASIDE:
        return None
    after = range(headline.end, len(kinds))
    following = next((number for number in after if kinds[number] not in (Kind.BYLINE, Kind.TRAIL)), None)
    box = outline.lines[headline.start].box
    while box.parent and (box.tag not in _CONTAINERS or (following is not None and box.end <= following)):
        box = box.parent
    return box


def _slight(outline: Outline, kinds: list[Kind], best: Box) -> Box:
    """With little text and no headline, all of the page counts, unless a sentence stands among menus."""
    return best if Kind.ITEM in kinds and Kind.PROSE in kinds[best.start : best.end] else outline.boxes[0]


def _start(box: Box, kinds: list[Kind], headline: Headline, is_list: bool) -> int:
    """Skips the menus that share the container: those above the headline, or above breadcrumbs."""
    start = box.start
    if headline.start is not None and box.start < headline.start < box.end:
        above = kinds[box.start : headline.start]
        if Kind.PROSE not in above and above.count(Kind.ITEM) > max(_MENU_ITEMS, above.count(Kind.ENTRY)):
            return headline.start
    for number in range(box.start, box.end):
        kind = kinds[number]
        if number == headline.start:
            return (
                number
                if kinds[box.start : number].count(Kind.ITEM) >= _MENU_ITEMS or start > box.start
                else start
            )
        if kind is Kind.TRAIL and number + 1 < box.end:
            start = number + 1
        elif kind is Kind.PROSE or (kind is Kind.ENTRY and is_list):
            if start == box.start and kinds[start:number].count(Kind.ITEM) >= max(
                _MENU_ITEMS, 0.8 * (number - start)
            ):
                return max(index for index in range(start, number) if kinds[index] is Kind.ITEM) + 1
            break
    return start


def _end(box: Box, kinds: list[Kind]) -> int:
    """Drops a footer that shares the container, with the addresses and telephone numbers under it."""
    end = box.end
    for number in range(box.end - 1, max(box.start, box.end - 8), -1):
        if kinds[number] is Kind.FOOTER:
            end = number
        elif kinds[number] is Kind.PROSE:
            break
    return end
