"""Signs of addresses and pages that go on for ever and hold nothing."""

from __future__ import annotations

import re
from collections import Counter

from focused.extract.dates import date_in_address
from focused.records import LIST, Page, Refusal

# A template's links are held once its repeats pass the allowance, until one of its pages leads to
# something new. So an empty calendar is left after two years, and a list of articles never is.
ALLOWANCE = 24
EXACT_REPEAT = 8  # the same words again count for more than the same words with other numbers

_MOST_ADDED = 80  # characters, such as a line that names the chosen filters
_MOST_ADDED_SHARE = 0.2
_CLAUSE_END = re.compile("[\n,.;!?。，；！？]")
_MOST_REPEATS_IN_PATH = 3
_LONGEST_ERROR_PAGE = 160
_NOT_FOUND = re.compile(
    r"(?:页面|网页|文章|文件|内容|信息|资源|栏目|地址|頁面|網頁)[^，。,.]{0,6}(?:不存在|未找到|没有找到|已被?删除|已被?刪除|无法找到)"
    r"|(?:找不到|无法找到|没有找到|未找到)[^，。,.]{0,8}(?:页面|网页|该页|頁面|網頁)"
    r"|404\W{0,3}(?:not found|error|错误)|(?:page|file|document) (?:was |is )?not found"
    r"|page (?:does not|doesn't) exist",
    re.IGNORECASE,
)
_DENIED = re.compile(
    r"(?:无权|没有权限|无权限|不允许|禁止|拒绝)[^，。,.]{0,4}(?:访问|查看|浏览|阅读)|访问(?:被拒绝|受限)|权限不足"
    r"|(?:仅|只)(?:限|允许|供|能|对)[^，。,.]{0,6}(?:校内|校园网|内网)[^，。,.]{0,8}(?:访问|查看|浏览|开放)"
    r"|(?:地址|ip)[^，。,.]{0,3}(?:不在|并非|不是|不属于)[^，。,.]{0,4}(?:校内|校园网|内网|允许)"
    r"|access (?:is )?denied|403\W{0,3}forbidden|(?:not have|no) permission to (?:access|view)",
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


def clauses(page: Page) -> frozenset[str]:
    return frozenset(_CLAUSE_END.split(f"{page.text}\n{page.listed}{page.field_text}"))


def adds_little(page: Page, known: frozenset[str]) -> bool:
    """Whether all but a line of the page is among these clauses, in whatever order."""
    most = min(_MOST_ADDED, _MOST_ADDED_SHARE * (len(page.text) + len(page.listed)))
    return bool(known) and sum(map(len, clauses(page) - known)) <= most


def not_found(page: Page) -> Refusal | None:
    """A short page that says it is missing, though its status says otherwise."""
    if len(page.text) + len(page.listed) > _LONGEST_ERROR_PAGE or page.filename:
        return None
    match = _NOT_FOUND.search(f"{page.title}。{page.text}")
    return Refusal("not-found", f"the page says {match[0]!r}") if match else None


def denied(page: Page) -> Refusal | None:
    """A short page that only turns the visitor away. A notice about access has a byline with a date."""
    if len(page.text) + len(page.listed) > _LONGEST_ERROR_PAGE or page.filename:
        return None
    if page.published and page.published != date_in_address(page.url):
        return None
    match = _DENIED.search(page.text if page.kind == LIST else f"{page.title}。{page.text}")
    return Refusal("denied", f"the page says {match[0]!r}") if match else None
