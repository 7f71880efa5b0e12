"""Chooses the page whose answer will tell a ban from a closed section."""

from __future__ import annotations

from focused.frontier import answers
from focused.frontier.evidence import Evidence
from focused.store import Store
from focused.store.pages import GONE

_STORED = 4  # of each host


class Witnesses:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._stored: dict[str, list[int]] | None = None

    def next(self, name: str, evidence: Evidence) -> int | None:
        """During a ban they take turns."""
        if evidence.awaited is not None:
            return evidence.awaited
        unfit = {
            *evidence.failed,
            *(each.key for each in evidence.suspects() if each.is_first or each.is_real),
        }
        # A run calls for a page that has just worked. Otherwise the home page will do.
        is_run = any(evidence.is_run(each.kind, each.mark) for each in evidence.seen[-1:])
        sources = [evidence.recent_witnesses, lambda: self.stored(name)]
        for keys in sources if is_run else reversed(sources):
            for key in sorted(keys(), key=lambda key: key in evidence.doubts):
                url = None if key in unfit else self._store.links.url(key)
                if not url or evidence.doubts.keys() == {key} or evidence.has_mark(answers.place_of(url)):
                    continue
                if self._store.pages.outcome(key) not in (None, GONE):
                    return key
        return evidence.failed[0] if evidence.ban and evidence.failed else None

    def has_another(self, name: str, evidence: Evidence, key: int) -> bool:
        return bool(evidence.witnesses.keys() - {key} or set(self.stored(name)) - {key})

    def stored(self, name: str) -> list[int]:
        if self._stored is None:  # No index serves this, so it is asked once for all hosts.
            self._stored = self._store.pages.first_of_each_host(_STORED)
        return self._stored.get(name, [])
