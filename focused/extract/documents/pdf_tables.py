"""Reads a PDF page's ruled tables by their rows and cells."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pypdfium2
from pypdfium2 import PdfMatrix, raw

from focused.extract.documents import ruled
from focused.extract.documents.ruled import NEAR, Rule

MAX_WORK = 3_000_000  # objects, points and letters of one file; that takes some 15 s
_MAX_POINTS = 40_000  # on one page
_MAX_GRIDS = 20
_FORM_DEPTH = 3

Point = tuple[float, float]


class Tables:
    """For one file. Once its work is spent, the remaining pages are read as plain lines."""

    def __init__(self) -> None:
        self._work = 0

    def text(self, page: pypdfium2.PdfPage, letters: pypdfium2.PdfTextPage) -> str | None:
        """The page's text with a line for each row of its tables, or None if it has none."""
        if self._work > MAX_WORK:
            return None
        upright = PdfMatrix().rotate(page.get_rotation()).scale(1, -1)
        grids = list(ruled.grids(*self._rules(page, upright)))[:_MAX_GRIDS]
        while grids:
            stream = self._sort_letters(letters, grids, upright)
            rows = {grid: grid.rows() for grid in grids}
            if all(rows.values()):
                return "".join(
                    each if isinstance(each, str) else "\n".join(["", *(rows[each] or ()), ""])
                    for each in stream
                )
            grids = [grid.emptied() for grid in grids if rows[grid]]
        return None

    def _sort_letters(
        self, letters: pypdfium2.PdfTextPage, grids: list[ruled.Grid], upright: PdfMatrix
    ) -> list[str | ruled.Grid]:
        """Put letters into their cells. Returns the others, with each grid where its first letter was."""
        count, handle, box = letters.count_chars(), letters.raw, raw.FS_RECTF()
        self._work += count
        stream: list[str | ruled.Grid] = []
        target: list[Any] = stream
        placed = set()
        for index in range(count):
            letter = chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF))
            if letter.isspace():  # PDFium makes these up, so they go with the letter before
                target.append(" " if letter == "\t" else letter)
                continue
            raw.FPDFText_GetLooseCharBox(handle, index, box)
            x, y = upright.on_point((box.left + box.right) / 2, (box.top + box.bottom) / 2)
            target = stream
            for grid in grids:
                if (cell := grid.cell_at(x, y)) is not None:
                    target = cell
                    if grid not in placed:
                        placed.add(grid)
                        stream.append(grid)
                    break
            target.append("" if letter == "\x02" else letter)  # a hyphen that ends a line
        return stream

    def _rules(self, page: pypdfium2.PdfPage, upright: PdfMatrix) -> tuple[list[Rule], list[Rule]]:
        """The level lines and the upright ones. A line is stroked, or is a thin filled shape."""
        level, standing, limit = [], [], self._work + _MAX_POINTS
        objects = (raw.FPDFPage_GetObject(page.raw, at) for at in range(raw.FPDFPage_CountObjects(page.raw)))
        for points, is_stroked in self._outlines(objects, upright, _FORM_DEPTH, limit):
            xs, ys = zip(*points, strict=True)
            strokes = pairwise(points) if is_stroked else [((min(xs), min(ys)), (max(xs), max(ys)))]
            for (x1, y1), (x2, y2) in strokes:
                if abs(y1 - y2) <= NEAR < abs(x1 - x2):
                    level.append(Rule((y1 + y2) / 2, min(x1, x2), max(x1, x2)))
                elif abs(x1 - x2) <= NEAR < abs(y1 - y2):
                    standing.append(Rule((x1 + x2) / 2, min(y1, y2), max(y1, y2)))
        return (level, standing) if self._work <= limit else ([], [])

    def _outlines(
        self, objects: Iterator[Any], outer: PdfMatrix, depth: int, limit: int
    ) -> Iterator[tuple[list[Point], bool]]:
        own, fill, stroke = raw.FS_MATRIX(), ctypes.c_int(), ctypes.c_int()
        for each in objects:
            self._work += 1
            kind = raw.FPDFPageObj_GetType(each)
            if kind not in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_FORM):
                continue
            raw.FPDFPageObj_GetMatrix(each, own)
            matrix = PdfMatrix.from_raw(own).multiply(outer)
            if kind == raw.FPDF_PAGEOBJ_PATH:
                self._work += raw.FPDFPath_CountSegments(each)
                if self._work > limit:
                    return
                raw.FPDFPath_GetDrawMode(each, fill, stroke)
                yield from ((points, bool(stroke.value)) for points in _subpaths(each, matrix))
            elif depth:
                count = raw.FPDFFormObj_CountObjects(each)
                inner = (raw.FPDFFormObj_GetObject(form, at) for form in [each] for at in range(count))
                yield from self._outlines(inner, matrix, depth - 1, limit)


def _subpaths(path: Any, matrix: PdfMatrix) -> Iterator[list[Point]]:
    """Those without a curve."""
    points: list[Point] = []
    x, y, is_curved = ctypes.c_float(), ctypes.c_float(), False
    for at in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, at)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_MOVETO:
            if points and not is_curved:
                yield points
            points, is_curved = [], False
        is_curved |= kind == raw.FPDF_SEGMENT_BEZIERTO
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        points.append(matrix.on_point(x.value, y.value))
    if points and not is_curved:
        yield points
