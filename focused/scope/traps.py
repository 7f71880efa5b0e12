"""Signs of addresses and pages that go on for ever and hold nothing."""

from __future__ import annotations

import re
from collections import Counter

from focused.records import Page, Refusal

# A template's links are held once its repeats pass the allowance, until one of its pages leads to
# something new. So an empty calendar is left after two years, and a list of articles never is.
ALLOWANCE = 24
EXACT_REPEAT = 8  # the same words again count for more than the same words with other numbers

_MOST_REPEATS_IN_PATH = 3
_LONGEST_ERROR_PAGE = 160
_NOT_FOUND = re.compile(
    r"(?:页面|网页|文章|文件|内容|信息|资源|栏目|地址|頁面|網頁)[^，。,.]{0,6}(?:不存在|未找到|没有找到|已被?删除|已被?刪除|无法找到)"
    r"|(?:找不到|无法找到|没有找到|未找到)[^，。,.]{0,8}(?:页面|网页|该页|頁面|網頁)"
    r"|404\W{0,3}(?:not found|error|错误)|(?:page|file|document) (?:was |is )?not found"
    r"|page (?:does not|doesn't) exist",
    re.IGNORECASE,
)


def repeating_path(url: str) -> Refusal | None:
    """Relative links on a page that answers for every path make /a/b/a/b/a/b and so on."""
    if url.count("/") <= _MOST_REPEATS_IN_PATH + 3:
        return None
    folders = Counter(name for name in url.partition("?")[0].split("/")[3:] if name and not name.isdigit())
    for name, count in folders.most_common(1):
        if count > _MOST_REPEATS_IN_PATH:
            return Refusal("trap", f"the path repeats /{name[:40]} {count} times")
    return None


def not_found(page: Page) -> Refusal | None:
    """A short page that says it is missing, though its status says otherwise."""
    if len(page.text) + len(page.listed) > _LONGEST_ERROR_PAGE or page.filename:
        return None
    match = _NOT_FOUND.search(f"{page.title}。{page.text}")
    return Refusal("not-found", f"the page says {match[0]!r}") if match else None
