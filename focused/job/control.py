"""Orders that another process leaves for a job, and the changes of theirs that outlast a restart."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from focused.config.options import Options
from focused.config.plan import Plan
from focused.config.seeds import Seed
from focused.errors import InputError
from focused.job import rescoring
from focused.job.parts import Parts
from focused.job.reconcile import Reconciler
from focused.records import Verdict
from focused.store import Store
from focused.topic import TopicSpec

logger = logging.getLogger(__name__)

_NOTE = "steering"
_FOR_ONE_RUN = ("pause", "resume", "stop", "checkpoint")


def ordered(store: Store) -> dict[str, Any]:
    return {"seeds": [], "blocked": []} | store.notes.read(_NOTE, {})


def ordered_spec(store: Store, spec: TopicSpec) -> TopicSpec:
    """Words set by order hold until the user changes those of the command or its topic file."""
    words = ordered(store).get("words")
    return spec.with_words(words["value"]) if words and words["instead of"] == dict(spec.words) else spec


def ordered_threshold(store: Store, options: Options) -> Options:
    threshold = ordered(store).get("threshold")
    holds = threshold and threshold["instead of"] == options.threshold
    return replace(options, threshold=threshold["value"]) if threshold and holds else options


def note_instead(store: Store, name: str, value: Any, stated: Any) -> None:
    """Guide words or a threshold that replace the `stated` ones."""
    store.notes.write(_NOTE, ordered(store) | {name: {"value": value, "instead of": stated}})


def all_seeds(store: Store, plan: Plan) -> list[Seed]:
    return [*plan.seeds.seeds, *map(Seed.from_stored, ordered(store)["seeds"])]


class Control:
    """Each order is a method. Whoever leaves an order has checked its value."""

    def __init__(
        self, parts: Parts, plan: Plan, options: Options, add_seeds: Callable[[Iterable[Seed]], None]
    ) -> None:
        """`plan` and `options` are as the user stated them, without any order."""
        self._store, self._run, self._model, self._paths = parts.store, parts.run, parts.model, parts.paths
        self._admission, self._reconciler = parts.admission, Reconciler(parts)
        self._plan, self._add_seeds = plan, add_seeds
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
        self._run.pause(True)

    def _resume(self, _: None) -> None:
        self._run.pause(False)

    def _stop(self, _: None) -> None:
        self._run.stop("shutdown")

    def _checkpoint(self, _: None) -> None:
        self._run.order_checkpoint()

    def _seeds(self, addresses: list[str]) -> None:
        self._note(seeds=list(dict.fromkeys(ordered(self._store)["seeds"] + addresses)))
        self._add_seeds(map(Seed.from_stored, addresses))
        self._review_limits()

    def _block(self, host: str) -> None:
        self._admission.blocked.add(host)
        self._note(blocked=sorted(self._admission.blocked))

    def _unblock(self, host: str) -> None:
        self._admission.blocked.discard(host)
        self._note(blocked=sorted(self._admission.blocked))
        self._paths.review(refused=True)

    def _words(self, words: dict[str, float]) -> None:
        self._model.restate(self._model.spec.with_words(words))
        note_instead(self._store, "words", words, self._stated["words"])
        self._reconciler.review_model()

    def _threshold(self, threshold: float) -> None:
        self._admission.change_threshold(threshold)
        self._model.threshold = threshold
        note_instead(self._store, "threshold", threshold, self._stated["threshold"])
        self._reconciler.review_model()
        self._review_limits()

    def _mark(self, mark: dict[str, Any]) -> None:
        key, relevant = int(mark["key"]), mark["relevant"]
        store = self._store
        stored, entry, visit = store.pages.get(key), store.links.get(key), store.visits.get(key)
        if stored is None or entry is None:
            return
        with self._store.transaction():
            self._model.mark(stored, relevant)
            worth = rescoring.apply_mark(store, self._admission.options, self._model.topic, stored, relevant)
            self._model.strategy.rank(entry.queued, stored.page, Verdict(worth), [])
            if visit:
                self._store.visits.change(key, relevance=worth)
                if relevant:
                    self._paths.reset(visit)
            self._model.save()

    def _review_limits(self) -> None:
        self._reconciler.review_limits(all_seeds(self._store, self._plan))

    def _note(self, **changes: Any) -> None:
        self._store.notes.write(_NOTE, ordered(self._store) | changes)
