"""Judges pages and anchors against a topic."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping

from focused.records import Page, Verdict
from focused.text.fold import fold
from focused.text.phrases import Phrase
from focused.text.segment import words
from focused.topic.spec import TopicSpec


def suggest_words(relevant: Iterable[Page], others: Iterable[Page] = (), count: int = 30) -> dict[str, float]:
    counts = Counter(word for page in relevant for word in set(words(page.text)) if len(word) > 1)
    counts.subtract(word for page in others for word in set(words(page.text)))
    return {word: 1.0 for word, pages in counts.most_common(count) if pages > 0}


class Topic:
    def __init__(self, spec: TopicSpec) -> None:
        self.guide_words: Mapping[str, float] = spec.words
        self.fingerprint = hashlib.sha256(repr(sorted(spec.words.items())).encode()).hexdigest()[:16]
        self._phrases = {word: Phrase(word) for word in spec.words}
        self._top = max(map(abs, spec.words.values()), default=1) or 1

    def judge(self, page: Page) -> Verdict:
        text = fold("\n".join([page.title] * 3 + [page.text]))
        counts = {word: len(phrase.spans(text)) for word, phrase in self._phrases.items()}
        found = {word: self.guide_words[word] / self._top * n / (n + 2) for word, n in counts.items() if n}
        total = max(sum(found.values()), 0)
        return Verdict(total / (total + 0.6), tuple(sorted(found.items(), key=lambda pair: -pair[1])))

    def observe(self, page: Page) -> Verdict:
        return self.judge(page)

    def teach(self, page: Page, relevant: bool) -> None:
        sign = 1 if relevant else -1
        self.guide_words = dict.fromkeys(suggest_words([page], count=5), sign) | dict(self.guide_words)
        self._phrases = {word: Phrase(word) for word in self.guide_words}

    def promise(self, text: str) -> float:
        text = fold(text)
        total = sum(self.guide_words[word] for word, phrase in self._phrases.items() if phrase.spans(text))
        return total / (abs(total) + self._top)

    def state(self) -> bytes:
        return b""

    def restore(self, data: bytes) -> None:
        pass
