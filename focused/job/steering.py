"""Orders that another process leaves for a job, and the changes of theirs that outlast a restart."""

from __future__ import annotations

import logging
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from focused.errors import InputError
from focused.job import rescoring, reviews
from focused.job.model import marked_verdict
from focused.job.options import Options
from focused.job.plan import Plan
from focused.job.seeds import Seed
from focused.store import Store
from focused.topic import TopicSpec

if TYPE_CHECKING:
    from focused.job.job import Job

logger = logging.getLogger(__name__)

_NOTE = "steering"
_FOR_ONE_RUN = ("pause", "resume", "stop", "checkpoint")


def steered(store: Store) -> dict[str, Any]:
    return {"seeds": [], "blocked": []} | store.notes.read(_NOTE, {})


def steered_spec(store: Store, spec: TopicSpec) -> TopicSpec:
    """Words set by order hold until the user changes those of the command or its topic file."""
    words = steered(store).get("words")
    return spec.with_words(words["value"]) if words and words["instead of"] == dict(spec.words) else spec


def steered_threshold(store: Store, options: Options) -> Options:
    threshold = steered(store).get("threshold")
    holds = threshold and threshold["instead of"] == options.threshold
    return replace(options, threshold=threshold["value"]) if threshold and holds else options


class Steering:
    """Each order is a method. Whoever leaves an order has checked its value."""

    def __init__(self, job: Job, plan: Plan, options: Options) -> None:
        self._job, self._store = job, job.store
        self._stated = {"words": dict(plan.spec.words), "threshold": options.threshold}
        self._lapsed = {number for number, kind, _ in self._store.notes.orders() if kind in _FOR_ONE_RUN}

    def obey(self) -> None:
        for number, kind, value in self._store.notes.orders():
            try:
                if number not in self._lapsed:
                    logger.info("Order: %s%s", kind, "" if value is None else f" {value!r}")
                    getattr(self, f"_{kind}")(value)
            except InputError as error:
                logger.warning("The order to change %s was not carried out: %s", kind, error)
            self._store.notes.obeyed(number)

    def _pause(self, _: None) -> None:
        self._job.paused = True

    def _resume(self, _: None) -> None:
        self._job.paused = False

    def _stop(self, _: None) -> None:
        self._job.stopping = "shutdown"

    def _checkpoint(self, _: None) -> None:
        self._job.checkpoint_wanted = True

    def _seeds(self, addresses: list[str]) -> None:
        self._note(seeds=list(dict.fromkeys(steered(self._store)["seeds"] + addresses)))
        self._job.add_seeds(map(Seed.from_stored, addresses))
        reviews.review_limits(self._job)

    def _block(self, host: str) -> None:
        self._job.gate.blocked.add(host)
        self._note(blocked=sorted(self._job.gate.blocked))

    def _unblock(self, host: str) -> None:
        self._job.gate.blocked.discard(host)
        self._note(blocked=sorted(self._job.gate.blocked))
        self._job.paths.review(refused=True)

    def _words(self, words: dict[str, float]) -> None:
        self._job.model.restate(self._job.model.spec.with_words(words))
        self._note(words={"value": words, "instead of": self._stated["words"]})
        reviews.review_model(self._job)

    def _threshold(self, threshold: float) -> None:
        self._job.gate.options = replace(self._job.options, threshold=threshold)
        self._job.model.threshold = threshold
        self._job.refocus()
        self._note(threshold={"value": threshold, "instead of": self._stated["threshold"]})
        reviews.review_model(self._job)
        reviews.review_limits(self._job)

    def _mark(self, mark: dict[str, Any]) -> None:
        job, key, relevant = self._job, int(mark["key"]), bool(mark["relevant"])
        store = self._store
        stored, entry, visit = store.pages.get(key), store.links.get(key), store.visits.get(key)
        if stored is None or entry is None:
            return
        verdict = marked_verdict(relevant)
        with self._store.transaction():
            job.model.mark(key, stored.page, relevant)
            rescoring.rejudge(self._store, job.options, key, verdict)
            job.model.strategy.rank(entry.queued, stored.page, verdict, [])
            if visit:
                self._store.visits.change(key, relevance=verdict.relevance)
                if relevant:
                    job.paths.reset(visit)
            job.model.save()

    def _note(self, **changes: Any) -> None:
        self._store.notes.write(_NOTE, steered(self._store) | changes)
