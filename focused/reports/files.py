"""Draws up the six reports, and writes them to the job's folder."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from focused.errors import printable
from focused.files import replacing
from focused.job.folder import JobFolder
from focused.reports import overview, tables
from focused.reports.figures import Figures, read_figures
from focused.store import Store

REPORTS: dict[str, Callable[[Figures], Iterable[str]]] = {
    "crawl": overview.crawl,
    "seeds": tables.seeds,
    "hosts": tables.hosts,
    "mimetype": tables.mimetype,
    "responsecode": tables.responsecode,
    "processors": overview.processors,
}


def draw_reports(folder: JobFolder, store: Store) -> dict[str, str]:
    """The text of each report, by name. Raises StoreError if the store cannot be read."""
    figures = read_figures(folder, store)
    return {
        name: "".join(f"{line if line.isprintable() else printable(line)}\n" for line in report(figures))
        for name, report in REPORTS.items()
    }


def write_reports(folder: JobFolder, texts: Mapping[str, str]) -> Path:
    """Returns the folder that they are in. After an OSError, each is whole, but may be an older one."""
    place = folder.path / "reports"
    place.mkdir(exist_ok=True)
    draft = place / f".{os.getpid()}.new"  # The job and the command may both be writing.
    for name, text in texts.items():
        with replacing(place / f"{name}-report.txt", draft) as file:
            file.write(text.encode())
    return place
