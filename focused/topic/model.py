"""A linear model over words, which scores a page ten times as fast as scikit-learn's `predict`."""

from __future__ import annotations

import heapq
import math
from dataclasses import dataclass

from focused.topic.bags import BODY, Bag

FREQUENCY = [math.log1p(count / BODY) for count in range(256)]
LEARNED_WORDS = 300


@dataclass(frozen=True)
class Model:
    words: dict[str, tuple[float, float]]  # each word's rarity, and its coefficient times that rarity
    unknown: float  # the rarity of any other word
    offset: float
    top_words: dict[str, float]  # the words that speak most for the samples, best first, from 1 down

    def weigh(self, bag: Bag, reasons: int = 0) -> tuple[float, dict[str, float]]:
        """The page's strength, where 1 is just enough to keep it, and the words that added most."""
        squares, parts = 0.0, {}
        unknown, known = (self.unknown, 0.0), self.words.get
        for word, count in zip(bag.words.split(), bag.counts, strict=True):
            rarity, coefficient = known(word, unknown)
            frequency = FREQUENCY[count]
            squares += (frequency * rarity) ** 2
            parts[word] = frequency * coefficient
        if not any(parts.values()):
            return 0.0, {}
        norm = math.sqrt(squares)
        heaviest = heapq.nlargest(reasons, parts, key=parts.__getitem__)
        strength = max(sum(parts.values()) / norm + self.offset, 0.0)
        return strength, {word: parts[word] / norm for word in heaviest if parts[word] > 0}
