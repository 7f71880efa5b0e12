"""The job's own log: progress, waits, faults and each run's summary, whatever the terminal shows."""

from __future__ import annotations

import contextlib
import logging
from pathlib import Path


class JobLog(logging.FileHandler):
    def __init__(self, path: Path) -> None:
        super().__init__(path, encoding="utf-8", errors="replace", delay=True)
        self.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        self.setLevel(logging.INFO)
        self.addFilter(lambda record: record.name.startswith("focused") or record.levelno >= logging.WARNING)

    def open(self) -> None:
        logging.root.addHandler(self)

    def end(self, summary: str) -> None:
        self.handle(logging.makeLogRecord({"name": __name__, "levelname": "INFO", "msg": summary.strip()}))
        logging.root.removeHandler(self)
        with contextlib.suppress(OSError):
            self.close()

    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported once, by the commit that meets it."""
