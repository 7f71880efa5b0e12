"""The index's fields, and the document that a page becomes."""

from __future__ import annotations

import json
from collections.abc import Iterator
from hashlib import blake2b

from tantivy import Document, Filter, Schema, SchemaBuilder, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from focused.search.filters import day_of, sites_of, types_of
from focused.search.tokens import GAP, Phrase, composed, phrase_of, stream, units
from focused.store.links import Entry
from focused.store.pages import Stored

FORMAT = 1  # raise it with any change to the fields or the tokens, and every index is rebuilt

_PIECE = 50_000  # characters

ANALYZER = "spaced"
# ALL has every word, so a match is an intersection in one field. The short fields only add to the score.
ALL, TITLE, ANCHOR, HEADINGS = "all", "title", "anchor", "headings"
KEY, HEADLINE, DAY, RELEVANCE, SHOWN = "key", "headline", "day", "relevance", "shown"
KIND, PAGE, WATERMARK = "kind", "page", "watermark"


def _schema() -> Schema:
    builder = SchemaBuilder()
    for name in (ALL, TITLE, ANCHOR, HEADINGS):
        builder.add_text_field(name, tokenizer_name=ANALYZER)
    for name in (KIND, HEADLINE, "site", "type"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    builder.add_integer_field(KEY, indexed=True, fast=True)
    builder.add_integer_field(DAY, fast=True)
    builder.add_float_field(RELEVANCE, fast=True)
    builder.add_bytes_field(SHOWN, stored=True)
    return builder.build()


SCHEMA = _schema()


def analyzer() -> TextAnalyzer:
    return TextAnalyzerBuilder(Tokenizer.whitespace()).filter(Filter.custom_stopword([GAP])).build()


def headline_token(phrase: Phrase) -> str:
    """Equal for a query and a title that differ only in spacing, punctuation and folding."""
    return blake2b(" ".join(units(phrase)).encode(), digest_size=8).hexdigest()


def document_of(stored: Stored, link: Entry | None) -> Document:
    page, pointers = stored.page, _pointers(stored, link)
    text = _lines(page.text, page.listed)
    title = page.title or page.filename or stored.anchor
    fields = {TITLE: title, ANCHOR: pointers, HEADINGS: _lines(page.headings, page.keywords, page.emphasis)}
    document = Document()
    for name, value in fields.items():
        document.add_text(name, stream(value))
    # Words of the link around an attachment may be all that says what it is.
    context = link.context if link and page.content_type != "text/html" else ""
    beside = _lines(pointers, context, page.keywords, page.alts)
    unseen = [line for line in (*page.headings.split("\n"), *page.emphasis.split("\n")) if line not in text]
    for value in (title, text, beside, _lines(*unseen)):
        for piece in _pieces(value):
            document.add_text(ALL, stream(piece))
    _add_facts(document, stored, title)
    shown = {
        "url": page.url,
        "title": composed(title),
        "text": composed(text),
        "beside": composed(beside),
        "relevance": stored.verdict.relevance,
        "published": page.published,
        "content_type": page.content_type,
        "filename": page.filename,
    }
    document.add_bytes(SHOWN, json.dumps(shown, ensure_ascii=False).encode(errors="replace"))
    return document


def _pieces(text: str) -> Iterator[str]:
    """Cut at the ends of lines, since making tokens takes a hundred bytes for each character."""
    start = 0
    while (end := text.find("\n", start + _PIECE)) > 0:
        yield text[start:end]
        start = end
    yield text[start:]


def _add_facts(document: Document, stored: Stored, title: str) -> None:
    page = stored.page
    document.add_text(KIND, PAGE)
    document.add_text(HEADLINE, headline_token(phrase_of(title)))
    document.add_integer(KEY, stored.key)
    document.add_float(RELEVANCE, stored.verdict.relevance)
    for site in sites_of(page.url):
        document.add_text("site", site)
    for name in types_of(page.content_type):
        document.add_text("type", name)
    if day := day_of(page.published):
        document.add_integer(DAY, day)


def _pointers(stored: Stored, link: Entry | None) -> str:
    return _lines(stored.anchor, link.label if link else "", stored.page.filename or "")


def _lines(*texts: str) -> str:
    return "\n".join(dict.fromkeys(filter(None, texts)))
