"""Items as Markdown files with front matter, in a folder or in a zip file."""

from __future__ import annotations

import json
import re
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from scrapy.exporters import BaseItemExporter

from focused import urls
from focused.files import replacing
from focused.text.markdown import paragraphs

_WRITTEN = ".exported"  # lists the files of the last export, which are the only ones ever removed
_NAME = re.compile(r"\w[\w.-]*/[\w-]*[0-9a-f]{16}\.md")
_NOT_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_TITLE_LENGTH, _HOST_LENGTH = 40, 100


def name_of(item: Mapping[str, Any]) -> str:
    """The same at every export while the title is, and never that of another page."""
    host = re.sub(r"[^\w.-]|^\W", "_", urls.host(item["url"])[:_HOST_LENGTH]) or "_"
    title = "-".join(re.findall(r"\w+", item["title"]))[:_TITLE_LENGTH].rstrip("-")
    return f"{host}/{title}-{urls.key(item['url']) % 2**64:016x}.md".replace("/-", "/")


def document_of(item: Mapping[str, Any], fields: Iterable[str] | None = None) -> bytes:
    names = [name for name in fields or item if name in item and name not in ("text", "markdown")]
    head = "".join(f"{name}: {_yaml(item[name])}\n" for name in names)
    body = item.get("markdown") or paragraphs(item["text"])
    return f"---\n{head}---\n\n{body}\n".encode(errors="replace")


def _yaml(value: Any) -> str:
    """JSON is YAML, but for a few characters that YAML refuses or reads as line breaks."""
    return _NOT_YAML.sub(lambda char: f"\\u{ord(char[0]):04x}", json.dumps(value, ensure_ascii=False))


def write_folder(path: Path, items: Iterable[Mapping[str, Any]], fields: Iterable[str] | None) -> int:
    """Returns how many pages were written. The files of an earlier export that are not among them go."""
    path.mkdir(parents=True, exist_ok=True)
    written = set()
    with (path / _WRITTEN).open("a+", encoding="utf-8", errors="replace", buffering=1) as listing:
        listing.seek(0)
        earlier = set(listing.read().split())
        for item in items:
            written.add(name := name_of(item))
            listing.write(f"{name}\n")  # first, so that an interrupted export leaves no file unlisted
            (path / name).parent.mkdir(exist_ok=True)
            with replacing(path / name) as file:
                file.write(document_of(item, fields))
    # Where names ignore case, a title that changed only in case names the file that was just written.
    current = {name.lower(): name for name in written}
    for name in filter(_NAME.fullmatch, earlier - written):
        with suppress(FileNotFoundError):
            if not (name.lower() in current and (path / name).samefile(path / current[name.lower()])):
                (path / name).unlink()
    with replacing(path / _WRITTEN) as file:
        file.write("".join(f"{name}\n" for name in sorted(written)).encode())
    return len(written)


class ZippedMarkdownExporter(BaseItemExporter):
    def __init__(self, file: IO[bytes], **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self._zip = zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED)

    def export_item(self, item: Any) -> None:
        self._zip.writestr(name_of(item), document_of(item, self.fields_to_export))

    def finish_exporting(self) -> None:
        self._zip.close()
