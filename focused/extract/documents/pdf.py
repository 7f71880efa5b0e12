"""PDF, by two engines: PDFium is some eighty times faster, and each reads files that the other cannot."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from focused.errors import Unreadable
from focused.extract.documents import pdfium
from focused.extract.documents.base import failures_as_broken
from focused.extract.documents.draft import Draft
from focused.extract.documents.wrapping import write_pages

CONTENT_TYPE = "application/pdf"

_DOUBTFUL = 0.1  # share of odd characters at which the second engine is asked
_HOPELESS = 0.6  # and at which a page is left out
_MAX_SECOND_READS = 100  # pages; at 0.2 s each, a third of the usual time limit
_PATIENCE = 3  # pages in a row that the second engine reads no better
_SAMPLE = 2000
_MAX_STAMP = 30  # characters that a scanner's app prints on each page
# What glyph numbers look like when taken for characters: controls, private use, runs of accented letters.
_ODD = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff\u0180-\u024f\u0700-\u08ff\u3400-\u4dbf]|[\xa1-\xb6\xb8-\xff]{3,}"
)
_WORDS = re.compile(r"[^\W_]")


def read(data: bytes, draft: Draft) -> str:
    try:
        with failures_as_broken():
            sheets = pdfium.read(data, draft)
    except Unreadable as error:
        if error.reason != "broken":
            raise
        sheets = _rescued(data, error)
    else:
        _reread_doubtful(data, sheets)
    _write(sheets, draft)
    return CONTENT_TYPE


def _rescued(data: bytes, failure: Unreadable) -> list[pdfium.Sheet]:
    sheets = [pdfium.Sheet(text) for text in _second_reading(data, None)]
    if not any(sheet.text.strip() for sheet in sheets):
        raise failure
    return sheets


def _reread_doubtful(data: bytes, sheets: list[pdfium.Sheet]) -> None:
    doubtful = [
        number for number, sheet in enumerate(sheets) if sheet.unmapped or _oddness(sheet.text) > _DOUBTFUL
    ]
    numbers, misses = doubtful[:_MAX_SECOND_READS], 0
    for number, text in zip(numbers, _second_reading(data, numbers), strict=False):
        if _merit(text) > _merit(sheets[number].text):
            sheets[number].text, misses = text, 0
        elif (misses := misses + 1) == _PATIENCE:
            break


def _second_reading(data: bytes, numbers: list[int] | None) -> Iterator[str]:
    """The text of those pages, or of all, until pdfminer fails."""
    from focused.extract.documents import pdfminer  # slow to import, and seldom needed

    with suppress(Unreadable), failures_as_broken():
        yield from pdfminer.texts(data, numbers)


def _oddness(text: str) -> float:
    letters = "".join(text[:_SAMPLE].split())
    return 1 - len(_ODD.sub("", letters)) / len(letters) if letters else 0


def _merit(text: str) -> float:
    return len(_WORDS.findall(_ODD.sub("", text))) * (1 - _oddness(text))


def _write(sheets: list[pdfium.Sheet], draft: Draft) -> None:
    legible = [sheet for sheet in sheets if sheet.text.strip() and _oddness(sheet.text) < _HOPELESS]
    if _is_scan(sheets) or (
        not legible and any(sheet.has_drawings and not sheet.text.strip() for sheet in sheets)
    ):
        raise Unreadable("scanned", "pictures, but no text")
    if not legible and any(sheet.unmapped or sheet.text.strip() for sheet in sheets):
        raise Unreadable("broken", "its fonts do not say which characters they draw")
    write_pages((sheet.text.replace("\ufffd", "").splitlines() for sheet in legible), draft)


def _is_scan(sheets: list[pdfium.Sheet]) -> bool:
    """Whether every page is a picture with the same few words stamped on it."""
    stamps = {sheet.text.strip() for sheet in sheets}
    is_stamped = len(sheets) > 1 and len(stamps) == 1 and len(stamps.pop()) <= _MAX_STAMP
    return is_stamped and all(sheet.has_drawings for sheet in sheets)
