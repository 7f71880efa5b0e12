"""The topic and the strategy of a job, with what they have learned."""

from __future__ import annotations

from itertools import chain, islice
from typing import Any

from focused.ranking import Strategy, make_strategy
from focused.records import Page
from focused.store import Store
from focused.store.links import State
from focused.store.pages import Stored
from focused.topic import Topic, TopicSpec

_ABOUT, _TOPIC, _STRATEGY, _MARKS = "model", "model/topic", "model/strategy", "marks"
_RESCORED = "rescored"  # in _ABOUT: what the pages were last judged by, if that was after the last run
_PAGES_TO_RELEARN = 1000


def marks(store: Store) -> dict[int, bool]:
    """The pages that the user marked as relevant or not, by key, the latest last."""
    return {int(key): relevant for key, relevant in store.notes.read(_MARKS, {}).items()}


def stored_strategy(store: Store) -> Strategy:
    """The strategy as last saved. It needs none of the topic's files, which may have moved."""
    strategy = make_strategy(stored_strategy_name(store), Topic(TopicSpec(words=stored_words(store))))
    if state := store.notes.read_bytes(_STRATEGY):
        strategy.restore(state)
    return strategy


def stored_strategy_name(store: Store) -> str:
    return store.notes.read(_ABOUT, {}).get("strategy", "best-first")


def stored_threshold(store: Store) -> float | None:
    return _judged_by(store).get("threshold")


def stored_words(store: Store) -> dict[str, float]:
    return _judged_by(store).get("words", {})


def stored_topic(store: Store, spec: TopicSpec) -> Topic:
    """A topic with the job's statistics, and the samples and marks that it was taught."""
    topic = Topic(spec)
    topic.restore(store.notes.read_bytes(_TOPIC) or b"")
    return topic


def set_mark(store: Store, topic: Topic, spec: TopicSpec, stored: Stored, relevant: bool | None) -> None:
    """Store a mark, or with None remove it, and teach the topic likewise."""
    others = {key: mark for key, mark in marks(store).items() if key != stored.key}
    store.notes.write(_MARKS, others if relevant is None else others | {stored.key: relevant})
    if relevant is not None:
        topic.teach(stored.page, relevant)
    elif stored.page.url in spec.addresses or (
        spec.from_seeds and stored.depth == 0
    ):  # It is a sample again.
        topic.teach(stored.page, stored.page.url not in spec.irrelevant)
    else:
        topic.forget(stored.page)


def note_marked(store: Store, topic: Topic) -> None:
    """Save what a mark has taught between two runs."""
    store.notes.write_bytes(_TOPIC, topic.state())
    _note_between_runs(store, marks=True)


def note_rescored(store: Store, topic: Topic | None, threshold: float) -> None:
    wording = {"topic": topic.fingerprint, "words": dict(topic.guide_words)} if topic else {}
    _note_between_runs(store, threshold=threshold, **wording)


def _note_between_runs(store: Store, **changes: Any) -> None:
    """The rest of the note stays, so that the next run sees what its queue was ranked by."""
    if about := store.notes.read(_ABOUT):
        store.notes.write(_ABOUT, about | {_RESCORED: about.get(_RESCORED, {}) | changes})


def _judged_by(store: Store) -> dict[str, Any]:
    about = store.notes.read(_ABOUT, {})
    return about | about.get(_RESCORED, {})


class Model:
    def __init__(self, store: Store, spec: TopicSpec, topic: Topic, strategy: str, threshold: float) -> None:
        self._store, self.spec, self.topic = store, spec, topic
        self._name, self.threshold = strategy, threshold
        self.strategy = make_strategy(strategy, topic)
        self.taught = False  # since the last save; samples cannot be learned again as statistics can
        self._marks = marks(store)
        self._before = store.notes.read(_ABOUT)
        self.is_new_topic = self._before is None or self._before["topic"] != topic.fingerprint
        if self.is_new_topic:
            self._relearn()
        else:
            topic.restore(store.notes.read_bytes(_TOPIC) or b"")
            if self._before["strategy"] == strategy and (state := store.notes.read_bytes(_STRATEGY)):
                self.strategy.restore(state)

    def changes(self) -> list[str]:
        """What differs from the model by which the queue was ranked."""
        now = self._about()
        return [
            name
            for name in ("topic", "threshold", "strategy")
            if self._before and self._before[name] != now[name]
        ] + ["marks"] * ("marks" in (self._before or {}).get(_RESCORED, {}))

    def fits_pages(self) -> bool:
        """Whether the stored pages were last judged by this topic and threshold."""
        judged, now = _judged_by(self._store), self._about()
        return all(judged.get(name) == now[name] for name in ("topic", "threshold"))

    def teach(self, page: Page, relevant: bool) -> None:
        self.topic.teach(page, relevant)
        self.taught = True

    def mark(self, stored: Stored, relevant: bool | None) -> None:
        set_mark(self._store, self.topic, self.spec, stored, relevant)
        self._marks, self.taught = marks(self._store), True

    def mark_of(self, key: int) -> bool | None:
        return self._marks.get(key)

    def restate(self, spec: TopicSpec) -> None:
        """Change the guide words, keeping the samples and statistics."""
        topic = Topic(spec)
        topic.restore(self.topic.state())
        self.spec, self.topic, self.strategy = spec, topic, make_strategy(self._name, topic)

    def save(self) -> None:
        wording = {"words": dict(self.topic.guide_words), "synonyms": dict(self.spec.synonyms)}
        with self._store.transaction():
            self._store.notes.write(_ABOUT, self._about() | wording)
            self._store.notes.write_bytes(_TOPIC, self.topic.state())
            self._store.notes.write_bytes(_STRATEGY, self.strategy.state())
        self._before, self.taught = self._about(), False

    def _about(self) -> dict[str, object]:
        return {"topic": self.topic.fingerprint, "threshold": self.threshold, "strategy": self._name}

    def _relearn(self) -> None:
        """Teach a new topic what the job's pages taught the old one."""
        store, samples = self._store, self._marks
        if self.spec.from_seeds and self._before:
            done = chain.from_iterable(store.links.batches(State.DONE))
            samples = {entry.key: True for entry in done if entry.depth == 0} | samples
        for key, relevant in samples.items():
            if stored := store.pages.get(key):
                self.topic.teach(stored.page, relevant)
        for stored in islice(chain.from_iterable(store.pages.batches()), _PAGES_TO_RELEARN):
            self.topic.observe(stored.page)
