"""The process that catches a running job's index up, and then ends to give its memory back."""

from __future__ import annotations

import os
import signal
import sys
import threading
from typing import NoReturn

from focused.job.folder import JobFolder
from focused.search.upkeep import catch_up

_NICENESS = 5  # no more, since a search may be waiting for it


def serve(path: str) -> NoReturn:
    """Exits with 0 once the index holds all that the store had at the start."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    catch_up(JobFolder(path))
    os._exit(0)


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # The parent writes nothing, so this returns when its end closes.
    os._exit(1)
