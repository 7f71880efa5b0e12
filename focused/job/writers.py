"""Opens the files that a job writes beside its store."""

from __future__ import annotations

from focused.job.folder import JobFolder
from focused.job.ledger import Writer
from focused.job.options import Options
from focused.store import Store


def open_writers(folder: JobFolder, store: Store, options: Options) -> list[Writer]:
    return []
