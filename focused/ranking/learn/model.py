"""Predicts what a link will pay: a linear model of its features and groups, refitted after each fetch."""

from __future__ import annotations

import math
import struct
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from focused.ranking.learn.evidence import Evidence, Feature, Floats, Slot
from focused.ranking.learn.groups import Groups
from focused.ranking.learn.tuning import EXPLORATION, FEATURES, LINK_FEATURES, Tuning

FADE_EVERY = 256  # fetches
FADE = 0.85  # so a result counts half after about 1,100 fetches
_FROZEN = 1e12  # the firmness of a weight that is not used
_HEADER = struct.Struct("<4sQd")
_VERSION, _WITHOUT_SECTION = b"LRN3", b"LRN2"
_STORED = {
    "anchor": Feature.ANCHOR,
    "context": Feature.CONTEXT,
    "address": Feature.ADDRESS,
    "title": Feature.TITLE,
    "company": Feature.COMPANY,
    "next_page": Feature.NEXT_PAGE,
    "menu": Feature.MENU,
    "leaf": Feature.LEAF,
    "section": Feature.SECTION,
}
_STORED_ROWS = list(_STORED.values())


class Row:
    """The rows of prepared links: those of `LINK_FEATURES`, and then what the other features need."""

    SHARE, KEPT, COMMON, SINGLE, SCENT, DEPTH, WORD_SCALE, IS_PAGER = range(len(_STORED), len(_STORED) + 8)
    COUNT = IS_PAGER + 1


class Prepared(NamedTuple):
    """Links with all the work done that learning does not undo, a column each."""

    rows: Floats
    slots: NDArray[np.intp]


def prepare(evidence: Evidence) -> Prepared:
    features, slots = evidence
    parents = np.maximum(features[Feature.PARENTS], 1)
    rows = np.empty((Row.COUNT, features.shape[1]), np.float32)
    rows[: Row.SHARE] = features[_STORED_ROWS]
    rows[Row.SHARE] = features[Feature.KEPT] / parents
    rows[Row.KEPT] = np.log1p(features[Feature.KEPT]) / 2
    rows[Row.COMMON] = np.log(parents) / 2
    rows[Row.SINGLE] = parents == 1
    rows[Row.DEPTH] = np.log(np.maximum(features[Feature.DEPTH], 1))
    rows[Row.SCENT] = features[Feature.SCENT]
    rows[Row.WORD_SCALE] = np.maximum((slots[Slot.WORD :] > 0).sum(axis=0), 1) ** -0.5
    rows[Row.IS_PAGER] = features[Feature.NEXT_PAGE] > 0
    return Prepared(rows, slots)


class Model:
    """Ridge regression towards the first weights. Products use einsum, as BLAS would start threads."""

    def __init__(self, tuning: Tuning) -> None:
        self._tuning = tuning
        self.groups = Groups(tuning.group_doubt)
        # The last weight is the intercept, which says nothing of order and is left out of priorities.
        self._first = np.array([*(tuning.weights.get(name, 0.0) for name in FEATURES), 0.0])
        self._firmness = np.array([*(_firmness(tuning, name) for name in FEATURES), 1.0])
        self._products = np.zeros((len(self._first),) * 2)
        self._rewards = np.zeros(len(self._first))
        self._fetches, self._recent = 0, 0.0
        self._fit()
        self.mention_weights: Floats = np.zeros(Feature.COUNT, np.float32)
        self.mention_weights[_STORED_ROWS] = self._first[: Row.SHARE]
        self.mention_weights[Feature.SECTION] = 0  # the same in every mention
        self.mention_weights[Feature.KEPT] = self._first[Row.SHARE]

    def value(self, relevance: float) -> float:
        """What a page of this relevance is worth, from 0 to 1."""
        half = self._tuning.steepness / 2
        return 0.5 + math.tanh(half * (relevance - 0.5)) / math.tanh(half / 2) / 2

    def score(self, links: Prepared) -> Floats:
        own, groups = self._weights[: len(LINK_FEATURES)], self._weights[len(LINK_FEATURES) :]
        scores = np.einsum("i,ij->j", own, links.rows[: len(LINK_FEATURES)])
        scores += np.einsum("i,ij->j", groups, self._effects(links))
        scores += self._exploration(links)
        return scores

    def reasons(self, link: Prepared) -> list[tuple[str, float]]:
        """The parts of one link's score."""
        parts = (self._weights * self._features(link)[:-1]).tolist()
        reasons = [(feature.reason, part) for feature, part in zip(FEATURES.values(), parts, strict=True)]
        return [*reasons, (EXPLORATION, float(self._exploration(link)[0]))]

    def learn(self, link: Prepared, value: float) -> None:
        tuning, features = self._tuning, self._features(link)
        promised = float(features[: len(LINK_FEATURES)] @ self._first[: len(LINK_FEATURES)])
        expected = tuning.expected_base + tuning.expected_share * promised
        self.groups.add(link.slots[:, 0], value - expected)
        self._products += np.outer(features, features)
        self._rewards += value * features
        self._recent += tuning.recency * (max(value, 0) - self._recent)
        self._fetches += 1
        if self._fetches % FADE_EVERY == 0:
            self._products *= FADE
            self._rewards *= FADE
            self.groups.fade(FADE)
        self._fit()

    def dump(self) -> bytes:
        sums = np.vstack([self._products, self._rewards]).astype("<f8")
        return _HEADER.pack(_VERSION, self._fetches, self._recent) + sums.tobytes() + self.groups.dump()

    def load(self, data: bytes) -> None:
        """Raises ValueError unless `dump` of this version or the last wrote the data."""
        if not data.startswith((_VERSION, _WITHOUT_SECTION)):
            raise ValueError("not a learned model of this version")
        lacking = [list(FEATURES).index("section")] if data.startswith(_WITHOUT_SECTION) else []
        size = len(self._first) - len(lacking)
        sums = np.frombuffer(data, "<f8", (size + 1) * size, _HEADER.size).reshape(-1, size)
        self.groups.load(data[_HEADER.size + sums.nbytes :])
        _, self._fetches, self._recent = _HEADER.unpack_from(data)
        for place in lacking:
            sums = np.insert(np.insert(sums, place, 0, axis=0), place, 0, axis=1)
        self._products, self._rewards = sums[:-1].copy(), sums[-1].copy()
        self._fit()

    def _fit(self) -> None:
        # 0.05 ms from running sums. scikit-learn's Ridge takes 2.7 ms to refit 1,000 fetches, and 95 MB.
        pull = self._firmness * self._first
        fitted = np.linalg.solve(self._products + np.diag(self._firmness), self._rewards + pull)
        self._weights: Floats = fitted[:-1].astype(np.float32)

    def _features(self, link: Prepared) -> NDArray[np.float64]:
        return np.concatenate([link.rows[: len(LINK_FEATURES), 0], self._effects(link)[:, 0], [1.0]])

    def _effects(self, links: Prepared) -> Floats:
        """A row for each of `GROUPS`."""
        effects = self.groups.effect.take(links.slots, mode="wrap")
        effects[Slot.WORD] = effects[Slot.WORD :].sum(axis=0) * links.rows[Row.WORD_SCALE]
        effects[Slot.WORD + 1] = effects[Slot.PAGE] * links.rows[Row.IS_PAGER]
        return effects[: Slot.WORD + 2]

    def _exploration(self, links: Prepared) -> Floats:
        """Not learned: while nothing pays, regression would only learn that nothing matters."""
        tuning, novelty = self._tuning, self.groups.novelty
        bonus = tuning.explore_scent * links.rows[Row.SCENT] - tuning.explore_near * links.rows[Row.DEPTH]
        bonus += tuning.explore_shape * novelty.take(links.slots[Slot.SHAPE], mode="wrap")
        bonus *= math.exp(-self._recent / tuning.drought)
        return bonus + tuning.explore_host * novelty.take(links.slots[Slot.HOST], mode="wrap")


def _firmness(tuning: Tuning, name: str) -> float:
    if name not in tuning.weights:
        return _FROZEN
    return tuning.link_firmness if name in LINK_FEATURES else tuning.group_firmness
