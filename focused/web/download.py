"""Sends a job's pages as a file, a piece at a time."""

from __future__ import annotations

import asyncio
import contextlib
import io
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple
from urllib.parse import quote

from aiohttp import web
from scrapy.exporters import JsonLinesItemExporter

from focused.export.atom import AtomExporter
from focused.export.markdown import ZippedMarkdownExporter
from focused.export.parquet import ParquetExporter
from focused.export.selection import Selection
from focused.items import SpreadsheetExporter
from focused.job.folder import JobFolder
from focused.store import Store
from focused.store.pages import Stored
from focused.web.orders import marks_given

ATOM = "application/atom+xml"
MARKED = "marked"

_PIECE = 256 * 1024
# Excel holds 32,767 UTF-16 units in a cell, and spills the rest into rows of their own.
_CELL_BYTES = 2 * 32_000


class ConsoleSelection(Selection):
    """A selection that can also be the marked pages."""

    def _ranked(self, store: Store) -> Iterator[Stored]:
        if self.pages != MARKED:
            return super()._ranked(store)
        marked = filter(None, map(store.pages.get, marks_given(store)))
        return iter(sorted(marked, key=lambda stored: -stored.verdict.relevance))


class _FittedSpreadsheetExporter(SpreadsheetExporter):
    def serialize_field(self, field: Any, name: str, value: Any) -> Any:
        cell = super().serialize_field(field, name, value)
        return _cut(cell) if isinstance(cell, str) else cell


class Format(NamedTuple):
    exporter: type
    ending: str
    content_type: str


FORMATS = {
    "jsonl": Format(JsonLinesItemExporter, "jsonl", "application/jsonl; charset=utf-8"),
    "csv": Format(_FittedSpreadsheetExporter, "csv", "text/csv; charset=utf-8"),
    "parquet": Format(ParquetExporter, "parquet", "application/vnd.apache.parquet"),
    "atom": Format(AtomExporter, "atom", f"{ATOM}; charset=utf-8"),
    "markdown": Format(ZippedMarkdownExporter, "zip", "application/zip"),
}


async def send(
    request: web.Request, name: str, folder: JobFolder, kind: Format, selection: Selection
) -> web.StreamResponse:
    response = web.StreamResponse(
        headers={
            "Content-Type": kind.content_type,
            "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}.{kind.ending}",
        }
    )
    pieces, loop = _pieces(folder, kind, selection), asyncio.get_running_loop()
    thread = ThreadPoolExecutor(1)  # The store's connection must stay in one thread from start to end.
    try:
        # Read the first piece before sending headers, so that a failure still gets an error status.
        piece = await loop.run_in_executor(thread, next, pieces, None)
        with contextlib.suppress(ConnectionError):
            await response.prepare(request)
            while piece is not None:
                await response.write(piece)
                piece = await loop.run_in_executor(thread, next, pieces, None)
    finally:
        thread.submit(pieces.close)
        thread.shutdown(wait=False)
    return response


class _Outgoing(io.BytesIO):
    """A buffer of unsent bytes. `tell` includes the sent ones, since Parquet and zip record offsets."""

    sent = 0

    def take(self) -> bytes:
        piece = self.getvalue()
        self.sent += len(piece)
        super().seek(0)
        self.truncate()
        return piece

    def tell(self) -> int:
        return self.sent + super().tell()

    def seek(self, offset: int, whence: int = 0) -> int:
        raise io.UnsupportedOperation("what has been sent cannot be changed")


def _pieces(folder: JobFolder, kind: Format, selection: Selection) -> Generator[bytes]:
    file = _Outgoing()
    with contextlib.closing(selection.export(folder, kind.exporter, file, encoding="utf-8")) as pages:
        for _ in pages:
            if file.tell() - file.sent >= _PIECE:
                yield file.take()
    yield file.take()


def _cut(text: str) -> str:
    units = text.encode("utf-16-le", "replace")
    return text if len(units) <= _CELL_BYTES else units[:_CELL_BYTES].decode("utf-16-le", "ignore") + "…"
