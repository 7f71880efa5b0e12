"""Reads the text in a picture or a scanned PDF. It needs the extra `ocr`, and seconds for each page."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from focused.extract import limits
from focused.extract.base import Extractor
from focused.extract.documents.base import container_of, failures_as_broken
from focused.extract.documents.draft import Draft
from focused.extract.documents.wrapping import write_pages
from focused.records import Body, Page

MAX_SHEETS = 30  # pages of one PDF, or pieces of one long picture; the rest is left unread
MAX_PIXELS = 50_000_000

_SIDE = 1600  # pixels, at which the type of an A4 page is legible
_TALLEST = 1.5  # times its width; a longer picture would be shrunk until it was illegible
_SMALLEST = 24  # pixels a side
_CELL_GAP = 1.0  # of a line's height


class _Piece(NamedTuple):
    left: float
    right: float
    top: float
    bottom: float
    text: str


class OcrExtractor(Extractor):
    heavy = True

    def accepts(self, body: Body) -> bool:
        return True

    def extract(self, body: Body) -> Page:
        draft, is_pdf = Draft(body.url), container_of(body.data) == "pdf"
        draft.has_pictures = True
        with failures_as_broken():
            sheets = _pdf_pages(body.data) if is_pdf else _pieces_of_picture(body.data)
            write_pages((_lines(_recognise(sheet)) for sheet in islice(sheets, MAX_SHEETS)), draft)
            return draft.page("application/pdf" if is_pdf else "image/*")


def _pdf_pages(data: bytes) -> Iterator[Any]:
    import pypdfium2

    with closing(pypdfium2.PdfDocument(data[data.index(b"%PDF-") :])) as document:
        for page in document:
            with closing(page):
                yield page.render(scale=_SIDE / max(page.get_size())).to_pil().convert("RGB")


def _pieces_of_picture(data: bytes) -> Iterator[Any]:
    """A long picture is cut across, where it is blankest."""
    from PIL import Image, ImageOps

    opened = Image.open(io.BytesIO(data), formats=("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF"))
    limits.check(opened.width * opened.height, MAX_PIXELS, "pixels")
    clear = ImageOps.exif_transpose(opened).convert("RGBA")
    clear.thumbnail((_SIDE, clear.height))
    picture = Image.new("RGB", clear.size, "white")
    picture.paste(clear, mask=clear)
    top, most = 0, max(int(picture.width * _TALLEST), _SIDE // 2)
    while min(picture.width, picture.height - top) >= _SMALLEST:
        bottom = min(top + most, picture.height)
        if bottom < picture.height:
            band = np.asarray(picture.crop((0, bottom - most // 4, picture.width, bottom)).convert("L"))
            bottom -= 1 + int(band.std(axis=1)[::-1].argmin())
        yield picture.crop((0, top, picture.width, bottom))
        top = bottom


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    return RapidOCR(params=threads | {"Det.limit_side_len": 256, "Global.log_level": "critical"})


def _recognise(picture: Any) -> list[_Piece]:
    found = _engine()(picture)
    if not getattr(found, "txts", None):
        return []
    return [
        _Piece(box[:, 0].min(), box[:, 0].max(), box[:, 1].min(), box[:, 1].max(), " ".join(text.split()))
        for box, text in zip(found.boxes, found.txts, strict=True)
    ]


def _lines(pieces: list[_Piece]) -> list[str]:
    """Pieces at one height are one line, with a tab at each wide gap."""
    rows: list[list[_Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.top + piece.bottom):
        if rows and (piece.top + piece.bottom) / 2 < rows[-1][0].bottom:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    lines = []
    for first, *others in map(sorted, rows):
        line, right = first.text, first.right
        for piece in others:
            is_cell = piece.left - right > _CELL_GAP * (piece.bottom - piece.top)
            line, right = line + ("\t" if is_cell else " ") + piece.text, piece.right
        lines.append(line)
    return lines
