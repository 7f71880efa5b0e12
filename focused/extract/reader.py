"""Chooses the extractor for a body, and finishes what it reads."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import takewhile
from pathlib import Path

from focused import urls
from focused.errors import Unreadable
from focused.extract import attached, limits, sniff
from focused.extract.base import Extractor
from focused.extract.clean import clean, is_clean, squeeze
from focused.extract.css import CssExtractor
from focused.extract.documents import DocumentExtractor
from focused.extract.feeds import FeedExtractor
from focused.extract.filenames import filename
from focused.extract.html import HtmlExtractor
from focused.extract.pictures import is_only_pictures
from focused.extract.plain import PlainExtractor, written_links
from focused.records import ARTICLE, ATTACHMENT, LIST, Body, Link, Page
from focused.text import markdown
from focused.text.decode import read_bytes
from focused.text.language import detect

_MAX_TITLE = 100
_MIN_TITLE = 4  # a shorter first line is a page number or a label, such as 附件1
_WORDY_FIELDS = ("title", "text", "full_title", "keywords", "headings", "emphasis", "alts", "listed")
_SHOWN_IN_BROWSER = frozenset(
    {"text/html", "text/plain", "text/css", "application/json"}
    | {"application/xml", "application/rss+xml", "application/atom+xml"}
)
_OFFICE_TYPES = ("application/vnd.ms-", "application/msword", "application/vnd.openxmlformats")


class Reader:
    """Reads bodies of every known format. Those in `extra` are asked first."""

    def __init__(self, extra: Sequence[Extractor] = ()) -> None:
        self.extra = tuple(extra)

    def choose(self, body: Body) -> Extractor:
        for extractor in (*self.extra, *_built_in()):
            if extractor.accepts(body):
                return extractor
        raise Unreadable("unsupported", sniff.binary_kind(body.data) or "unknown format")

    def read(self, body: Body) -> Page:
        return finish(self.choose(body).extract(body), body)


def read_file(path: str | Path, extra: Sequence[Extractor] = ()) -> Page:
    """Read a saved page or document. Raises `InputError` for a bad path, `Unreadable` for bad content."""
    data = read_bytes(path)
    return Reader(extra).read(Body(Path(path).resolve().as_uri(), data))


@cache
def _built_in() -> tuple[Extractor, ...]:
    documents = DocumentExtractor(read_member=Reader().read)
    return (documents, FeedExtractor(), CssExtractor(), HtmlExtractor(), PlainExtractor())


def finish(page: Page, body: Body) -> Page:
    """Clean what an extractor has read, and add its language and file name."""
    words = {field: clean(getattr(page, field)).strip("\n") for field in _WORDY_FIELDS}
    is_file = bool(page.filename) or _is_attachment(page, body)
    name = page.filename or (filename(body.url, body.disposition) if is_file else None)
    links = _clean_links(page.links)
    if page.content_type != "text/html":
        words["title"] = words["title"] or _title(words["text"], name or "")
        known = {link.url for link in links}
        links += tuple(link for link in written_links(words["text"]) if link.url not in known)
    limits.check(len(links), limits.MAX_LINKS, "links")
    language = page.language or detect(f"{words['text']}\n{words['listed']}")
    page = replace(page, **words, language=language, filename=name and clean(name), links=links)  # type: ignore[arg-type]
    if is_file or page.kind is None:
        kind = ATTACHMENT if is_file else ARTICLE if page.text else LIST
        return replace(page, kind=kind, markdown=page.markdown or markdown.paragraphs(page.whole_text))
    files, scanned = attached.listing(page), is_only_pictures(page)
    return replace(page, attachments=files, scanned=scanned) if files or scanned else page


def _is_attachment(page: Page, body: Body) -> bool:
    if page.content_type not in _SHOWN_IN_BROWSER or body.disposition.lower().startswith(b"attachment"):
        return True
    if page.content_type == "text/plain" and urls.suffix(body.url) in urls.ATTACHMENT_SUFFIXES:
        return True
    # Many systems export a "spreadsheet" that is an HTML table.
    return sniff.claimed_type(body.content_type).startswith(_OFFICE_TYPES)


def _clean_links(links: tuple[Link, ...]) -> tuple[Link, ...]:
    if is_clean("".join([link.anchor + link.label + link.context for link in links])):
        return tuple(links)
    return tuple(
        link._replace(anchor=clean(link.anchor), label=clean(link.label), context=clean(link.context))
        for link in links
    )


def _title(text: str, name: str) -> str:
    """The file's name if that says something, else its first line, but never a row of a table."""
    lines = takewhile(lambda line: not name or "\t" not in line.strip(), text[: 20 * _MAX_TITLE].splitlines())
    first = (line[:_MAX_TITLE] for line in map(squeeze, lines) if len(line) >= _MIN_TITLE)
    stem = clean(name).rsplit(".", 1)[0]
    return attached.title_of(stem, is_filename=True) or next(first, stem)
