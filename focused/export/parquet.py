"""Items as Parquet, with the same columns and types whatever the pages hold."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from types import NoneType, UnionType
from typing import IO, Any, get_args, get_type_hints

from itemadapter import ItemAdapter
from scrapy.exporters import BaseItemExporter

from focused.errors import InputError
from focused.items import PageItem, with_field_columns

_SCALARS = {str: "string", float: "float64", int: "int64", bool: "bool"}
_GROUP_ROWS, _GROUP_CHARACTERS = 10_000, 8_000_000  # held in memory at once


def require_pyarrow() -> None:
    if not find_spec("pyarrow"):
        raise InputError("Parquet needs pyarrow: pip install pyarrow")


def _column_types(names: Iterable[str]) -> dict[str, Any]:
    """A field without a fixed shape is text. As a struct, an empty `fields` could not be written at all."""
    import pyarrow as pa

    known = {"attachments": pa.list_(pa.struct([("url", pa.string()), ("name", pa.string())]))}
    for name, hint in get_type_hints(PageItem).items():
        plain = next(iter(set(get_args(hint)) - {NoneType})) if isinstance(hint, UnionType) else hint
        known.setdefault(name, pa.type_for_alias(_SCALARS.get(plain, "string")))
    return {name: known.get(name, pa.string()) for name in names}


class ParquetExporter(BaseItemExporter):
    def __init__(self, file: IO[bytes], **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        require_pyarrow()
        import pyarrow as pa
        from pyarrow.parquet import ParquetWriter

        wanted = self.fields_to_export or list(PageItem.__annotations__)
        types = _column_types(wanted)
        headings = wanted.values() if isinstance(wanted, Mapping) else wanted
        self._schema = pa.schema(zip(headings, types.values(), strict=True))
        self._texts = {name for name, each in types.items() if each == pa.string()}
        self._columns: dict[str, list[Any]] = {name: [] for name in types}
        self._rows = self._characters = 0
        self._writer, self._table = ParquetWriter(file, self._schema, compression="zstd"), pa.table

    def export_item(self, item: Any) -> None:
        fields = with_field_columns(dict(ItemAdapter(item)))
        for name, column in self._columns.items():
            value = fields.get(name)
            if name in self._texts and value is not None:
                value = (
                    value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
                )
                self._characters += len(value)
            column.append(value)
        self._rows += 1
        if self._rows >= _GROUP_ROWS or self._characters >= _GROUP_CHARACTERS:
            self._write_group()

    def finish_exporting(self) -> None:
        if self._rows:
            self._write_group()
        self._writer.close()

    def _write_group(self) -> None:
        self._writer.write_table(self._table(list(self._columns.values()), schema=self._schema))
        self._columns = {name: [] for name in self._columns}
        self._rows = self._characters = 0
