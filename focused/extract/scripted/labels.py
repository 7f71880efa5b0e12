"""Patterns for the labels of a pager's controls. The JavaScript stand-in uses them too."""

from __future__ import annotations

import html
import re

from focused.text import pager

SHORTEST_TITLE = 6  # characters; a shorter label is a menu's or a button's

_ARROWS = r"[\s<>«»‹›←→\[\]【】]*"
_ANY_NEXT = f"{pager.NEXT_CONTROL}|{pager.MAYBE_NEXT_CONTROL}"
_OTHER_WORDS = f"{pager.PREVIOUS_CONTROL}|{pager.END_CONTROL}"

SURE_NEXT = re.compile(rf"^{_ARROWS}(?:{pager.NEXT_CONTROL}){_ARROWS}$", re.IGNORECASE)
NEXT = re.compile(rf"^{_ARROWS}(?:{_ANY_NEXT}){_ARROWS}$|^(?:>|›|»|→)$", re.IGNORECASE)
PREVIOUS = re.compile(rf"^{_ARROWS}(?:{pager.PREVIOUS_CONTROL}){_ARROWS}$", re.IGNORECASE)
NUMBER = re.compile(r"^[\[【第]?\s*([0-9]{1,5})\s*[\]】页頁]?$")
PAGER = re.compile(
    rf"{NEXT.pattern}|{NUMBER.pattern}|^{_ARROWS}(?:{_OTHER_WORDS}|\.\.\.|…|[<>«»‹›]){_ARROWS}$",
    re.IGNORECASE,
)
# Controls with side effects, even by GET. The length limits exclude titles that start with such a word.
UNSAFE = re.compile(
    r"^.{0,3}(?:删除|刪除|退出|注销|登出|投票|点赞|收藏|打印|关闭|提交|订阅|取消|撤[销回]|设为|分享).{0,3}$"
    r"|^(?:delete|remove|log ?out|sign ?out|vote|like|print|close|submit|(?:un)?subscribe|cancel)\b.{0,12}$",
    re.IGNORECASE,
)

_REACH = 1200  # characters of markup on each side of a pager's words
_TAG = re.compile(r"<[^<>]*(?:>|$)|^[^<>]*>")  # also matches a tag cut off at either end
_COUNT = re.compile(r"(?:共|总|總)[计有]?\s*(\d{1,5})\s*[页頁]|总页数\s*[:：]?\s*(\d{1,5})")
_FRACTION = re.compile(r"(?<![\d/.-])(\d{1,5})\s*[页頁]?\s*/\s*(\d{1,5})(?![\d/])")
_PAGER_WORDS = tuple(map(re.compile, pager.ANY_IN_MARKUP))


def number_of(label: str) -> int | None:
    found = NUMBER.match(label)
    return int(found[1]) if found else None


def stated_pages(markup: str) -> int | None:
    """How many pages a pager says that its list has. The markup is without scripts."""
    last = [found.start() for words in _PAGER_WORDS for found in words.finditer(markup)][-1:]
    for place in last:
        words = html.unescape(_TAG.sub(" ", markup[max(0, place - _REACH) : place + _REACH]))
        if count := _COUNT.search(words):
            return int(count[1] or count[2])
        for current, total in reversed(_FRACTION.findall(words)):
            if int(current) <= max(1, int(total)) and not (current.startswith("0") and len(current) > 1):
                return int(total)
    return None
