"""Applies marks, words and a threshold to a job that is not running. Its queue follows at the next run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from focused.config.options import Options
from focused.config.plan import read_spec
from focused.errors import InputError
from focused.job import model, rescoring, trial
from focused.job.control import note_instead, ordered_spec
from focused.job.folder import JobFolder
from focused.siterules.rulings import keeping_keys
from focused.store import Store
from focused.topic import TopicSpec

ORDERS = ("mark", "words", "threshold")

# The settings that decide what becomes of a page that is stored already.
_KEEPING = ("FOCUSED_THRESHOLD", "FOCUSED_DUPLICATES", "FOCUSED_MOBILE", "FOCUSED_KINDS", "FOCUSED_SINCE")


class Tuner:
    """Its caller holds the job's folder, or gives it a copy of the store."""

    def __init__(self, folder: JobFolder, store: Store) -> None:
        self._store, self._last = store, folder.config()
        settings = self._last["settings"]
        sites = {"FOCUSED_SITES": keeping_keys(settings.get("FOCUSED_SITES"))}
        self._stated = Options.from_settings(
            {name: settings[name] for name in _KEEPING if name in settings} | sites
        )

    def catch_up(self) -> None:
        """Carry out the orders that a run left undone, which would later overrule newer ones."""
        for number, kind, value in self._store.notes.pending_orders():
            if kind in ORDERS:
                self.obey(kind, value)
                self._store.notes.withdraw(number)

    def obey(self, kind: str, value: Any) -> None:
        if kind == "mark":
            self.mark(int(value["key"]), value["relevant"])
        else:
            self.rescore(**{kind: value})

    def mark(self, key: int, relevant: bool | None) -> None:
        """None removes the mark."""
        store = self._store
        stored, entry = store.pages.get(key), store.links.get(key)
        if stored is None or entry is None:
            return
        plain = TopicSpec(words=model.stored_words(store))
        try:
            spec = ordered_spec(store, self._spec())
        except InputError:  # A mark needs none of the topic's files, which may have moved.
            spec = plain
        topic = model.stored_topic(store, plain)
        with store.transaction():
            model.set_mark(store, topic, spec, stored, relevant)
            rescoring.apply_mark(store, self._options(), topic, stored, relevant)
            model.note_marked(store, topic)

    def rescore(
        self, words: Mapping[str, float] | None = None, threshold: float | None = None, listed: int = 0
    ) -> trial.Effect:
        """A threshold alone goes by the relevances that the pages have."""
        store, options, topic = self._store, self._options(threshold), None
        if words or threshold is None:
            stated = self._spec()
            topic = model.stored_topic(
                store, stated.with_words(words) if words else ordered_spec(store, stated)
            )
        judge = rescoring.by_topic(store, options, topic) if topic else rescoring.as_stored(options)
        effect = trial.rescore(store, options, judge, listed)
        with store.transaction():
            if words:
                note_instead(store, "words", words, dict(stated.words))
            if threshold is not None:
                note_instead(store, "threshold", threshold, self._stated.threshold)
            model.note_rescored(store, topic, options.threshold)
        return effect

    def _spec(self) -> TopicSpec:
        try:
            return read_spec(self._last["topic_file"], self._last["arguments"]["words"])
        except InputError as error:
            raise InputError(f"the job's topic cannot be read: {error}") from None

    def _options(self, threshold: float | None = None) -> Options:
        threshold = model.stored_threshold(self._store) if threshold is None else threshold
        return self._stated if threshold is None else replace(self._stated, threshold=threshold)
