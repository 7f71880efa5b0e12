"""Finds what a ban or maintenance may have cost a job under a release that did not notice them."""

from __future__ import annotations

from collections import defaultdict

from focused.frontier import answers
from focused.frontier.frontier import Frontier
from focused.job.commit import NO_TEXT, REDIRECT
from focused.store import Store
from focused.store.links import State
from focused.store.pages import GONE

_NOTE = "may have lost links"
_UNANSWERED = ("status", "not-found", GONE, NO_TEXT)
_ALIKE = 3  # addresses of one host with the same text, or the same redirect


def requeue_lost(store: Store, frontier: Frontier, is_recrawl: bool) -> int:
    """Queue them, in the first recrawl of such a job. Returns their number."""
    with store.transaction():
        if store.notes.read(_NOTE) is None:
            store.notes.write(_NOTE, bool(store.tallies().get("fetched")))
        if not (is_recrawl and store.notes.read(_NOTE)):
            return 0
        links = [link for link in store.links.known(_suspects(store)).values() if link.state == State.DONE]
        frontier.requeue((link.key, link.host, link.priority) for link in links)
        frontier.revisits.update(link.host for link in links)
        store.notes.write(_NOTE, False)
    return len(links)


def _suspects(store: Store) -> list[int]:
    keys: list[int] = []
    alike: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for entries in store.links.batches(State.DONE):
        for entry in entries:
            if entry.rule in _UNANSWERED:
                keys.append(entry.key)
            elif entry.rule == REDIRECT:
                alike[entry.host, answers.place_of(entry.detail)].append(entry.key)
            elif stored := store.pages.get(entry.key):
                alike[entry.host, answers.mark_of(stored.page)].append(entry.key)
    return keys + [key for group in alike.values() if len(group) >= _ALIKE for key in group]
