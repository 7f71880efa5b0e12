"""Errors that reach the user as one line, without a traceback."""

from __future__ import annotations

from pathlib import Path


class InputError(Exception):
    """Something the user gave cannot be used. The message says where, why, and what to do."""

    def __init__(self, cause: str, source: str | Path | None = None, line: int | None = None) -> None:
        self.cause, self.source, self.line = cause, source, line
        place = f"{source}, line {line}" if source and line else source
        super().__init__(f"{place}: {cause}" if place else cause)


class Unreadable(Exception):
    """A fetched body gives no text. `reason` is one word, such as encrypted, scanned or broken."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}" if self.detail else self.reason


def printable(text: str) -> str:
    """One line, with nothing that a terminal would act on."""
    return "".join(char if char.isprintable() else " " for char in text)
