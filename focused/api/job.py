"""A job's results, as Python values."""

from __future__ import annotations

import os
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from focused.errors import InputError
from focused.items import PageItem, item_of
from focused.job.folder import JobFolder
from focused.reports import explain
from focused.reports.changes import changes
from focused.search import Results, search
from focused.store.pages import KEPT


class Job:
    """A view of a job. Each call reads its current state, also while it runs, and leaves nothing open."""

    def __init__(self, folder: JobFolder) -> None:
        self._folder = folder

    @property
    def path(self) -> Path:
        return self._folder.path

    def items(self) -> Iterator[PageItem]:
        """Every kept page, the most relevant first."""
        with self._folder.open_store() as store:
            yield from map(item_of, store.pages.ranked())

    def search(self, query: str, **options: Any) -> Results:
        """Takes `site`, `type`, `after`, `before`, `limit` and `offset`."""
        return search([self._folder], query, **options)

    def changes(self, since: str | date | None = None) -> Iterator[dict[str, Any]]:
        """What is new, changed or gone: in the last run, or since an age, a date or a time."""
        with self._folder.open_store() as store:
            yield from changes(store, since)

    def explain(self, url: str) -> explain.Explanation:
        """Why a URL was kept, dropped or not fetched."""
        with self._folder.open_store() as store:
            if entry := explain.find(store, url):
                return explain.explain(store, entry)
        raise InputError("no page that the job has read links to this address", url)

    def __repr__(self) -> str:
        with self._folder.open_store() as store:
            return f"<Job {self.path}: {store.tallies().get(KEPT, 0):,} pages kept>"


def open_job(path: str | os.PathLike[str]) -> Job:
    # The path is made absolute, since a notebook may change its working directory.
    return Job(JobFolder(JobFolder.existing(Path(path)).path.absolute()))
