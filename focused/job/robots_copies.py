"""Keeps each site's robots.txt between runs, since a ban hides that file as it does any page."""

from __future__ import annotations

import time

from focused import urls
from focused.job.bans import Bans
from focused.job.parts import Parts
from focused.scope.robots import MAX_BYTES

_NOTE = "robots/"
_REMEMBERED = 7 * 86400.0  # seconds, so that a weekly recrawl still has it


class RobotsCopies:
    def __init__(self, parts: Parts, bans: Bans) -> None:
        self._notes, self._run, self._bans = parts.store.notes, parts.run, bans

    def keep(self, origin: str, body: bytes) -> None:
        text = body[: MAX_BYTES + 1].decode("latin-1")  # The extra byte shows that it was cut.
        self._run.commit(lambda: self._notes.write(_NOTE + origin, [time.time(), text]))

    def stand_in(self, origin: str, is_missing: bool) -> bytes | None:
        """The file to obey now that none was given. A 404 is believed, if the host has been healthy."""
        with self._run.guard():
            if note := self._notes.read(_NOTE + origin):
                read, text = note
                is_believed = is_missing and not self._bans.is_in_doubt(urls.host(origin))
                if not is_believed and time.time() - read < _REMEMBERED:
                    return text.encode("latin-1")
                self._run.commit(lambda: self._notes.drop(_NOTE + origin))
        return None
