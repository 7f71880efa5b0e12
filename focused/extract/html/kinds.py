"""Sorts a page's lines into prose, links and furniture."""

from __future__ import annotations

import re
from enum import IntEnum
from functools import cached_property
from itertools import accumulate

from focused.extract.html.outline import Box, Line, Outline, Role
from focused.text import pager

_ENTRY = 30  # bytes; menus use a few words, and the entries of a list a headline
_NOTE = 240  # a longer line is a paragraph, whatever phrase it holds
_SENTENCE = 120  # a line so long is prose even with no punctuation
_ASIDES = (Role.MENU, Role.ADVERT, Role.PAGER, Role.HIDDEN)
_FEW_LINES = 24
_WRAPPER_PROSE = 300
_WRAPPER_SHARE = 0.7
_WRAPPER_ENTRIES = 0.95


class Kind(IntEnum):
    PROSE = 0
    FRAGMENT = 1  # a heading, a label or a table cell
    FIGURES = 2  # a date, a number or an ornament
    ENTRY = 3  # a link with a long anchor
    ITEM = 4  # a link with a short anchor, or a row of them
    BYLINE = 5
    PAGER = 6
    TRAIL = 7  # breadcrumbs, tools, and the previous and next article
    FOOTER = 8
    ASIDE = 9  # inside something that calls itself a menu, a footer or an advert


_FOOTER = re.compile(
    r"版权所有|版權所有|版权声明|©|ICP[备证備]|公网安备|网站标识码|技术支持\s?[:：]|未经.{0,12}(?:授权|许可).{0,12}转载"
    r"|Copyright\b|COPYRIGHT\b|copyright \(c\)|All [Rr]ights? [Rr]eserved|(?:Powered|Produced) [Bb]y"
)
_TRAIL = re.compile(
    r"\W{0,3}(?:(?:[您你]?(?:当前|现在|所在)的?(?:所在)?|[您你]的)位置|當前位置|位置\s?[:：]|You are here"
    r"|Current (?:[Pp]osition|[Ll]ocation)"
    r"|(?:首 ?页|Home) ?-?[>»›/→]|首页 .{2,30}$"
    r"|[上下前后]一[篇条则]|分享到|扫一扫|字[号体]\s?[:：]|(?:打印|关闭|返回|收藏|纠错|分享)(?:本页|此页|窗口|顶部)?(?:\W|$)"
    r"|(?:相关|热门|推荐)(?:阅读|推荐|新闻|文章|信息)\W*$|友情链接|为[你您]推荐|猜你喜欢|(?:责任)?编辑\s?[:：]"
    r"|(?:我要(?:推荐|纠错|评论)|网站纠错|窗体[顶底]端)(?:\W|$))"
)
_TOOL = re.compile("篇|纠错|打印|关闭")
_PAGER = re.compile(rf"{pager.IN_LINE}|每页\s?\d|共\s?\d+\s?[条页]|页码\s?\d|跳转到")
_BYLINE = re.compile(
    r"(?:[发發][布佈表稿]|更新|添加|创建|录入)(?:时间|時間|日期|者|人)\s?[:：]"
    r"|(?:浏览|点击|访问|阅读|人气)(?:次数|量|数|率)?\s?[:：]"
    r"|[来來]源\s?[:：]"
    r"|^(?:时间|日期)\s?[:：]\s?\d{4}-\d\d-\d\d(?: [\d:]+)?(?:$| [作编])|^(?:Posted|Published)(?: on|:)"
    r"|^作者\s?[:：].{0,40}\d{4}-\d\d-\d\d(?: [\d:]+)?$"
    r"|^\d{4}[-/年]\d\d[-/月]\d\d日? \d\d:\d\d(?::\d\d)? [^\W\d]{2,8}$"
)
_PUNCTUATION = re.compile(r"[，。；！？]|[a-z][,.;!?](?: |$)")
_LETTER = re.compile(r"[^\W\d_年月日]")
_DATE = re.compile(r"\d\d[-/.年]\d\d?[-/.月]\d|^\W?\d\d[-/]\d\d\W?$")


def sort_lines(outline: Outline) -> list[Kind]:
    """One kind for each line. Also settles each box's `aside`."""
    kinds = [_kind(line) for line in outline.lines]
    _settle_asides(outline, kinds)
    for number, line in enumerate(outline.lines):
        aside = line.box.aside
        if aside is None:
            continue
        if aside is Role.PAGER:
            kinds[number] = Kind.PAGER
        elif aside is Role.MENU and kinds[number] is Kind.BYLINE:
            continue  # an article's own header
        elif aside is not Role.HIDDEN or not line.is_link:  # a closed tab's list counts
            kinds[number] = Kind.ASIDE
    return kinds


def _kind(line: Line) -> Kind:
    text = line.text
    if line.size > _NOTE:
        return _link_kind(line) if line.is_link else Kind.PROSE
    if line.is_link and line.size < _ENTRY:
        if (line.links > 1 or _TOOL.search(text)) and _TRAIL.match(text):
            return Kind.TRAIL
        return Kind.PAGER if ("页" in text or text.isascii()) and _PAGER.search(text) else Kind.ITEM
    if not _LETTER.search(text):
        return Kind.FIGURES
    if _TRAIL.match(text) and (line.linked or not text.endswith("。")):
        return Kind.TRAIL
    if _FOOTER.search(text):
        return Kind.FOOTER
    if "。" not in text:
        if (":" in text or "：" in text or text[0] == "P") and _BYLINE.search(text):
            return Kind.BYLINE
        if ("页" in text or "条" in text or "Next" in text) and _PAGER.search(text):
            return Kind.PAGER
    if line.is_link:
        return _link_kind(line)
    return Kind.PROSE if line.size >= _SENTENCE or _PUNCTUATION.search(text) else Kind.FRAGMENT


def _link_kind(line: Line) -> Kind:
    if line.links > 2:  # with two, the first is a picture or the entry's section
        return Kind.ITEM if line.linked < _ENTRY * line.links else Kind.ENTRY
    return Kind.ENTRY


def _settle_asides(outline: Outline, kinds: list[Kind]) -> None:
    names = _Names(outline.lines, kinds)
    for box in outline.boxes:
        box.aside = aside = box.parent.aside if box.parent else None
        role = box.role
        if role is None or role not in _ASIDES or aside is role or aside is Role.ADVERT:
            continue
        if (aside is None or role is not Role.HIDDEN) and names.believe(box):
            box.aside = role


class _Names:
    """Checks what an element calls itself against what it holds.

    A "header" holds the whole page when a tag was left open, or when a layout names its wrapper
    after a part.
    """

    def __init__(self, lines: list[Line], kinds: list[Kind]) -> None:
        self.lines, self.kinds = lines, kinds
        self.prose, self.entries = self._running_size(Kind.PROSE), self._running_size(Kind.ENTRY)

    def believe(self, box: Box) -> bool:
        start, end = box.start, box.end
        said, listed = self.prose[end] - self.prose[start], self.entries[end] - self.entries[start]
        few = self.kinds[start:end] if end - start <= _FEW_LINES else []
        if box.role is Role.PAGER:  # text that is split into pages gets such names too
            return (
                not said and not listed and any(line.links for line in self.lines[start : start + len(few)])
            )
        if start > 0 and Kind.FOOTER in few:  # on an empty page, the footer does hold most of the words
            return True
        if box.role is Role.MENU and Kind.BYLINE in few and Kind.ITEM not in few[2:]:  # the article's header
            return end == len(self.kinds)
        return not self._holds_the_page(box, said, listed)

    def _holds_the_page(self, box: Box, said: int, listed: int) -> bool:
        all_said, all_listed = self.prose[-1], self.entries[-1]
        if said + listed < _WRAPPER_PROSE:
            return said > 0 and box.end - box.start == len(self.kinds)
        if said >= max(_WRAPPER_PROSE, all_said * _WRAPPER_SHARE):
            return True
        if said + listed >= (all_said + all_listed) * _WRAPPER_ENTRIES:
            return True
        if all_said - said >= _WRAPPER_PROSE:
            return False
        dated = self._dated[box.end] - self._dated[box.start]  # menus have no dates
        return dated >= max(3, self._dated[-1] * _WRAPPER_SHARE)

    @cached_property
    def _dated(self) -> list[int]:
        return [0, *accumulate(bool(_DATE.search(line.text[:_NOTE])) for line in self.lines)]

    def _running_size(self, wanted: Kind) -> list[int]:
        pairs = zip(self.lines, self.kinds, strict=True)
        return [0, *accumulate([line.size if kind is wanted else 0 for line, kind in pairs])]
