"""Queues again the links that were spent on a host's false answers, and forgets what those said."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from focused.frontier import answers
from focused.frontier.evidence import Seen
from focused.frontier.frontier import Frontier
from focused.job.history import History
from focused.store import Store
from focused.store.links import State
from focused.store.pages import GONE, KEPT

_MOST_REQUEUES = 5  # of one link in one run, since asking for it may be what brings the ban


class SpentLinks:
    def __init__(self, store: Store, frontier: Frontier, history: History) -> None:
        self._store, self._frontier, self._history = store, frontier, history
        self._requeues: Counter[int] = Counter()

    def allow(self, spent: list[Seen]) -> list[Seen]:
        """Count a try for each link, and return those that may have it."""
        spent = list({each.key: each for each in spent}.values())
        self._requeues.update(each.key for each in spent)
        return [each for each in spent if self._requeues[each.key] <= _MOST_REQUEUES]

    def requeue(self, spent: list[Seen], false_mark: str = "") -> None:
        """`false_mark` is that of an answer which has been seen to stand in the place of a real page."""
        if not spent:
            return
        store, first = self._store, {each.key: each.mark for each in spent if each.is_first}
        known = store.links.known(each.key for each in spent).values()
        links = [link for link in known if link.state == State.DONE]
        for key in (link.key for link in links if link.key in first):
            outcome = store.pages.outcome(key)
            if outcome == KEPT and not (first[key] == false_mark and self._withdraw(key)):
                continue
            # What it gave was no page, so the real one must count as new.
            if outcome not in (KEPT, GONE):  # The search index learns of a withdrawn page from its row.
                store.pages.drop(key)
            store.visits.drop(key)
            store.links.change(key, visited=0)
        self._frontier.requeue((link.key, link.host, link.priority) for link in links)

    def _withdraw(self, key: int) -> bool:
        """Take a notice that was on the topic out of the corpus. Its item has left already."""
        stored = self._store.pages.get(key)
        if stored is None or answers.size(stored.page) > answers.LONGEST_NOTICE:
            return False
        self._store.pages.save(replace(stored, outcome=GONE))
        self._history.gone(stored, "it was a notice that its host gave in place of pages")
        return True
