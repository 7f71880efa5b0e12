"""Sends a job's kept pages as a file, a piece at a time."""

from __future__ import annotations

import asyncio
import contextlib
import io
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

from aiohttp import web
from scrapy.exporters import JsonLinesItemExporter

from focused.items import PageItem, SpreadsheetExporter, item_of
from focused.job.folder import JobFolder

FORMATS = {"jsonl": "application/jsonl", "csv": "text/csv"}

_PIECE = 256 * 1024
# Excel holds 32,767 UTF-16 units in a cell, and spills the rest into rows of their own.
_CELL_BYTES = 2 * 32_000


async def send(request: web.Request, name: str, folder: JobFolder, kind: str) -> web.StreamResponse:
    response = web.StreamResponse(
        headers={
            "Content-Type": f"{FORMATS[kind]}; charset=utf-8",
            "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}.{kind}",
        }
    )
    pieces, loop = _pieces(folder, kind), asyncio.get_running_loop()
    thread = ThreadPoolExecutor(1)  # The store's connection must stay in one thread from start to end.
    try:
        piece = await loop.run_in_executor(thread, next, pieces, None)  # A failure can still be answered.
        with contextlib.suppress(ConnectionError):
            await response.prepare(request)
            while piece is not None:
                await response.write(piece)
                piece = await loop.run_in_executor(thread, next, pieces, None)
    finally:
        thread.submit(pieces.close)
        thread.shutdown(wait=False)
    return response


def _pieces(folder: JobFolder, kind: str) -> Generator[bytes]:
    buffer = io.BytesIO()
    exporter = (SpreadsheetExporter if kind == "csv" else JsonLinesItemExporter)(buffer, encoding="utf-8")
    with folder.open_store() as store:
        exporter.start_exporting()
        for item in map(item_of, store.pages.ranked()):
            exporter.export_item(_fitted(item) if kind == "csv" else item)
            if buffer.tell() >= _PIECE:
                yield buffer.getvalue()
                buffer.seek(0)
                buffer.truncate()
        exporter.finish_exporting()
    yield buffer.getvalue()


def _fitted(item: PageItem) -> dict[str, object]:
    return {name: _cut(value) if isinstance(value, str) else value for name, value in item.items()}


def _cut(text: str) -> str:
    units = text.encode("utf-16-le", "replace")
    return text if len(units) <= _CELL_BYTES else units[:_CELL_BYTES].decode("utf-16-le", "ignore") + "…"
