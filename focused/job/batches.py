"""Ranks and stores the links of a huge page in batches, between which the crawl goes on.

The page commits first, but stays queued as a revisit until its last batch is stored. After a kill
it is fetched again and found unchanged, so no link is lost and no item is doubled.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from focused.job.outlinks import Outlinks
from focused.job.parts import Parts
from focused.job.result import Batched, Found, Result
from focused.records import Ranked
from focused.scope.limits import step_of, tunnel_after
from focused.store.links import Entry, State
from focused.store.visits import Visit

MOST_AT_ONCE = 5000  # links, which take about a third of a second
_BATCH = 1000


class Batches:
    """Its generators yield after each batch, for the caller to give the event loop a turn."""

    def __init__(self, parts: Parts, outlinks: Outlinks) -> None:
        self._store, self._run, self._model, self._outlinks = parts.store, parts.run, parts.model, outlinks
        self._admission = parts.admission

    def rank(self, result: Result) -> Iterator[None]:
        entry, page = result.lease.entry, result.page
        if not (entry and page):
            return
        step = step_of(page, result.verdict().relevance >= self._admission.options.threshold)
        tunnel, reward = tunnel_after(entry.depth == 0, entry.tunnel, step), result.reward()
        batches: list[tuple[Found, list[Ranked]]] = []
        with self._run.guard():
            for found in self._outlinks.find_in_batches(entry, page, tunnel, _BATCH):
                strategy = self._model.strategy
                rank = strategy.rank_more if batches else strategy.rank
                batches.append((found._replace(known={}), rank(entry.queued, page, reward, found.sightings)))
                yield
            result.batched = Batched(page, batches)

    def reopen(self, entry: Entry, batched: Batched) -> None:
        """Called at the end of the page's commit."""
        link, visit = self._store.links.get(entry.key), self._store.visits.get(entry.key)
        if link and visit:
            batched.closed = link, visit
            self._store.links.move([entry.key], State.QUEUED)
            self._store.visits.change(entry.key, etag="", modified="")  # A 304 would bring no links.

    def store(self, result: Result) -> Iterator[None]:
        """Returns early if the job cannot be written, and the page then stays queued."""
        if not (batched := result.batched) or not batched.closed:
            return
        while batched.batches:
            if not self._run.commit(partial(self._merge, result, batched, *batched.batches.pop(0))):
                return
            yield
        self._run.commit(partial(self._close, *batched.closed))

    def _merge(self, result: Result, batched: Batched, earlier: Found, ranks: list[Ranked]) -> bool:
        # Other pages have committed since, which may have shortened its path or met the same links.
        entry, visit = self._store.links.get(earlier.source.key), self._store.visits.get(earlier.source.key)
        if not (entry and visit):
            return False
        tunnel = tunnel_after(entry.depth == 0, entry.tunnel, visit.step)
        fixed = {key: result.fixed[key] for key in earlier.mentions if key in result.fixed}
        self._outlinks.merge(
            self._outlinks.find_again(earlier, entry, tunnel), ranks, fixed, tunnel, batched.trap
        )
        return True

    def _close(self, link: Entry, visit: Visit) -> None:
        self._store.links.move([link.key], State.DONE, link.rule, link.detail)
        self._store.visits.change(link.key, etag=visit.etag, modified=visit.modified)
