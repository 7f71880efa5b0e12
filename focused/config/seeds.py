"""Reads a list of seeds."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from focused import urls
from focused.config import seed_tables
from focused.errors import InputError, Unreadable
from focused.text.decode import read_text_file

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".et")
_COMMENT = re.compile(r"(?:^|\s)[#＃].*")
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
# the scheme and host, where full-width characters are typos
_HEAD = re.compile(r"(?:[^/／]*[/／]{2})?[^/?#]*")
_HOST = re.compile(r"[\w-]+(\.[\w-]+)*\.?|[0-9a-f:.]+")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\x1a"))
_TRIMMED = " \t\u3000\xa0\"'“”‘’<>,，;；、。"
_JOINED = re.compile(r"[\s,，;；、](?=(?:https?|ftp)://)", re.IGNORECASE)
_NO_COLON = re.compile(r"(?:https?|ftp)[;；]?[/／]", re.IGNORECASE)
# A note after the URL. These marks can occur in a path, but rarely after a slash or a file extension.
_NOTE = re.compile(r"[^?#]*(?:/|\.(?:s?html?|aspx?|jsp|php))[,，;；、（【](?![\x00-\x7f]*$)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Seed:
    url: str
    fallback: str | None = None  # the http address of a seed that was given without a scheme

    @property
    def stored(self) -> str:
        """The form stored in an order: without a scheme if the user gave none."""
        return self.url.removeprefix("https:") if self.fallback else self.url

    @classmethod
    def from_stored(cls, stored: str) -> Seed:
        bare = stored.startswith("//")
        fallback = urls.resolve(f"http:{stored}") if bare else None
        return cls(f"https:{stored}", fallback and fallback + urls.route(stored)) if bare else cls(stored)

    def without_route(self) -> Seed:
        """Drops the #route, since without rendering all routes are the same page."""
        return Seed(self.url.partition("#")[0], self.fallback and self.fallback.partition("#")[0])


@dataclass(frozen=True, slots=True)
class Seeds:
    seeds: tuple[Seed, ...]
    problems: tuple[InputError, ...]  # one for each bad line


def parse_seed(written: str) -> Seed:
    if joined := _JOINED.search(written):
        if re.search(r"://|\w\.\w", written[: joined.start()]):
            raise ValueError("write one address a line")
        raise ValueError("begin the line with the address, and write its name after a space and #")
    if re.search(r"\s", written):
        raise ValueError("an address has no spaces; write a note after # and a space in a path as %20")
    if _NOTE.match(written):
        raise ValueError("write a note after a space and #; if this is all one address, percent-encode it")
    if _NO_COLON.match(written):
        raise ValueError("expected :// after the scheme")
    head = _HEAD.match(written)
    assert head
    written = unicodedata.normalize("NFKC", head[0]).replace("。", ".") + written[head.end() :]
    bare = not _SCHEME.match(written)
    url = urls.resolve(f"https://{written.removeprefix('//')}" if bare else written)
    if url is None or not _HOST.fullmatch(host := urls.host(url)):
        raise ValueError("not an http, https or ftp address")
    if bare and host != "localhost" and not re.search("[.:]", unicodedata.normalize("NFKC", head[0])):
        raise ValueError("not an address; begin a heading or a note with #")
    if "@" in url.split("/")[2]:
        raise ValueError("a seed may not hold a name or password")
    route = urls.route(written)
    fallback = urls.resolve(f"http://{written.removeprefix('//')}") if bare else None
    return Seed(url + route, fallback and fallback + route)


def read_seeds(path: Path) -> Seeds:
    if path.suffix.lower() not in _WORKBOOKS:
        return parse_seeds(read_text_file(path), path)
    from focused.extract import read_file  # Most lists need no reader of documents.

    try:
        book = read_file(path)
    except Unreadable as error:
        raise InputError(f"cannot be read: {error}", path) from None
    # The reader leaves out empty rows, so their numbers are not known.
    cells = list(seed_tables.addresses_in([(0, row.split("\t")) for row in book.text.split("\n")]))
    return _seeds_in(cells or [(0, link.url) for link in book.links], path)


def parse_seeds(text: str, source: str | Path) -> Seeds:
    """One address a line, or a table with a column of them."""
    if table := seed_tables.table_in(text.translate(_INVISIBLE)):
        return _seeds_in(seed_tables.addresses_in(table), source)
    lines = enumerate(text.split("\n"), 1)
    return _seeds_in(((number, line) for number, line in lines if not seed_tables.is_heading(line)), source)


def _seeds_in(lines: Iterable[tuple[int, str]], source: str | Path) -> Seeds:
    seeds: dict[int, Seed] = {}
    problems = []
    for number, line in lines:
        written = _COMMENT.sub("", line.translate(_INVISIBLE).lstrip(_TRIMMED)).strip(_TRIMMED)
        try:
            if written:
                seed = parse_seed(written)
                seeds.setdefault(urls.key(seed.url), seed)
        except ValueError as error:
            shown = re.sub(r"[^/\s]*@", "…@", written)[:100]
            problems.append(InputError(f"{shown!r}: {error}", source, number))
    if not seeds:
        first = f" (line {problems[0].line}: {problems[0].cause})" if problems else ""
        raise InputError(f"there are no seeds; write one address a line{first}", source)
    return Seeds(tuple(seeds.values()), tuple(problems))
