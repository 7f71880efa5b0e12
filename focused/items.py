"""A kept page as an item, and items as a spreadsheet."""

from __future__ import annotations

import codecs
import json
from collections.abc import Mapping
from typing import Any, TypedDict

from scrapy.exporters import CsvItemExporter, XmlItemExporter

from focused.extract import attached
from focused.job.folder import timestamp
from focused.store.pages import Stored

_FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


class PageItem(TypedDict):
    url: str
    title: str
    text: str
    relevance: float
    language: str | None
    published: str | None
    content_type: str
    depth: int
    referrer: str | None
    anchor: str
    fetched_at: str
    filename: str | None
    fields: dict[str, Any]
    kind: str | None
    markdown: str | None
    change: str
    attachments: list[dict[str, str]] | None
    parent: str | None
    scanned: bool | None


def item_of(stored: Stored) -> PageItem:
    page = stored.page
    return PageItem(
        url=page.url,
        title=page.title,
        text=page.whole_text,
        relevance=round(stored.verdict.relevance, 4),
        language=page.language,
        published=page.published,
        content_type=page.content_type,
        depth=stored.depth,
        referrer=stored.referrer,
        anchor=stored.anchor,
        fetched_at=timestamp(stored.fetched),
        filename=page.filename,
        fields=page.fields,
        kind=page.kind,
        markdown=page.markdown or None,
        change=stored.change,
        attachments=[{"url": url, "name": name} for url, name in attached.listed(page)]
        if page.kind
        else None,
        parent=page.parent,
        scanned=page.scanned if page.kind else None,
    )


def with_field_columns(item: Any) -> Any:
    """FEED_EXPORT_FIELDS may give one of a schema's fields a column of its own, as `fields.headline`."""
    if isinstance(item, dict) and isinstance(item.get("fields"), dict):
        return item | {f"fields.{name}": value for name, value in item["fields"].items()}
    return item


class SpreadsheetExporter(CsvItemExporter):
    """CSV that Excel opens as UTF-8, and in which crawled text cannot be taken for a formula."""

    def __init__(self, file: Any, **options: Any) -> None:
        is_utf8 = codecs.lookup(options.get("encoding") or "utf-8").name == "utf-8"
        self._lacks_header = not (file.seekable() and file.tell())
        if is_utf8 and file.seekable() and file.tell() == 0:
            file.write(codecs.BOM_UTF8)
        super().__init__(file, **options)

    def export_item(self, item: Any) -> None:
        self._lacks_header = False
        super().export_item(with_field_columns(item) if self.fields_to_export else item)

    def finish_exporting(self) -> None:
        if self._lacks_header and self.include_headers_line:
            names = self.fields_to_export or list(PageItem.__annotations__)
            self.csv_writer.writerow(names.values() if isinstance(names, Mapping) else names)
        super().finish_exporting()

    def serialize_field(self, field: Any, name: str, value: Any) -> Any:
        if isinstance(value, dict) or (
            isinstance(value, list) and name.startswith(("fields.", "attachments"))
        ):
            value = json.dumps(value, ensure_ascii=False)
        value = super().serialize_field(field, name, value)
        return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_SIGNS) else value


class XmlExporter(XmlItemExporter):
    """XML in which a null is an empty element. Scrapy's exporter writes the word None."""

    def serialize_field(self, field: Any, name: str, value: Any) -> Any:
        return _without_nulls(super().serialize_field(field, name, value))


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_nulls(each) for name, each in value.items()}
    if isinstance(value, list):
        return list(map(_without_nulls, value))
    return "" if value is None else value
