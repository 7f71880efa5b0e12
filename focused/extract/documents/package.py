"""A ZIP file that unpacks within limits, and the XML in it."""

from __future__ import annotations

import io
import posixpath
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import IO, Any, NamedTuple
from urllib.parse import unquote

from lxml import etree

from focused.errors import Unreadable
from focused.extract import limits
from focused.text.decode import decode

Element = Any  # lxml ships no types

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile unpacks the others without a bound
_NO_ENTITIES = {"resolve_entities": False, "load_dtd": False, "no_network": True}


@dataclass(slots=True)
class Budget:
    """What one attachment has used, with all the archives inside it."""

    unpacked: int = 0
    members: int = 0


class Relation(NamedTuple):
    kind: str  # the last word of its type, such as hyperlink
    target: str  # a part's name, or an address as written


class Package:
    def __init__(self, data: bytes, budget: Budget) -> None:
        self.budget = budget
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        entries = [entry for entry in self._zip.infolist() if not entry.is_dir()]
        budget.members += len(entries)
        limits.check(budget.members, limits.MAX_MEMBERS, "members")
        self.names = _names(entries)
        self._entries = dict(zip(map(str.lower, self.names), entries, strict=True))

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def open(self, name: str) -> IO[bytes]:
        """zipfile never gives more than a member's stated size, so a bomb is refused unopened."""
        entry = self._entry(name)
        limits.check(entry.file_size, limits.MAX_PART_BYTES, "bytes in one member")
        if entry.file_size > limits.SMALL_PART_BYTES:
            limits.check(entry.file_size // (entry.compress_size or 1), limits.MAX_RATIO, "times compressed")
        self.budget.unpacked += entry.file_size
        limits.check(self.budget.unpacked, limits.MAX_UNPACKED_BYTES, "bytes unpacked")
        return self._zip.open(entry)

    def read(self, name: str) -> bytes:
        with self.open(name) as member:
            return member.read(self._entry(name).file_size)

    def head(self, name: str, size: int) -> bytes:
        with self._zip.open(self._entry(name)) as member:
            return member.read(size)

    def tree(self, name: str) -> Element:
        with self.open(name) as member:
            return etree.parse(member, etree.XMLParser(**_NO_ENTITIES)).getroot()

    def events(self, name: str) -> Iterator[tuple[bool, str, Element]]:
        """Whether an element starts or ends, its local name, and itself. Once ended, it is emptied."""
        with self.open(name) as member:
            for event, element in etree.iterparse(member, ("start", "end"), **_NO_ENTITIES):
                yield event == "start", local(element.tag), element
                if event == "end":
                    _forget(element)

    def each(self, name: str, *tags: str) -> Iterator[Element]:
        """The elements with these local names, each whole, without keeping them all in memory."""
        with self.open(name) as member:
            for _, element in etree.iterparse(member, tag=[f"{{*}}{tag}" for tag in tags], **_NO_ENTITIES):
                yield element
                _forget(element)

    def relations(self, part: str) -> dict[str, Relation]:
        """What a part of an Office file refers to, by id. Those of the part "" lead to the main one."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        found = {}
        for element in self.each(listing, "Relationship") if listing in self else ():
            kind, target = element.get("Type", "").rpartition("/")[2], element.get("Target", "")
            if kind != "hyperlink":
                target = (
                    beside(part, target) if beside(part, target) in self else beside(part, unquote(target))
                )
            if kind == "hyperlink" or target in self:
                found[element.get("Id", "")] = Relation(kind, target)
        return found

    def _entry(self, name: str) -> zipfile.ZipInfo:
        entry = self._entries.get(name.lower())
        if entry is None:
            raise Unreadable("broken", f"{name[:100]} is missing")
        if entry.flag_bits & _ENCRYPTED:
            raise Unreadable("encrypted", "the archive needs a password")
        if entry.compress_type not in _METHODS:
            raise Unreadable("unsupported", f"ZIP compression method {entry.compress_type}")
        return entry


def beside(part: str, reference: str) -> str:
    """The name of the member that a part refers to."""
    path = posixpath.join("/", posixpath.dirname(part), reference.strip().replace("\\", "/"))
    return posixpath.normpath(path).lstrip("/")


@lru_cache(1024)
def local(tag: str) -> str:
    """Namespaces are ignored throughout: they differ between editions of each standard."""
    return tag.rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    """The value of an attribute that has a namespace."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")


def _forget(element: Element) -> None:
    element.clear()
    while element.getprevious() is not None and element.getparent() is not None:
        del element.getparent()[0]


def _names(entries: list[zipfile.ZipInfo]) -> list[str]:
    """Windows writes names in its own code page, unlabelled. Together they are enough to tell which."""
    raw = {
        entry: entry.filename.encode("cp437")
        for entry in entries
        if not entry.flag_bits & _UTF8_NAME
        and entry.filename.encode("cp437", "ignore").decode("cp437") == entry.filename
    }
    encoding = decode(b"\n".join(raw.values()), "gbk")[1]
    names = (raw[entry].decode(encoding, "replace") if entry in raw else entry.filename for entry in entries)
    return [name.replace("\\", "/").lstrip("/") for name in names]
