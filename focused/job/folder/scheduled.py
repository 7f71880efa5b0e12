"""The folder of a job that scrapyd scheduled, and the record of its failure."""

from __future__ import annotations

import re
import time
from contextlib import suppress
from pathlib import Path

from focused.errors import InputError
from focused.job.folder import JobFolder, timestamp, without_secrets
from focused.store import StoreError

_MADE_UP = re.compile("[0-9a-f]{32}")  # what scrapyd gives a job that has no `jobid`


def named_folder(jobs: str, jobid: str) -> Path | None:
    """A `jobid` that somebody chose is the job's name."""
    return None if _MADE_UP.fullmatch(jobid) else Path(jobs) / _safe(jobid)


def note_failed_start(cause: str, jobdir: str | Path | None, jobs: str, jobid: str) -> Path | None:
    """scrapyd lists every process that ended as finished, so the console must show that this one failed.

    A job that is running or shared, or whose folder cannot be written, is left alone, and the failure
    gets a folder of its own. Returns the folder, or None if there is nowhere to write.
    """
    apart = Path(jobs) / f"failed-{time.strftime('%Y%m%d-%H%M%S')}-{_safe(jobid)}"
    for folder in (JobFolder(path) for path in (jobdir, apart) if path):
        if folder.shared:
            continue
        with suppress(InputError, StoreError, OSError), folder.held():
            if not folder.store_path.is_file():  # The console lists only the folders that have a store.
                folder.open_store().close()
            note_failed(folder, cause)
            return folder.path
    return None


def note_failed(folder: JobFolder, cause: str) -> None:
    created = folder.state().get("created") or timestamp()
    folder.note_state(state="failed", reason=without_secrets(cause), created=created)


def _safe(jobid: str) -> str:
    return re.sub(r"[^\w.-]+", "-", jobid).strip(".")[:80] or "job"
