"""Judges pages and anchors against a topic, however it was stated.

Guide words and samples each give a page a strength, on a scale where 1 is just enough to keep it.
That common scale is why one threshold suits them all.
"""

from __future__ import annotations

import hashlib
import json
import math
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice

from focused.records import Page, Verdict
from focused.text.segment import words
from focused.topic.bags import Bag, bag_of
from focused.topic.guide import Guide
from focused.topic.hints import Hints
from focused.topic.learner import Learner, Models
from focused.topic.memory import Memory
from focused.topic.required import Required
from focused.topic.samples import read_samples
from focused.topic.spec import TopicSpec
from focused.topic.terms import terms

# Beside each other, the say of guide words and of samples: with one sample, and with very many.
WORDS_SAY, SAMPLES_SAY = (0.95, 0.15), (0.1, 0.7)
HALF_TRUSTED = 4  # further samples at which both are halfway
UNWANTED_LIKENESS = 1.5  # the likeness to irrelevant samples that halves what guide words say
SAMPLE_STRENGTH = 3.0  # the least for a relevant sample; its inverse is the most for an irrelevant one
LEARNED_BESIDE_GIVEN = 0.5  # what learned words promise when there are guide words too
REASONS = 8
SHOWN_WORDS = 30
CACHED_TEXTS = 8192
PROMISE_CHARACTERS = 400


class Topic:
    def __init__(self, spec: TopicSpec) -> None:
        self.spec = spec
        self._guide = Guide(terms(spec))
        self.required = Required(spec)
        self._samples = read_samples(spec)
        self.fingerprint = _fingerprint(spec, self._samples.digest)
        self._promise = lru_cache(maxsize=CACHED_TEXTS)(self._compute_promise)
        self._learner = Learner(self._samples, Memory(), self._guide.positive)
        self._current = Models()
        self._hints = Hints(self._guide.words)

    @property
    def guide_words(self) -> Mapping[str, float]:
        """Those given; or if none is positive, those learned from the samples, weighted up to 3."""
        return self._words_by(self._models())

    def judge(self, page: Page) -> Verdict:
        """The page's relevance, where 0.5 is the best cut. Nothing is learned from the page."""
        return self._verdict(page, bag_of(page) if self._learner.has_samples else None)

    def observe(self, page: Page) -> Verdict:
        """Judge a page, and count it among the pages seen."""
        bag = bag_of(page) if self._learner.has_samples else None
        verdict = self._verdict(page, bag)
        background = self._learner.memory.background
        # Guide words need no background, but samples that are taught later will.
        if (slot := background.offer()) is not None:
            background.put(slot, bag or bag_of(page))
        self._learner.note_growth()
        return verdict

    def teach(self, page: Page, relevant: bool) -> None:
        """Add a sample. The page itself is judged as taught from now on."""
        self._learner.teach(bag_of(page), relevant)

    def forget(self, page: Page) -> None:
        """Take back what `teach` was told of this page."""
        self._learner.forget(bag_of(page))

    def promise(self, text: str) -> float:
        """What an anchor, its context or an address's path says for the topic, from -1 to 1."""
        self._models()
        return self._promise(text[:PROMISE_CHARACTERS])

    def address_promise(self, words: str) -> float:
        """As `promise`, for the words of an address, which may spell a guide word in other ways."""
        promise = self.promise(words)
        return promise if promise < 0 else max(promise, self._hints.in_address(words))

    def name_promise(self, name: str) -> float:
        """As `promise`, for the name of a section, which may only share characters with a guide word."""
        return self.promise(name) or self._hints.in_name(name)

    def state(self) -> bytes:
        """The pages seen and the samples taught. It holds nothing of the topic, so it suits any other."""
        return self._learner.memory.dump()

    def restore(self, data: bytes) -> None:
        self._learner = Learner(self._samples, Memory.load(data), self._guide.positive)

    def _words_by(self, models: Models) -> dict[str, float]:
        model = None if self._guide.positive else models.wanted
        learned = islice(model.top_words.items(), SHOWN_WORDS) if model else ()
        return {word: round(3 * worth, 2) for word, worth in learned} | self._guide.words

    def _models(self) -> Models:
        models = self._learner.models()
        if models is not self._current:
            self._current = models
            self._promise.cache_clear()
            self._hints = Hints(self._words_by(models))
        return models

    def _compute_promise(self, text: str) -> float:
        total = self._guide.matched(text)
        # A negative word delays a link whatever else the anchor may have in common with the samples.
        if total >= 0 and (model := self._current.wanted):
            learned = sum(model.top_words.get(word, 0.0) for word in dict.fromkeys(words(text)))
            total += learned * (LEARNED_BESIDE_GIVEN if self._guide.positive else 1)
        return total / (1 + abs(total))

    def _verdict(self, page: Page, bag: Bag | None) -> Verdict:
        strength, doubt, reasons = self._guide.weigh(page)
        label = None
        if bag:
            strength, learned = self._with_samples(strength, bag)
            reasons, label = learned | reasons, self._learner.label(bag.mark)
        if not self._guide.positive and not self._models().wanted:
            strength = 1.0  # until its first sample arrives, the topic has no ground to drop a page
        strength /= doubt
        if label is not None:
            strength = max(strength, SAMPLE_STRENGTH) if label else min(strength, 1 / SAMPLE_STRENGTH)
        heaviest = sorted(reasons.items(), key=lambda reason: -abs(reason[1]))[:REASONS]
        return Verdict(
            strength**2 / (1 + strength**2), tuple((word, round(part, 3)) for word, part in heaviest)
        )

    def _with_samples(self, by_words: float, bag: Bag) -> tuple[float, dict[str, float]]:
        wanted, unwanted, samples = self._models()
        if unwanted:
            by_words /= 1 + (unwanted.weigh(bag)[0] / UNWANTED_LIKENESS) ** 4
        if not wanted:
            return by_words, {}
        by_samples, reasons = wanted.weigh(bag, REASONS)
        if not self._guide.positive:
            return by_samples, reasons
        # Added in squares: either can keep a page alone, and two doubtful votes make a sure one.
        trust = (samples - 1) / (samples - 1 + HALF_TRUSTED)
        words_say, samples_say = (few + trust * (many - few) for few, many in (WORDS_SAY, SAMPLES_SAY))
        return math.sqrt(words_say * by_words**2 + samples_say * by_samples**2), reasons


def _fingerprint(spec: TopicSpec, samples: str) -> str:
    stated = {
        "words": {word: float(weight) for word, weight in spec.words.items()},
        "synonyms": {word: sorted(set(others)) for word, others in spec.synonyms.items()},
        "concepts": {concept: dict(members) for concept, members in spec.concepts.items()},
        "addresses": sorted({(address, address in spec.relevant) for address in spec.addresses}),
        "samples": samples,
        "seeds": spec.from_seeds,
    }
    if spec.require:  # Without it, the fingerprint stays what earlier releases stored.
        stated["require"] = sorted(map(sorted, spec.require))
    return hashlib.sha256(json.dumps(stated, sort_keys=True).encode()).hexdigest()[:16]
