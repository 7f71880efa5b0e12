"""Which of a notice's links are its attachments, and what each is called."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import replace

from focused import urls
from focused.extract.clean import squeeze
from focused.extract.filenames import MAX_NAME, filename
from focused.records import ARTICLE, ATTACHMENT, Link, Page, Region, Via

MAX_ATTACHMENTS = 500  # of one notice

_ENDING = rf"\.(?:{'|'.join(sorted(urls.ATTACHMENT_SUFFIXES))})"
_SIZE = r"[(（\[【]\s*(?:(?:文件)?大小[:：]?\s*)?[\d.,]+\s*[KMG]i?B?\s*[)）\]】]"
_COUNTER = r"[(（\[【]?已?下载(?:次数)?[:：]?\s*\d*\s*次?[)）\]】]?"
_AFTER_NAME = re.compile(rf"(?:\s*{_SIZE}|(?<=[a-z\])）】])\s*{_COUNTER}){{1,2}}$", re.IGNORECASE)
_NAMED_FILE = re.compile(rf"(?:{_ENDING})+[\s】》”\"\])）]*$", re.IGNORECASE)
_FILE_IN_QUERY = re.compile(rf"=([^&=]+{_ENDING})(?:&|$)", re.IGNORECASE)
_DOWNLOAD_SCRIPT = re.compile(r"(?:download|downfile|getfile|attach(?:ment)?)(?:file)?(?:\.\w+)?$", re.I)
_NUMBER = r"[\d一二三四五六七八九十]{1,2}(?:[-.]\d{1,2})?(?!\d)"
_LABEL = re.compile(
    rf"(?:附[件表录]?\s*(?:{_NUMBER})?\s*[:：.．、_-]|附[件表录]\s*{_NUMBER}|\d{{1,2}}[.．、](?!\d))\s*"
)
_STOCK_WORDS = re.compile(
    r"[请可]?[点单]击|点此|[这此][里处]|下载|查看|在线|预览|阅读|打开|详[见情]|[全原正]文|相关|附[件表录]|文[件档字]|[链连]接"
    r"|新建|工作[簿表]|副本|扫描件|版本?|格式|[一二三四五六七八九十]"
    r"|(?<![a-z])(?:click|here|download|view|open|link|file|attachment|full|text|version|format|the|this|in|as"
    r"|microsoft|word|excel|pdf|docx?|xlsx?|pptx?|wps|ofd|zip|rar)(?![a-z])",
    re.IGNORECASE,
)
_WORDS = re.compile(r"[^\W\d_]{2,}")


def is_notice(page: Page) -> bool:
    if page.kind is None:  # An earlier release read it.
        return page.content_type == "text/html" and not page.filename and len(page.text) >= len(page.listed)
    return page.kind == ARTICLE


def is_attachment(page: Page) -> bool:
    return page.kind == ATTACHMENT


def listed(page: Page) -> list[tuple[str, str]]:
    """The address and name of each of a notice's attachments."""
    return [line.partition("\t")[::2] for line in page.attachments.split("\n") if line]


def with_file(page: Page, url: str, name: str) -> Page:
    files = listed(page)
    if len(files) >= MAX_ATTACHMENTS or any(urls.key(url) == urls.key(other) for other, _ in files):
        return page
    return replace(page, attachments=f"{page.attachments}\n{url}\t{name}".lstrip("\n"))


def listing(page: Page, files: Collection[int] = ()) -> str:
    """The value of `Page.attachments`. `files` are the keys of addresses that are known to be files."""
    content, media = Region.CONTENT, Via.MEDIA
    found: dict[int, tuple[str, str]] = {}
    for link in page.links if is_notice(page) else ():
        if link.region is not content or link.via is media:
            continue
        if is_file(link.url, link.anchor, link.label) or (files and urls.key(link.url) in files):
            key = urls.key(link.url)
            # An icon or a button often leads to the same file as its name does.
            if key not in found or not title_of(found[key][1]):
                found[key] = link.url, name_of(link)
            if len(found) == MAX_ATTACHMENTS:
                break
    return "\n".join(map("\t".join, found.values()))


def is_file(url: str, anchor: str, label: str) -> bool:
    if _names_file(url):
        return True
    if "." not in anchor and "." not in label:
        return False
    return any(_NAMED_FILE.search(_bare(each)) for each in (anchor, label))


def _names_file(url: str) -> bool:
    place, _, query = url.partition("?")
    ending = urls.suffix(url)
    if ending in urls.ATTACHMENT_SUFFIXES or not query or ending in ("htm", "html"):
        return ending in urls.ATTACHMENT_SUFFIXES
    return bool(_FILE_IN_QUERY.search(query) or (_DOWNLOAD_SCRIPT.search(place) and "page" not in query))


def name_of(link: Link) -> str:
    """What the notice calls the file, or else what its address does."""
    in_query = _FILE_IN_QUERY.search(link.url.partition("?")[2])
    address = (
        in_query[1] if in_query else link.url if urls.suffix(link.url) in urls.ATTACHMENT_SUFFIXES else ""
    )
    names = [_bare(link.anchor), _bare(link.label), squeeze(filename(address) or "")]
    return next(filter(title_of, names), None) or next(filter(None, names), "")


def _bare(name: str) -> str:
    return _AFTER_NAME.sub("", squeeze(name[:MAX_NAME]))


def title_of(name: str, is_filename: bool = False) -> str:
    """A name without its number and ending. Empty if it says nothing, like 附件1, 点击下载 or W0201.pdf."""
    if name.endswith(("...", "…")) or name.startswith(("http:", "https:", "www.")):
        return ""
    if name[:1] + name[-1:] in ("【】", "《》", "[]", "“”") and name.count(name[0]) == 1:
        name = name[1:-1]
    stem = _NAMED_FILE.sub("", name)
    title = stem[label.end() :] if (label := _LABEL.match(stem)) else stem
    words = _WORDS.findall(_STOCK_WORDS.sub(" ", title))
    if title.isascii() and (is_filename or stem != name):
        return title.strip() if len(words) > 1 and " " in title else ""  # else an abbreviation or a hash
    return title.strip() if words else ""
