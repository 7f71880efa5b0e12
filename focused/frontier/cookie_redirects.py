"""Some sites redirect a visitor without a cookie to a cookie setter, which redirects the visitor on.

Cookies last for one run at most, so a setter that is done may have to be fetched again. What is known
of setters is in the store, where it commits with the redirects that it comes from.
"""

from __future__ import annotations

import uuid

from focused.frontier.frontier import URGENT, Frontier
from focused.store import Store
from focused.store.links import Entry, State
from focused.store.visits import Visit

_SETTER = "gate/{}"  # for each address that has redirected with a cookie
_WAITING = "at gate/{}"  # the links to fetch again once it has done so again
_TURNED = "turned/{}"  # for each link that was given another turn, the run and the setter
_STEPS_TO_A_SETTER = 3
_FAILURES_OF_A_SETTER = 3  # links that its cookie did not let in, after which it is left alone


class CookieRedirects:
    def __init__(self, store: Store, frontier: Frontier) -> None:
        self._store, self._frontier = store, frontier
        self._run = uuid.uuid4().hex
        self._failures: dict[int, set[int]] = {}

    def redirected(self, entry: Entry, before: Visit | None, target: int, sets_cookie: bool) -> None:
        """Called once the link is closed as a redirect."""
        notes = self._store.own_notes
        if before and before.digest and notes.read(_TURNED.format(entry.key)):
            notes.write(_TURNED.format(entry.key), None)  # Its last turn worked, so the cookie has lapsed.
        if (setter := self._setter_from(target, entry.key)) is not None:
            self._wait_at(setter, entry.key)
        if sets_cookie:
            self._store.notes.write(_SETTER.format(entry.key), True)
            self._let_in(entry.key)
            for key in (target, *self._way_to(entry)):
                if self._is_closed(key) and self._take_turn(key, entry.key):
                    self._requeue(key)
                    self._let_in(key)

    def _setter_from(self, key: int, source: int) -> int | None:
        """The setter that this address is or leads to, or the link under way that may turn out to be one."""
        for _ in range(_STEPS_TO_A_SETTER):
            if key == source or not (link := self._store.links.get(key)):
                break
            if not (visit := self._store.visits.get(key)):
                is_under_way = link.state in (State.QUEUED, State.WAITING)
                return key if is_under_way and link.moved_from != source else None
            if not visit.is_redirect:
                break
            if self._store.notes.read(_SETTER.format(key)):
                return key
            key = visit.target_keys[0]
        return None

    def _way_to(self, entry: Entry) -> list[int]:
        """The redirects by which it was found, the last first."""
        keys: list[int] = []
        while len(keys) < _STEPS_TO_A_SETTER and (source := self._store.links.get(entry.moved_from)):
            keys.append(source.key)
            entry = source
        return keys

    def _wait_at(self, setter: int, key: int) -> None:
        if self._store.own_notes.read(_TURNED.format(key)) == [self._run, setter]:
            self._failures.setdefault(setter, set()).add(key)
        elif len(self._failures.get(setter, ())) < _FAILURES_OF_A_SETTER and self._take_turn(key, setter):
            note = _WAITING.format(setter)
            self._store.notes.write(note, [*self._store.notes.read(note, []), key])
            self._requeue(setter)

    def _let_in(self, setter: int) -> None:
        if waiting := self._store.notes.read(note := _WAITING.format(setter)):
            self._store.notes.write(note, [])
            for key in waiting:
                self._requeue(key)
                self._let_in(key)

    def _take_turn(self, key: int, setter: int) -> bool:
        """A link gets one more turn in a run, so that a loop ends."""
        note = _TURNED.format(key)
        if (last := self._store.own_notes.read(note)) and last[0] == self._run:
            return False
        self._store.own_notes.write(note, [self._run, setter])
        return True

    def _is_closed(self, key: int) -> bool:
        link = self._store.links.get(key)
        return link is not None and link.rule == "redirect" and self._store.visits.get(key) is not None

    def _requeue(self, key: int) -> None:
        if self._is_closed(key) and (link := self._store.links.get(key)):
            self._store.links.change(key, priority=URGENT)
            self._frontier.requeue([(key, link.host, URGENT)])
