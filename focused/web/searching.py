"""A search of some or all of the console's jobs."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from typing import Any

from focused.errors import InputError
from focused.job.folder import JobFolder
from focused.search import search
from focused.web import fields
from focused.web.fields import Fields, Refused
from focused.web.library import Library

FILTERS = ("site", "type", "after", "before")

_SHOWN = (
    *("url", "title", "snippet", "highlights", "title_highlights", "score"),
    *("relevance", "published", "content_type", "filename"),
)


def find(library: Library, names: Sequence[str], given: Fields, limit: int, offset: int) -> dict[str, Any]:
    jobs = [library.job(name) for name in dict.fromkeys(names)] or list(
        filter(_opens, library.jobs().values())
    )
    query = given.need("q", fields.text)
    filters: dict[str, Any] = {name: given.get(name, fields.text, None) for name in FILTERS}
    try:
        results = search(jobs, query, limit=limit, offset=offset, **filters)
        undated = _undated(jobs, query, filters)
    except InputError as error:
        raise Refused(error.cause) from None
    hits = [
        {"job": library.name_of(JobFolder(hit.job))} | {name: getattr(hit, name) for name in _SHOWN}
        for hit in results.hits
    ]
    return {"total": results.total, "undated": undated, "hits": hits}


def _undated(jobs: Sequence[JobFolder], query: str, filters: dict[str, Any]) -> int:
    """How many matches a filter by date hides because they have no date."""
    if not (filters["after"] or filters["before"]):
        return 0
    every, dated = (
        search(jobs, query, limit=0, site=filters["site"], type=filters["type"], after=after).total
        for after in (None, date.min)
    )
    return max(0, every - dated)


def _opens(folder: JobFolder) -> bool:
    """Whether the job's store opens. One broken job must not fail a search of all jobs."""
    try:
        folder.open_store().close()
    except InputError:
        return False
    return True
