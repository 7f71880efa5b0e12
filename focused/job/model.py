"""The topic and the strategy of a job, with what they have learned."""

from __future__ import annotations

from itertools import chain, islice

from focused.ranking import Strategy, make_strategy
from focused.records import Page
from focused.store import Store
from focused.store.links import State
from focused.topic import Topic, TopicSpec

_ABOUT, _TOPIC, _STRATEGY, _MARKS = "model", "model/topic", "model/strategy", "marks"
_PAGES_TO_RELEARN = 1000


def marks(store: Store) -> dict[int, bool]:
    """The pages that the user marked as relevant or not, by key."""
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
    return store.notes.read(_ABOUT, {}).get("threshold")


def stored_words(store: Store) -> dict[str, float]:
    return store.notes.read(_ABOUT, {}).get("words", {})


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
        ]

    def teach(self, page: Page, relevant: bool) -> None:
        self.topic.teach(page, relevant)
        self.taught = True

    def mark(self, key: int, page: Page, relevant: bool) -> None:
        self._marks[key] = relevant
        self._store.notes.write(_MARKS, self._marks)
        self.teach(page, relevant)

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
