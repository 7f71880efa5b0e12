"""Changes a job that is not running, or tries a change on any job."""

from __future__ import annotations

import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any

from focused import values
from focused.job.folder import JobFolder, Running
from focused.job.trial import Effect, Flips, scratch_copy
from focused.job.tuning import Tuner
from focused.store import Store
from focused.web import fields, state
from focused.web.fields import Fields, Refused

_LISTED, _MOST_LISTED = 20, 200
_LONGEST_ENDING = 20.0  # seconds; a crawl that has stopped still holds its job while it finishes the index

# Serialises changes. Otherwise the second of two quick marks would find the job locked, as if running.
_turns: dict[Path, threading.Lock] = defaultdict(threading.Lock)


@contextmanager
def at_rest(folder: JobFolder, store: Store) -> Iterator[Tuner | None]:
    """Locks the job and yields a Tuner, or yields None if the job is running."""
    with _turns[folder.path], ExitStack() as stack:
        tuner, deadline = None, time.monotonic() + _LONGEST_ENDING
        while not tuner and time.monotonic() < deadline and not _is_alive(folder, store):
            with suppress(Running):  # Each try waits a moment.
                stack.enter_context(folder.held())
                tuner = Tuner(folder, store)
        if tuner:
            tuner.catch_up()
        yield tuner


def rescore(folder: JobFolder, store: Store, body: Mapping[str, Any]) -> dict[str, Any]:
    given = Fields(body, ("words", "threshold", "dry_run", "limit"))
    change = (
        given.get("words", fields.words, None),
        given.get("threshold", values.number(0, 1), None),
        given.get("limit", fields.whole(0, _MOST_LISTED), _LISTED),
    )
    if given.get("dry_run", fields.flag, False):
        with scratch_copy(folder) as copy:
            return _effect(Tuner(folder, copy).rescore(*change))
    with at_rest(folder, store) as tuner:
        if tuner is None:
            raise Refused("the job is running; stop it first", HTTPStatus.CONFLICT)
        return _effect(tuner.rescore(*change))


def _is_alive(folder: JobFolder, store: Store) -> bool:
    return state.now(folder, store).alive or (folder.shared and folder.running)


def _effect(effect: Effect) -> dict[str, Any]:
    qualities = {"before": effect.before, "after": effect.after, "suggested": effect.suggested}
    return {
        "threshold": effect.threshold,
        "kept": effect.kept,
        "gained": _flips(effect.gained),
        "lost": _flips(effect.lost),
        "marks": effect.marks,
    } | {name: quality and quality._asdict() for name, quality in qualities.items()}


def _flips(flips: Flips) -> dict[str, Any]:
    pages = [
        {
            "url": each.page.url,
            "title": each.page.title,
            "relevance": each.verdict.relevance,
            "outcome": each.outcome,
            "reasons": each.verdict.reasons,
        }
        for each in flips.pages
    ]
    return {"total": flips.total, "pages": pages}
