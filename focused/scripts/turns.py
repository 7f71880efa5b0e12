"""Stores each `Turn` in the job, so that a list's later pages can be fetched after a restart."""

from __future__ import annotations

import json
import zlib
from dataclasses import asdict

from focused import urls
from focused.records import Page
from focused.scripts.tools import Turn
from focused.store import Store


def turn_for(store: Store, url: str) -> Turn | None:
    """The turn stored for a URL. No other URL is posted to, whatever a page links to."""
    noted = _read(store, "turn", url)
    return Turn(**json.loads(noted)) if noted else None


def note_turn(store: Store, url: str, turn: Turn) -> None:
    _write(store, "turn", url, json.dumps(asdict(turn)))


def markup_of(store: Store, url: str) -> str:
    """The stored markup of the page that renders a list's data. Its first line is the encoding."""
    return _read(store, "markup", url)


def note_markup(store: Store, page: Page, markup: str) -> None:
    _write(store, "markup", page.url, f"{page.encoding or 'utf-8'}\n{markup}")


def _read(store: Store, kind: str, url: str) -> str:
    packed = store.notes.read_bytes(f"scripts/{kind}/{urls.key(url)}")
    return zlib.decompress(packed).decode() if packed else ""


def _write(store: Store, kind: str, url: str, text: str) -> None:
    store.notes.write_bytes(f"scripts/{kind}/{urls.key(url)}", zlib.compress(text.encode(errors="replace")))
