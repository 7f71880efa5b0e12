"""A PDF as pdfminer.six reads it."""

from __future__ import annotations

import io
import logging
from collections.abc import Iterator

from pdfminer.converter import TextConverter
from pdfminer.layout import LAParams
from pdfminer.pdffont import PDFFont
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from focused.extract import limits

logging.getLogger("pdfminer").setLevel(logging.CRITICAL)  # it logs every token, and every flaw


class _Converter(TextConverter):
    def handle_undefined_char(self, font: PDFFont, cid: int) -> str:
        return "\ufffd"


def texts(data: bytes, numbers: list[int] | None) -> Iterator[str]:
    """The text of the pages with these numbers, or of all."""
    resources = PDFResourceManager()
    for page in PDFPage.get_pages(io.BytesIO(data), numbers, limits.MAX_PAGES):
        text = io.StringIO()
        # Without a flow, boxes are read top down, and the quadratic step of grouping them is left out.
        converter = _Converter(resources, text, laparams=LAParams(boxes_flow=None, all_texts=True))
        PDFPageInterpreter(resources, converter).process_page(page)
        yield text.getvalue().replace("\t", " ")
