"""Keeps each site's robots.txt between runs, since a ban hides that file as it does any page.

As for a page, a 404 is believed only if it comes twice, with a real answer in between.
"""

from __future__ import annotations

import time
from collections import defaultdict

from focused import urls
from focused.job.bans import Bans
from focused.job.parts import Parts
from focused.scope.robots import MAX_BYTES

_NOTE = "robots/"
_REMEMBERED = 7 * 86400.0  # seconds, so that a weekly recrawl still has it


class RobotsCopies:
    def __init__(self, parts: Parts, bans: Bans) -> None:
        self._notes, self._run, self._paths, self._bans = parts.store.notes, parts.run, parts.paths, bans
        self._missed: dict[str, int] = {}  # by origin: how many real answers its host had given by the 404
        self._refused: defaultdict[str, list[int]] = defaultdict(list)  # the links that a copy has stopped

    def keep(self, origin: str, body: bytes) -> None:
        text = body[: MAX_BYTES + 1].decode("latin-1")  # The extra byte shows that it was cut.
        self._replace(origin, text)

    def stand_in(self, origin: str, is_missing: bool) -> bytes | None:
        """The file to obey, now that none was given."""
        host, note = urls.host(origin), None
        with self._run.guard():
            note = self._notes.read(_NOTE + origin)
        if note is None:
            return None
        read, text = note
        if (is_missing and self.is_due(origin)) or time.time() - read > _REMEMBERED:
            self._replace(origin, None)
            return None
        self._missed.pop(origin, None)
        if is_missing:
            self._missed[origin] = self._bans.real_answers(host)
            if not self._bans.witnesses.stored(host):  # The copy may forbid all that could confirm the 404.
                return None
        return text.encode("latin-1")

    def is_due(self, origin: str) -> bool:
        """Whether a 404 now would be believed."""
        return origin in self._missed and self._bans.real_answers(urls.host(origin)) > self._missed[origin]

    def note_refusal(self, origin: str, key: int) -> None:
        self._refused[origin].append(key)

    def _replace(self, origin: str, text: str | None) -> None:
        self._missed.pop(origin, None)
        refused = self._refused.pop(origin, ())

        def work() -> None:
            if text is None:
                self._notes.drop(_NOTE + origin)
            else:
                self._notes.write(_NOTE + origin, [time.time(), text])
            for key in refused:
                self._paths.reconsider(key)

        self._run.commit(work)
