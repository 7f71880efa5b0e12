"""Which of a job's pages an export holds."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import IO, Any

from focused.export.atom import AtomExporter
from focused.items import PageItem, item_of
from focused.job.folder import JobFolder
from focused.store import Store
from focused.store.pages import KEPT, Stored

DROPPED, ALL = "dropped", "all"
PAGES = (KEPT, DROPPED, ALL)


@dataclass(frozen=True)
class Selection:
    pages: str = KEPT
    since: str = ""  # an ISO date of publication; an undated page passes
    min_relevance: float = 0.0

    def export(self, folder: JobFolder, cls: type, file: IO[bytes], **options: Any) -> Generator[None]:
        """Write the pages through one of Scrapy's exporters, with a pause after each."""
        if self.pages != KEPT and not options.get("fields_to_export"):
            options["fields_to_export"] = [*PageItem.__annotations__, "outcome"]
        if issubclass(cls, AtomExporter):
            options["job"] = folder
        with folder.open_store() as store:
            exporter = cls(file, **options)
            exporter.start_exporting()
            for item in self.items(store):
                exporter.export_item(item)
                yield
            exporter.finish_exporting()

    def items(self, store: Store) -> Iterator[dict[str, Any]]:
        """The most relevant first."""
        ranked = self._ranked(store)
        # Rounded as in the item, so that a page that shows 0.8 passes a minimum of 0.8.
        for stored in takewhile(lambda each: round(each.verdict.relevance, 4) >= self.min_relevance, ranked):
            if (stored.page.published or self.since) >= self.since:
                yield dict(item_of(stored)) | ({} if self.pages == KEPT else {"outcome": stored.outcome})

    def _ranked(self, store: Store) -> Iterator[Stored]:
        return store.pages.ranked() if self.pages == KEPT else store.pages.all_ranked(self.pages == ALL)
