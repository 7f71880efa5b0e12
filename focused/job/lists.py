"""What a job notes of each list page that depends on scripts, so as to name those that it did not exhaust."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from enum import StrEnum

from focused import urls
from focused.store import Store

_FOLDER = "lists"


class Trouble(StrEnum):
    PAGER = "pager"  # its pager gave no address
    POST = "post"  # it asks for its entries or its next page by a POST that is no ASP.NET pager's
    ROWS = "rows"  # its entries gave no addresses
    EMPTY = "empty"  # it stayed empty
    NO_DATA = "no-data"  # what came in place of its data looks like an error
    OFF = "off"  # its scripts were not run


@dataclass(frozen=True)
class ListPage:
    url: str
    title: str
    is_promising: bool  # by its title and anchor; what it has led to counts as well
    pages: int | None  # that the list says it has
    number: int | None  # of this page
    next: str | None = None  # the address of the next page
    trouble: str | None = None
    cause: str = ""  # why a script or data that it asked for was not had


def note_list(store: Store, listed: ListPage) -> None:
    name = f"{_FOLDER}/{urls.key(listed.url)}"
    if listed.next or listed.trouble or store.notes.read_bytes(name):
        store.notes.write(name, asdict(listed))


def noted_lists(store: Store) -> list[ListPage]:
    return [ListPage(**noted) for noted in store.notes.under(f"{_FOLDER}/").values()]
