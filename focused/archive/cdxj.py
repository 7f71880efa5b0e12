"""CDXJ, the index that pywb and its relatives read: a sort key, a time, and where the record is."""

from __future__ import annotations

import heapq
import json
import re
import string
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from focused.archive import fields
from focused.archive.warc import Capture
from focused.files import replacing

_SORTED_AT_ONCE = 20_000  # lines, so that sorting takes little memory however large the archive
_NEVER_ESCAPED = string.punctuation.replace("#", "").replace("%", "")
_WWW = re.compile(r"^www\d*\.")
_PLACE = re.compile(rb'"length": "(\d+)", "offset": "(\d+)", "filename": "[^"]*"\}\n')


def sort_key(url: str) -> str:
    """The address in SURT form, such as cn,edu,example)/news?a=1&b=2."""
    authority, _, target = url.lower().partition("://")[2].partition("/")
    path, _, query = map(_least_escaped, target.partition("?"))
    path = "/".join(filter(None, path.split("/")))
    host, colon, port = authority.rpartition(":")
    if not port.isdigit() or not colon:
        host, colon, port = authority, "", ""
    labels = ",".join(reversed(_WWW.sub("", host.strip("[]")).split(".")))
    arguments = sorted(query.split("&"), key=lambda argument: argument.split("=", 1))
    return f"{labels}{colon}{port})/{path}{'?' if query else ''}{'&'.join(arguments)}"


def _least_escaped(text: str) -> str:
    """Replay tools look an address up with every escape undone that can be."""
    if "%" not in text:
        return text
    raw = text.encode()
    while (plainer := unquote_to_bytes(raw)) != raw:
        raw = plainer
    return quote(raw, safe=_NEVER_ESCAPED).lower()


def line(capture: Capture, filename: str, offset: int) -> bytes:
    return (
        f'{sort_key(capture.url)} {fields.digits(capture.date)[:14]} {{"url": {json.dumps(capture.url)}, '
        f'"mime": {json.dumps(capture.mime)}, "status": "{capture.status}", "digest": "{capture.digest}", '
        f'"length": "{len(capture.answer)}", "offset": "{offset}", "filename": "{filename}"}}\n'
    ).encode()


def last_end(index: Path, within: int) -> int:
    """Where the last listed record that lies wholly in an archive's first `within` bytes ends."""
    return max((end for end, _ in _entries(index) if end <= within), default=0)


def write_sorted(source: Path, target: Path, within: int) -> None:
    """Index the records in an archive's first `within` bytes, in the order that look-ups need."""
    lines = (entry for end, entry in _entries(source) if end <= within)
    with ExitStack() as stack:
        runs: list[Iterable[bytes]] = []
        while len(run := sorted(islice(lines, _SORTED_AT_ONCE))) == _SORTED_AT_ONCE:
            spill = stack.enter_context(tempfile.TemporaryFile(dir=target.parent))
            spill.writelines(run)
            spill.seek(0)
            runs.append(spill)
        with replacing(target) as file:
            file.writelines(heapq.merge(*runs, run))


def _entries(index: Path) -> Iterator[tuple[int, bytes]]:
    """Each whole line, after the position at which its record ends."""
    with index.open("rb") as file:
        for entry in file:
            if place := _PLACE.match(entry, max(0, entry.rfind(b'"length"'))):
                yield int(place[1]) + int(place[2]), entry
