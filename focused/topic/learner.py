"""Keeps the models that samples give up to date as a crawl sees pages and is taught more."""

from __future__ import annotations

from typing import NamedTuple

from focused.topic.bags import Bag
from focused.topic.memory import Memory
from focused.topic.model import Model
from focused.topic.samples import Samples

# Training again each time the pages seen grow by half costs a crawl of any length some thirty fits.
GROWTH = 1.5
# Past this many samples, a list of thousands of seeds would otherwise be trained on once for each.
EAGER_SAMPLES = 30
BATCH = 10


class Models(NamedTuple):
    wanted: Model | None = None
    unwanted: Model | None = None  # only beside guide words, whose mistakes it corrects
    samples: int = 0  # the relevant ones


class Learner:
    def __init__(self, samples: Samples, memory: Memory, corrects_words: bool) -> None:
        self.memory = memory
        self._samples, self._corrects_words = samples, corrects_words
        self._models: Models | None = None
        self._trained_at = self._untrained = 0
        self._labelled = self._label()

    @property
    def has_samples(self) -> bool:
        return bool(self._labelled)

    def label(self, mark: str) -> bool | None:
        """Whether the page is a relevant sample; None if it is no sample."""
        return self._labelled[mark][1] if mark in self._labelled else None

    def teach(self, bag: Bag, relevant: bool) -> None:
        if not bag.words:
            return
        self.memory.teach(bag, relevant)
        self._labelled = self._label()
        self._untrained += 1
        if not relevant or len(self._labelled) <= EAGER_SAMPLES or self._untrained >= BATCH:
            self._models = None

    def forget(self, bag: Bag) -> None:
        self.memory.forget(bag)
        self._labelled, self._models = self._label(), None

    def note_growth(self) -> None:
        if self.has_samples and self.memory.background.seen > self._trained_at * GROWTH:
            self._models = None

    def models(self) -> Models:
        if self._models is None:
            self._models = self._train() if self.has_samples else Models()
            self._trained_at, self._untrained = self.memory.background.seen, 0
        return self._models

    def _label(self) -> dict[str, tuple[Bag, bool]]:
        """What was taught overrules the files."""
        groups = [
            (False, self._samples.irrelevant),
            (True, self._samples.relevant),
            *self.memory.taught.items(),
        ]
        return {bag.mark: (bag, relevant) for relevant, bags in groups for bag in bags}

    def _train(self) -> Models:
        from focused.topic.training import train, train_lookalikes  # guide words alone need no SciPy

        relevant = [bag for bag, label in self._labelled.values() if label]
        irrelevant = [bag for bag, label in self._labelled.values() if not label]
        seen = [bag for bag in self.memory.background.bags if bag.mark not in self._labelled]
        corrects = self._corrects_words and irrelevant
        return Models(
            wanted=train(relevant, irrelevant, seen) if relevant else None,
            unwanted=train_lookalikes(irrelevant, relevant + seen) if corrects else None,
            samples=len(relevant),
        )
