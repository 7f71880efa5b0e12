"""A job's current state, from its state file and whether a process holds its lock."""

from __future__ import annotations

import threading
from datetime import datetime
from typing import NamedTuple

from focused.job.folder import RUNNING, JobFolder
from focused.job.status import Status, last_status
from focused.store import Store

STARTING, PAUSED, KILLED, STOPPED = "starting", "paused", "killed", "stopped"

_STOP_NOTE = "stop-ordered"  # holds the start time of the run that was told to stop

# Checking briefly takes the job's lock, so concurrent checks would mistake each other for a crawl.
_looking = threading.Lock()


class Now(NamedTuple):
    state: str  # starting, running, paused, finished, stopped, failed or killed
    status: Status | None  # only while it runs or is paused
    stopping: bool = False

    @property
    def alive(self) -> bool:
        return self.state in (STARTING, RUNNING, PAUSED)


def now(folder: JobFolder, store: Store) -> Now:
    noted = folder.state()
    if noted.get("state") != RUNNING:
        return Now(noted.get("state", STOPPED), None)
    with _looking:
        held = folder.running
    if not held:
        ending = folder.state().get("state", STOPPED)  # It may have ended since the first look.
        return Now(KILLED if ending == RUNNING else ending, None)
    status = last_status(store)
    if status is None or status.time < datetime.fromisoformat(noted["started"]).timestamp():
        return Now(STARTING, None)
    return Now(PAUSED if status.paused else RUNNING, status, store.notes.read(_STOP_NOTE) == noted["started"])


def note_stop(store: Store, folder: JobFolder) -> None:
    """Records that the job is stopping, since it may wait a long time for its open requests."""
    store.notes.write(_STOP_NOTE, folder.state().get("started"))
