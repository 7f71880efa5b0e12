"""A page on its way from the process that has read it."""

from __future__ import annotations

from functools import partial
from typing import Any

from focused.records import Link, Page
from focused.text import duplicates

Packed = tuple[Page, list[tuple[Any, ...]]]

_link = partial(tuple.__new__, Link)


def pack(page: Page) -> Packed:
    """With its prints and keys. Links travel as columns, since pickle is slow over named tuples."""
    duplicates.prints(page)
    columns = list(zip(*page.links, strict=True)) if page.link_keys else []
    object.__setattr__(page, "links", ())  # In place, since a copy would lose the prints and keys.
    return page, columns


def unpack(page: Page, columns: list[tuple[Any, ...]]) -> Page:
    object.__setattr__(page, "links", tuple(map(_link, zip(*columns, strict=True))))
    return page
