"""Whether a page shows that its scripts hold something back. Every page is asked, so this is kept cheap."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Flag, auto
from functools import lru_cache
from itertools import islice
from operator import attrgetter

from focused import urls
from focused.extract.html.scripts import in_handler
from focused.extract.scripted import labels, sources
from focused.extract.scripted.dates import date_in_code
from focused.records import Link, Page, Region, Via
from focused.text import pager

MOST_BYTES = 2 * 1024**2
FEW_WORDS = 80  # characters
_ARTICLE = 300
FEW_LINKS = 3
_MOST_HANDLERS = 400
_ROWS_TRIED = 30
_LONGEST_LABEL = 12
_ANCHOR = attrgetter("anchor")
_ROW_BYTES = 700
_TURNS_PAGE = re.compile(rf"[12]\Z|{labels.SURE_NEXT.pattern}|{labels.PREVIOUS.pattern}", re.IGNORECASE)


class Need(Flag):
    PAGER = auto()  # a pager without addresses
    ROWS = auto()  # entries without addresses
    CONTENT = auto()  # a list or an article that a script fills in
    MENU = auto()  # a menu in a script file
    RECORDS = auto()  # entries in a script element that holds XML
    DATE = auto()  # an article whose date may stand in a script


RUN = Need.PAGER | Need.ROWS | Need.CONTENT | Need.MENU  # The others need no engine.


@dataclass(frozen=True)
class Signs:
    needs: Need
    code: str = ""  # of its inline scripts
    files: tuple[str, ...] = ()  # the site's own scripts that it loads
    pages: int | None = None  # that its pager states
    has_gap: bool = False  # an empty element that is meant for a list


_NO_SIGNS = Signs(Need(0))
_IsOwn = Callable[[str, str], bool]  # of a script's address and its page's host


# A pattern that is run over a whole page begins with fixed characters, which `re` finds ten times as fast.
# That is why alternatives stand in tuples, and look behind them.
def _any_of(*patterns: str) -> Callable[[str], bool]:
    searches = [re.compile(pattern).search for pattern in patterns]
    return lambda text: any(search(text) for search in searches)


_SCRIPT = re.compile(rb"<(?:script|SCRIPT|Script)([^<>]{0,4000}+)>((?:[^<]++|<(?!/(?i:script)))*+)")
_SOURCE = re.compile(rb"""\bsrc\s*=\s*["']?([^"'\s>]+)""", re.IGNORECASE)
_HANDLERS = (
    re.compile(rb"""lick\s*=\s*("[^"]{4,300}"|'[^']{4,300}')"""),
    re.compile(rb"""cript:(?!void|;)([^"<>]{4,300})"""),
    re.compile(rb"""data-[\w-]{0,12}(?:id|key|code)=["']?([\w-]{1,64})"""),
)
_NO_ENTRY = re.compile(
    rb"(?i)share|sendto|font|zoom|color|favorite|sethome|dynclicks|dingcai|digg|vote|tab\b|toggle"
)
_HREF = re.compile(rb"""href\s*=\s*["']?(?![\s"'#]|javascript)""", re.IGNORECASE)
_VALUES = re.compile(rb"""(?<=.)(?:'[^']*'|"[^"]*")|[\w-]*\d[\w-]*""")
_TITLE = re.compile(rf">[^<>]*?[^\W\d_]{{{labels.SHORTEST_TITLE - 2}}}[^<>]{{2}}")
_ROW_END = re.compile(r"</(?:a|li|tr|button)>", re.IGNORECASE)
_COUNT_IN_CODE = re.compile(
    r"""Page(?:HTML\w{0,9}\(\s*(?:["'][^"']*["']\s*,\s*)?|(?:(?<=countPage)|(?<=totalPage)s?|Count)\s*[=:]\s*)"""
    r"""["']?(\d{1,5})["']?\s*[,;/)}\r\n]"""
)
_CALL = r"""(?![cC]ounter|[vV]iew)\w{0,40}(?<!_fun)(?:\.\w+)?\(\s*(?:[\d{"']|\w+\s*,)"""
_NEXT_WORDS = tuple(map(re.compile, pager.NEXT_IN_MARKUP))
_IN_CONTROL = re.compile(
    r"(?:<(?:a|button|input)\b|lick\s*=|\sid=|\sdata-)[^<>]*(?:>\s*(?:<[^/<>][^<>]*)?>?[^<>]{0,6})?$", re.I
)
_WAITING = r"(?:<\w+[^<>]*>){0,2}[^<>]{0,8}(?:加载|[lL]oading)[^<>]{0,12}(?:</\w+>\s*){0,2}?"
_EMPTY = rf"[^<>]{{0,300}}+>\s*+(?:<!--[^<>]*>\s*)?(?:{_WAITING})?</"

_calls_pager = _any_of(
    rf"ag(?<=[pP]ag)(?<![hH]ome[pP]ag)(?<!reloadPag)(?:e|ing|inat){_CALL}",
    rf"en[yY]e{_CALL}",
    pager.NEXT_IN_CODE,
    r"age(?:(?<=[tT]otal[pP]age)s?|(?<=ountPage)|_?[cC]ount)\s*[=:]",
)
_shows_pager = _any_of(
    r"Page\$(?:\d|Next)",
    r"""data-page\w{0,9}=["']?2""",
    r"lick\s*=[^<>]{4,300}>\s*(?:\[?2\]?|&gt;|›|»|&raquo;|[nN]ext)\s*<",
    r"cript:(?!void|;)[^<>]{4,300}>\s*(?:\[?2\]?|&gt;|›|»|&raquo;|[nN]ext)\s*<",
)
_awaits_pager = _any_of(r"ag(?<=[pP]ag)(?:e|ing|inat)[^<>]{0,80}>\s*(?:<script></script>\s*)*</div>")
_asks = _any_of(
    r"fetch\(",
    r"""\.(?:ajax\(|getJSON\(|getScript\(|(?:get|post|load)\(\s*[a-zA-Z_"'`](?!unction))""",
    r"XMLHttpRequest",
    r"axios",
)
_makes_links = _any_of(r"""<a\s[^<>]{0,200}(?:["']\s*\+|\$\{)""", r"""\(["'](?:(?<=Element\(.)a["']|<a\b)""")
_makes_markup = _any_of(r"\.(?:write(?:ln)?\(|innerHTML|(?:html|append\w*)\([^)]|removeAttr|visibility)")
_holds_data = _any_of(r"""(?i)(?:title|content|text|body)\\?["']?\s*[:=]\s*\\?["'][^"']{6}|\.pdf\b""")
_has_named_gap = _any_of(
    r"""id=["']?(?!wp_)(?i:[\w-]{0,40}?(?:list|news|data|content|article)|(?:app|root)\b)"""
    rf"{_EMPTY}(?:ul|tbody|table|ol|dl|div)>",
    r"v-for=",
    r"ng-repeat=",
)
_has_likely_gap = _any_of(
    rf"""ist(?<=[lL]ist)["']{_EMPTY}(?:ul|tbody|table|ol|dl|div)>""", rf"id={_EMPTY}(?:ul|tbody|table|ol|dl)>"
)
_has_records = _any_of(r"<record[\s>]")


def is_article(page: Page) -> bool:
    return len(page.text) >= (FEW_WORDS if page.published else _ARTICLE) and len(page.listed) < len(page.text)


def may_have_date(page: Page) -> bool:
    return len(page.text) >= FEW_WORDS and len(page.listed) < len(page.text)


def is_empty(page: Page) -> bool:
    return len(page.text) + len(page.listed) < FEW_WORDS


def next_link(page: Page, number: int = 1) -> Link | None:
    """The link to the next page of its list, of which this is page `number` as far as is known."""
    others = [link for link in page.links if len(link.anchor) <= _LONGEST_LABEL and link.url != page.url]
    named = (link for link in others if labels.NEXT.match(link.anchor or link.label))
    counted = (link for link in others if labels.number_of(link.anchor) == number + 1)
    return next(named, None) or next(counted, None)


def has_pager(page: Page) -> bool:
    """Whether plain links lead to other pages of the same list."""
    anchors = set(map(_ANCHOR, page.links))
    turning = {anchor for anchor in filter(_TURNS_PAGE.match, anchors) if len(anchor) <= _LONGEST_LABEL}
    return bool(turning) and any(
        link.anchor in turning and link.via is Via.LINK and link.url != page.url for link in page.links
    )


def signs_of(page: Page, data: bytes, is_seed: bool = False) -> Signs:
    if page._needs_no_scripts and not is_seed:
        return _NO_SIGNS
    return _signs(page, data, is_seed, sources.is_own_script)


def screen(page: Page, data: bytes) -> None:
    """Spare `signs_of` its work on most pages, in the process that reads them.

    That process lacks the list of public suffixes, so it takes every host for the site's own, which can
    only add to a page's needs.
    """
    signs = _signs(page, data, False, lambda url, _: sources.may_be_own_script(url))
    object.__setattr__(page, "_needs_no_scripts", not signs.needs)


def _signs(page: Page, data: bytes, is_seed: bool, is_own: _IsOwn) -> Signs:
    if len(data) > MOST_BYTES or page.nofollow:
        return _NO_SIGNS
    encoding, scripts = page.encoding or "utf-8", _SCRIPT.findall(data)
    if not scripts and not page.listed:
        return _NO_SIGNS
    code = b"\n".join([body for _, body in scripts]).decode(encoding, "replace")
    needs = Need.ROWS if scripts and _has_bare_rows(data, encoding) else Need(0)
    is_list = bool(needs) or not is_article(page)
    if _has_records(code):
        needs |= Need.RECORDS
    if not page.published and may_have_date(page) and date_in_code(code):
        needs |= Need.DATE
    if scripts and _may_load_menu(page, data, is_seed, is_own):
        needs |= Need.MENU
    signs = Signs(needs, code)
    if not is_list:  # A long article has pages too.
        pages = max(map(int, _COUNT_IN_CODE.findall(code)), default=0)
        if pages > 1 and not has_pager(page):
            signs = Signs(needs | Need.PAGER, code, pages=pages)
    elif not (is_paged := has_pager(page)) or len(page.listed) < FEW_WORDS:
        markup = _SCRIPT.sub(b"<script>", data).decode(encoding, "replace")
        signs = replace(signs, files=_files(scripts, page, is_own))
        if scripts and not is_article(page):
            signs = _with_content(page, signs, markup, any(b"src" in each for each, _ in scripts))
        signs = signs if is_paged else _with_pager(page, signs, markup)
    if not signs.needs or any(link.via is Via.REDIRECT for link in page.links):
        return _NO_SIGNS
    return replace(signs, files=_files(scripts, page, is_own))


def _with_pager(page: Page, signs: Signs, markup: str) -> Signs:
    counts = map(int, _COUNT_IN_CODE.findall(signs.code))
    pages = labels.stated_pages(markup) or max(counts, default=0) or None
    if pages is not None:
        is_paged = pages > 1
    elif page.listed or Need.ROWS in signs.needs:
        is_paged = _calls_pager(signs.code) or _shows_pager(markup) or _has_next_control(markup)
        is_paged = is_paged or (_names(signs.files, sources.PAGER_FILE) and _awaits_pager(markup))
    else:
        is_paged = False
    return replace(signs, needs=signs.needs | Need.PAGER if is_paged else signs.needs, pages=pages)


def _has_next_control(markup: str) -> bool:
    """A list of one page often has the words too, but as plain text."""
    places = (found.start() for words in _NEXT_WORDS for found in islice(words.finditer(markup), 4))
    return any(_IN_CONTROL.search(markup[max(0, place - 300) : place]) for place in places)


def _with_content(page: Page, signs: Signs, markup: str, loads_scripts: bool) -> Signs:
    code, is_short = signs.code, len(page.listed) < FEW_WORDS
    asks, makes_links = _asks(code), _makes_links(code)
    if not (asks or makes_links or is_short):
        return signs
    has_gap = _has_named_gap(markup) or (bool(asks or makes_links or signs.files) and _has_likely_gap(markup))
    if makes_links or (asks and has_gap):
        is_filled_in = True
    elif not is_short or any(link.region is Region.CONTENT and _is_file(link) for link in page.links):
        is_filled_in = False  # a whole list, or a notice that is only a picture or an attachment
    elif asks or (has_gap and (loads_scripts or _makes_markup(code) or _holds_data(code))):
        is_filled_in = True
    else:
        has_loader = not page.published and _names(signs.files, sources.LIST_FILE)
        is_filled_in = is_empty(page) and (has_loader or _makes_markup(code) or _holds_data(code))
    return replace(signs, needs=signs.needs | Need.CONTENT, has_gap=has_gap) if is_filled_in else signs


def _names(files: tuple[str, ...], name: re.Pattern[str]) -> bool:
    return any(name.search(sources.file_name(url)) for url in files)


def _files(scripts: list[tuple[bytes, bytes]], page: Page, is_own: _IsOwn) -> tuple[str, ...]:
    hrefs = filter(None, [_source(attributes) for attributes, _ in scripts])
    addresses = (urls.resolve(href, page.url) for href in hrefs)
    return tuple(url for url in addresses if url and is_own(url, urls.host(page.url)))


@lru_cache(512)
def _source(attributes: bytes) -> str | None:
    href = found[1].decode("latin-1") if (found := _SOURCE.search(attributes)) else None
    return href if href and ("//" in href or sources.is_own_path(href)) else None


def has_menu(page: Page) -> bool:
    count, navigation = 0, Region.NAVIGATION
    for link in page.links:
        count += link.region is navigation
        if count >= FEW_LINKS:
            return True
    return False


def _may_load_menu(page: Page, data: bytes, is_seed: bool, is_own: _IsOwn) -> bool:
    """A script that writes a menu stands where the menu belongs, in the body."""
    with_menu = has_menu(page)
    if with_menu and not is_seed:
        return False
    is_bare = len(page.links) < FEW_LINKS
    start = 0 if is_bare else max(data.find(b"<body"), data.find(b"<BODY"), 0)
    files = _files(_SCRIPT.findall(data, start), page, is_own)
    return _names(files, sources.MENU_FILE) if with_menu else bool(files)


def _is_file(link: Link) -> bool:
    return link.via is Via.MEDIA or urls.suffix(link.url) in urls.DOCUMENT_SUFFIXES


def _has_bare_rows(data: bytes, encoding: str) -> bool:
    """Several elements with a title and no address, whose handlers or ids differ only in their values."""
    for pattern in _HANDLERS:
        groups: defaultdict[bytes, list[re.Match[bytes]]] = defaultdict(list)
        for found in islice(pattern.finditer(data), _MOST_HANDLERS):
            groups[_shape(found[1])].append(found)
        for shape, group in groups.items():
            is_varied = b"(this" in shape or len({found[1] for found in group}) > 1
            if len(group) > 1 and is_varied and not _NO_ENTRY.search(shape):
                bare = (found for found in group[:_ROWS_TRIED] if _is_bare_row(found, encoding))
                written = [in_handler(found[1].decode(encoding, "replace")) for found in islice(bare, 2)]
                if len(written) == 2 and written[0] == written[1]:
                    return True
    return False


@lru_cache(512)
def _shape(code: bytes) -> bytes:
    return _VALUES.sub(b"", code)


def _is_bare_row(found: re.Match[bytes], encoding: str) -> bool:
    data, end = found.string, found.end()
    start = data.rfind(b"<", max(0, found.start() - _ROW_BYTES), found.start())
    if start < 0 or data.startswith((b"<section", b"<img"), start):  # Editors mark their layouts with ids.
        return False
    if _HREF.search(data, start, data.find(b">", end, end + _ROW_BYTES)):
        return False
    row = _ROW_END.split(data[end : end + _ROW_BYTES].decode(encoding, "ignore"), 1)[0]
    return bool(_TITLE.search(row)) and not _HREF.search(row.encode())
