"""Items, or a job's changes, as an Atom feed (RFC 4287)."""

from __future__ import annotations

import io
import re
import uuid
from typing import IO, Any
from xml.sax.saxutils import escape, quoteattr

from itemadapter import ItemAdapter
from scrapy.exporters import BaseItemExporter

from focused.job.folder import JobFolder, timestamp
from focused.reports.changes import remarks
from focused.store import Store
from focused.store.pages import NEW

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SUMMARY = 400


class AtomExporter(BaseItemExporter):
    """An entry for each item. A page that has changed is a new entry, so that readers show it as unread."""

    def __init__(self, file: IO[bytes], job: JobFolder | None = None, **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self._file = file
        self._title = job.path.resolve().name if job else "focused"
        self._identity = f"{self._title} {job.state().get('created') if job else getattr(file, 'name', '')}"

    def start_exporting(self) -> None:
        self._write(
            '<?xml version="1.0" encoding="utf-8"?>\n<feed xmlns="http://www.w3.org/2005/Atom">'
            f"<title>{escape(self._title)}</title><id>{_urn(self._identity)}</id>"
            f"<updated>{timestamp()}</updated><author><name>focused</name></author>"
        )

    def export_item(self, item: Any) -> None:
        get = ItemAdapter(item).get
        url, time = get("url") or "", get("fetched_at") or timestamp()
        self.add(url, get("title") or url, get("change") or NEW, time, (get("text") or "")[:_SUMMARY])

    def add(self, url: str, title: str, change: str, time: str, summary: str) -> None:
        self._write(
            f'<entry><id>{_urn(f"{url} {change} {time}")}</id><title type="text">{escape(title)}</title>'
            f"<link href={quoteattr(url)}/><updated>{escape(time)}</updated>"
            f'<category term={quoteattr(change)}/><summary type="text">{escape(summary)}</summary></entry>'
        )

    def finish_exporting(self) -> None:
        self._write("</feed>")

    def _write(self, line: str) -> None:
        self._file.write(f"{_NOT_XML.sub('', line)}\n".encode())


def feed_of(folder: JobFolder, store: Store, limit: int) -> bytes:
    """The job's latest changes."""
    feed = AtomExporter(file := io.BytesIO(), folder)
    feed.start_exporting()
    for change in store.changes.latest(0, 0.0, limit):
        title = change.title or change.url
        if change.change == NEW:
            stored = store.pages.get(change.key)
            summary = stored.page.text[:_SUMMARY] if stored and stored.fetched == change.time else ""
        else:  # Few readers show an entry's category.
            title, summary = f"[{change.change}] {title}", "\n".join(remarks(store, change))
        feed.add(change.url, title, change.change, timestamp(change.time), summary)
    feed.finish_exporting()
    return file.getvalue()


def _urn(name: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, _NOT_XML.sub("", name)).urn
