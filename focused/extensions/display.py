"""The lines at the foot of a terminal that show a crawl's progress."""

from __future__ import annotations

import logging
import sys


class Display:
    def __init__(self) -> None:
        # Imported here, since most crawls run with no terminal.
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        self._text = Text
        self._live = Live(
            console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
        )
        self._handlers: list[logging.StreamHandler] = []

    def start(self) -> None:
        self._handlers = [
            handler
            for handler in logging.root.handlers
            if isinstance(handler, logging.StreamHandler) and handler.stream is sys.stderr
        ]
        self._live.start()
        self._point_log_at_stderr()

    def show(self, figures: str, note: str) -> None:
        lines = self._text(figures, style="bold")
        self._live.update(lines.append(f"\n{note}", style="not bold dim") if note else lines, refresh=True)

    def stop(self) -> None:
        self._live.stop()
        self._point_log_at_stderr()

    def _point_log_at_stderr(self) -> None:
        """While it runs, the display stands in for stderr, and prints what it is sent above itself."""
        for handler in self._handlers:
            handler.setStream(sys.stderr)
