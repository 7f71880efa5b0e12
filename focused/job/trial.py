"""Says what a rescoring changes, and lets one be tried on a copy of the job."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from focused.config.options import Options
from focused.job import rescoring
from focused.job.folder import JobFolder
from focused.job.model import marks, stored_threshold
from focused.store import Store, backup
from focused.store.pages import KEPT, Stored
from focused.topic.evaluation import Marked, Quality, quality, suggest_threshold
from focused.topic.relevance import OLD_MARK, decision


@dataclass(frozen=True)
class Flips:
    total: int
    pages: list[Stored]  # as they are afterwards, the furthest from the threshold first


@dataclass(frozen=True)
class Effect:
    threshold: float
    kept: int
    gained: Flips
    lost: Flips
    marks: int  # those that the next three go by
    before: Quality | None
    after: Quality | None
    suggested: Quality | None


def rescore(store: Store, options: Options, judge: rescoring.Judge, listed: int) -> Effect:
    """Judge the stored pages again. Up to `listed` of those that flip each way are given."""
    kept_before, marked_before, threshold_before = (
        store.pages.relevances(KEPT),
        _marked(store),
        stored_threshold(store),
    )
    rescoring.rescore_pages(store, options, judge)
    kept, marked = store.pages.relevances(KEPT), _marked(store)
    gained = sorted(kept.keys() - kept_before.keys(), key=lambda key: -kept[key])
    lost = kept_before.keys() - kept.keys()
    dropped = store.pages.relevances(*rescoring.TOPICAL) if lost else {}
    return Effect(
        options.threshold,
        len(kept),
        _flips(store, gained, listed),
        _flips(store, sorted(lost, key=lambda key: dropped.get(key, 1.0)), listed),
        len(marked),
        quality(marked_before, threshold_before) if marked_before and threshold_before is not None else None,
        quality(marked, options.threshold) if marked else None,
        suggest_threshold(marked, options.threshold),
    )


@contextmanager
def scratch_copy(folder: JobFolder) -> Iterator[Store]:
    """A trial does the real work here, so it cannot differ from it, nor hold up a crawl."""
    with tempfile.TemporaryDirectory(prefix="focused-") as scratch:
        path = Path(scratch, "job.db")
        if not folder.shared:
            backup.copy_store(folder.store_path, path)
        with Store.open(path) as copy:
            if folder.shared:
                with folder.open_store() as store:
                    backup.copy_job(store.database, copy.database)
            yield copy


def _flips(store: Store, keys: list[int], listed: int) -> Flips:
    return Flips(len(keys), list(filter(None, map(store.pages.get, keys[:listed]))))


def _marked(store: Store) -> Marked:
    pages = ((store.pages.get(key), mark) for key, mark in marks(store).items())
    return [
        (stored.verdict.relevance, mark)
        for stored, mark in pages
        if stored and stored.outcome in rescoring.TOPICAL and decision(stored.verdict) != OLD_MARK
    ]
