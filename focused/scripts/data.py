"""Finds the entries of a list, or an article, in JSON and XML, and writes them as markup to be read."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html import escape
from typing import Any

from lxml import etree

from focused import urls
from focused.extract import sniff
from focused.extract.dates import find_date
from focused.extract.html.scripts import looks_like_address
from focused.extract.scripted.dates import day_of
from focused.extract.scripted.labels import SHORTEST_TITLE

MOST_ROWS = 20_000
_DEEPEST = 24
_SHORTEST_ARTICLE = 100  # characters

_LEADING = "\ufeff \t\r\n"
_HTML = ("html", "body", "div", "ul", "li", "table", "tbody", "tr", "dl", "dd", "a", "p", "span", "script")
_WRAPPED = re.compile(r"\s*(?:/\*\*/\s*)?(?:[\w$.]+\s*\(|(?:var\s+)?[\w$.]+\s*=)\s*(?=[\[{])")
_WHOLE_PAGE = re.compile(r"<(?:html|body)\b", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")
_ANCHOR = re.compile(r"<a\s[^<>]*href", re.IGNORECASE)
_ADDRESS_KEY = re.compile(r"url|link|href|path$|^uri$|^lj$", re.IGNORECASE)
_RELATIVE = re.compile(r"[\w.-]*[/?][^\s<>]+", re.ASCII)
_OTHER_ADDRESS_KEY = re.compile(
    r"im(?:g|age)|pic|thumb|icon|logo|cover|source|channel|chnl|column|site", re.I
)
_TITLE_KEY = re.compile(r"title|^(?:name|subject|headline|topic|bt|mc)$|标题", re.IGNORECASE)
_DATE_KEY = re.compile(r"date|time|day|^(?:fbsj|fbrq|rq|sj)$|_at$|日期|时间", re.IGNORECASE)
_PUBLISHED_KEY = re.compile(r"pub|release|rel|issue|post|fb", re.IGNORECASE)
_BODY_KEY = re.compile(r"content|body|text|html|detail|^(?:nr|zw)$|正文", re.IGNORECASE)
_NEXT_KEY = re.compile(r"next_?(?:page|group)?_?(?:url|link|href)?", re.IGNORECASE)
_PAGES_KEY = re.compile(
    r"(?:total|all|max|last)_?pages?(?:num|count)?|page_?(?:count|total)|pages|countpage", re.I
)
_RECORDS_KEY = re.compile(r"total(?:_?(?:count|num|size|rows|elements|records?))?|(?:records?_?)?count", re.I)
_MORE_KEY = re.compile(r"has_?(?:next|more)(?:_?page)?", re.IGNORECASE)
_HREF = re.compile(r"""href\s*=\s*["']?([^"'\s>]+)""", re.IGNORECASE)
_COUNT_IN_MARKUP = re.compile(r"""\bcount=["']?(\d{1,8})""")


@dataclass
class Listed:
    """The rows and paging details of a list, from a response or a page's variables."""

    rows: list[str] = field(default_factory=list)  # as markup
    unaddressed: int = 0  # entries that have a title but no address
    next: str = ""
    pages: int | None = None
    records: int | None = None
    has_more: bool | None = None

    @property
    def markup(self) -> str:
        tag = "table" if self.rows and self.rows[0].lstrip().lower().startswith("<tr") else "ul"
        return f"<{tag}>{''.join(self.rows)}</{tag}>"

    @property
    def size(self) -> int:
        return max(self.unaddressed, sum(len(_ANCHOR.findall(row)) for row in self.rows))


def parse(text: str) -> Any:
    """Parses JSON, JSONP, an assignment of JSON, or XML into lists and dicts. None for anything else."""
    text = text.lstrip(_LEADING)
    try:
        if text.startswith("<"):
            if sniff.root_element(text[:2000]) in _HTML:
                return None
            parser = etree.XMLParser(recover=True, resolve_entities=False, encoding="utf-8")
            root = etree.fromstring(text.encode(errors="replace"), parser)
            return None if root is None else _from_xml(root)
        start = found.end() if (found := _WRAPPED.match(text)) else 0
        return json.JSONDecoder(strict=False).raw_decode(text, start)[0]
    except (ValueError, RecursionError, etree.XMLSyntaxError):
        return None


def may_be_an_error(text: str) -> bool:
    """For data without entries: whether it is a whole web page, or JSON with neither a list nor a count."""
    if text.lstrip(_LEADING).startswith("<") or not isinstance(value := parse(text), dict):
        return bool(_WHOLE_PAGE.search(text[:2000]))
    listed = find_list(value)
    return "[" not in text and listed.pages is None and listed.records is None and listed.has_more is None


def _from_xml(element: Any) -> Any:
    children = [child for child in element if isinstance(child.tag, str)]
    if not children and not element.attrib:
        return element.text or ""
    found: dict[str, Any] = {"text": element.text or "", **element.attrib}
    for child in children:
        name, value = child.tag.rpartition("}")[2], _from_xml(child)
        if isinstance(found.get(name), list):
            found[name].append(value)
        else:
            found[name] = [found[name], value] if name in found and name != "text" else value
    return found


def find_list(value: Any) -> Listed:
    listed = Listed()
    _gather(value, "", listed, 0)
    return listed


def _gather(value: Any, key: str, listed: Listed, depth: int) -> None:
    if depth > _DEEPEST or len(listed.rows) >= MOST_ROWS:
        return
    if isinstance(value, dict | list):
        fields = list(value.items()) if isinstance(value, dict) else [("", each) for each in value]
        title, href = _title(fields), _address(fields)
        if title and href and depth:
            listed.rows.append(row(href, title, _date(fields) or ""))
            fields = [(name, each) for name, each in fields if isinstance(each, list)]  # a menu's children
        elif title and isinstance(value, dict) and not key:
            listed.unaddressed += 1
            return
        for name, each in fields:
            _gather(each, name, listed, depth + 1)
    elif _NEXT_KEY.fullmatch(key) and isinstance(value, str) and not value.isdigit():
        href = found[1].replace("&amp;", "&") if (found := _HREF.search(value)) else value.strip()
        listed.next = href if _is_address(href) or href.startswith("?") else listed.next
    elif isinstance(value, str) and _ANCHOR.search(value):
        listed.rows.append(value)
        if count := _COUNT_IN_MARKUP.search(value):
            listed.records = int(count[1])
    elif _MORE_KEY.fullmatch(key):
        listed.has_more = value in (True, "true", "1")
    elif re.fullmatch("[0-9]{1,9}", str(value)):
        if _PAGES_KEY.fullmatch(key):
            listed.pages = int(value)
        elif _RECORDS_KEY.fullmatch(key):
            listed.records = max(int(value), listed.records or 0)


def row(href: str, title: str, context: str) -> str:
    return f'<li><a href="{escape(href)}">{escape(title)}</a> <span>{escape(context)}</span></li>'


def _texts(fields: Iterable[tuple[str, Any]]) -> list[tuple[str, str]]:
    return [(name, each.strip()) for name, each in fields if isinstance(each, str) and each.strip()]


def _is_address(value: str) -> bool:
    return not re.search(r"[\s<]", value) and bool(
        looks_like_address(value)
        or value.startswith("//")
        or re.match(r"[\w./-]+\.(?:json|xml|ashx)\b", value)
    )


def _address(fields: list[tuple[str, Any]]) -> str | None:
    found = [
        (not _ADDRESS_KEY.search(name), value)
        for name, value in _texts(fields)
        if (_is_address(value) or (_ADDRESS_KEY.search(name) and _RELATIVE.fullmatch(value)))
        and not _OTHER_ADDRESS_KEY.search(name)
        and not _NEXT_KEY.fullmatch(name)
        and not urls.is_media(f"http://host/{value}")
    ]
    return min(found, key=lambda each: each[0])[1] if found else None


def _title(fields: list[tuple[str, Any]]) -> str | None:
    """A row's title: by its key, or else the first Chinese text in a row that has a URL."""
    texts = [(name, _TAG.sub("", value)) for name, value in _texts(fields) if not _ANCHOR.search(value)]
    texts = [(name, value) for name, value in texts if 0 < len(value) <= 200 and not _is_address(value)]
    if named := [(len(name), value) for name, value in texts if _TITLE_KEY.search(name)]:
        return max(named, key=lambda each: (len(each[1]) >= SHORTEST_TITLE, -each[0]))[1]
    worded = (value for _, value in texts if len(value) >= SHORTEST_TITLE and not value.isascii())
    return (
        next((value for value in worded if not find_date(value, whole=True)), None)
        if _address(fields)
        else None
    )


def _date(fields: Iterable[tuple[str, Any]]) -> str | None:
    dated = [(name, value) for name, value in fields if not name or _DATE_KEY.search(name)]
    dated.sort(key=lambda each: not _PUBLISHED_KEY.search(each[0]))
    return next(filter(None, (day_of(value) for _, value in dated if isinstance(value, str | int))), None)


def find_article(values: Iterable[Any], title: str = "") -> str | None:
    """HTML for the longest text that is not a list entry, with the nearest title and date."""
    texts = (each for value in values for each in _articles(value, "", title, None, 0))
    found = max(texts, key=lambda each: each[0], default=None)
    if found is None:
        return None
    _, body, title, day = found
    if not re.search(r"<(?:p|div|br|section|table)\b", body, re.IGNORECASE):
        body = "".join(f"<p>{escape(line)}</p>" for line in body.splitlines())
    dated = f'<meta name="pubdate" content="{day}">' if day else ""
    return f"<html><title>{escape(title)}</title>{dated}<article><h1>{escape(title)}</h1>{body}</article>"


def _articles(
    value: Any, key: str, title: str, day: str | None, depth: int
) -> Iterator[tuple[int, str, str, str | None]]:
    if isinstance(value, str) and value.startswith(('{"', '[{"')):
        yield from _articles(parse(value), key, title, day, depth + 1)
    elif isinstance(value, str):
        words = re.sub(r"<[aA]\s[^<>]*>[^<]*|<[^<>]*>|[\s\d-]+", "", value)
        if (
            len(words) >= _SHORTEST_ARTICLE
            and (_BODY_KEY.search(key) or "</p>" in value)
            and "{{" not in words
        ):
            yield len(words), value, title, day
    elif isinstance(value, dict) and depth < _DEEPEST:
        fields = list(value.items())
        own = _title([(name, each) for name, each in fields if _TITLE_KEY.search(name)])
        for name, each in fields:
            yield from _articles(each, name, own or title, _date(fields) or day, depth + 1)
    elif isinstance(value, list) and depth < _DEEPEST:
        if len(value) == 1:
            yield from _articles(value[0], key, title, day, depth + 1)
        elif _BODY_KEY.search(key) or "paragraph" in key.lower():
            yield from _articles("\n".join(map(_paragraph, value)), "text", title, day, depth + 1)


def _paragraph(value: Any) -> str:
    if isinstance(value, dict) and not any(map(_TITLE_KEY.search, value)):
        return next(
            (text for name, text in _texts(value.items()) if _BODY_KEY.search(name) or name == "value"), ""
        )
    return value if isinstance(value, str) else ""
