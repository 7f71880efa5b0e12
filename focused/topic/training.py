"""Fits a model to samples and to the pages seen, and places its cut.

The pages seen have no labels. They stand in for irrelevant pages, except for the share of them
that cannot be told from the relevant samples: that is what keeps a good crawl from learning to
drop its own topic. Every level is measured on scores that a page got while left out of training.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from focused.topic.bags import Bag
from focused.topic.model import FREQUENCY, LEARNED_WORDS, Model

Vector = NDArray[np.float64]
Mask = NDArray[np.bool_]

RIDGE = 0.02
SVM_C = 0.2
SVM_FOLDS = 5

RARITY_POWER = 0.75
RARITY_FLOOR = 0.3
SAMPLE_IN_RARITY = 0.3  # a word is not common merely because the relevant samples share it
UNKNOWN_WORD = 0.4  # how much a word that no other page has dilutes a page
IRRELEVANT_SAMPLE = 2.0  # the pages seen that one is worth

# At a crawl's start there is little to compare with, so some irrelevant pages are imagined.
IMAGINED_PAGES = 2.0
IMAGINED_LEVEL = 0.4  # their score, as a share of the relevant samples'

# The share of the pages seen that is on topic.
USUAL_SHARE = 0.3  # up to here, they all serve as irrelevant pages
SURE_SHARE = 0.8  # from here, none does
FEW_PAGES = 8  # an estimate from this many is halved
SURELY_ALIKE = 0.75  # on the scale of the cut, below
LONE_LIKENESS = 0.08  # the usual cosine of two pages on a topic, for when there is only one sample

# What a new page on the topic scores, as a share of what the samples score after training on them.
LOWEST_LEVEL, HIGHEST_LEVEL = 0.06, 0.8
LOOKALIKE_LEVEL = 0.25

# On the scale from the irrelevant pages' mean score, 0, to the relevant pages', 1.
USUAL_CUT, LOWEST_CUT, HIGHEST_CUT = 0.6, 0.35, 0.9
USUAL_SPREAD, USUAL_SPREAD_SAMPLES = 0.35, 8  # of relevant pages' scores, and how many samples that is worth
SMOOTHING = 0.08
LEAST_SHARE = 0.1
HALF_SURE_PAGES = 30  # pages seen at which the cut moves halfway to the best one for them

_INTERCEPT = 10.0  # a constant feature large enough to go unpenalised


class _Space(NamedTuple):
    rarity: Vector
    vectors: sparse.csr_array
    gram: Vector


class _Fit(NamedTuple):
    duals: Vector  # the coefficients, as a weighted sum of the pages' vectors
    held_out: Vector
    offset: float = 0.0


def train(relevant: Sequence[Bag], irrelevant: Sequence[Bag], seen: Sequence[Bag]) -> Model:
    """A model of the topic that the `relevant` pages share."""
    vocabulary, counts = _matrix([*relevant, *irrelevant, *seen])
    kinds = np.repeat([0, 1, 2], [len(relevant), len(irrelevant), len(seen)])
    positive, unlabelled = kinds == 0, kinds == 2
    against = np.choose(kinds, [0, IRRELEVANT_SAMPLE, 1.0])
    space, fit = _regress(counts, positive, against)
    share = 0.0
    if seen:
        _, by_samples = _regress(counts, positive, against * ~unlabelled)
        share = _share_on_topic(space.gram, fit.held_out, by_samples.held_out, positive, unlabelled)
        if share > USUAL_SHARE:
            ranks = _ranks(_ranks(by_samples.held_out[unlabelled]) + _ranks(fit.held_out[unlabelled]))
            against[unlabelled] = ranks < (SURE_SHARE - share) / (SURE_SHARE - USUAL_SHARE)
            space, fit = _regress(counts, positive, against)
    if min(len(relevant), len(irrelevant)) >= 2:
        fit = _mean(fit, _scaled(space.gram, _svm(space.gram, positive, against), positive, against))
    cut = _cut(fit.held_out[positive], fit.held_out[unlabelled], share) if seen else USUAL_CUT
    return _model(vocabulary, space, fit, positive, cut)


def train_lookalikes(pages: Sequence[Bag], others: Sequence[Bag]) -> Model:
    """A model of what closely resembles any of `pages`, which need have nothing in common."""
    vocabulary, counts = _matrix([*pages, *others])
    positive = np.arange(len(pages) + len(others)) < len(pages)
    space, fit = _regress(counts, positive, (~positive).astype(float), LOOKALIKE_LEVEL)
    return _model(vocabulary, space, fit, positive, USUAL_CUT)


def _model(vocabulary: list[str], space: _Space, fit: _Fit, positive: Mask, cut: float) -> Model:
    coefficients = space.vectors.T @ fit.duals * space.rarity / cut
    pairs = zip(space.rarity.tolist(), coefficients.tolist(), strict=True)
    return Model(
        words=dict(zip(vocabulary, pairs, strict=True)),
        unknown=UNKNOWN_WORD * float(space.rarity.max()),
        offset=fit.offset / cut,
        top_words=_top_words(vocabulary, coefficients, space.vectors[: positive.sum()]),
    )


def _regress(
    counts: sparse.csr_array, positive: Mask, against: Vector, least: float = 0
) -> tuple[_Space, _Fit]:
    """`against` is each page's weight as an irrelevant one. A page with none is only scored."""
    space = _space(counts, positive, against)
    return space, _scaled(space.gram, _ridge(space.gram, positive, against), positive, against, least)


def _matrix(bags: Sequence[Bag]) -> tuple[list[str], sparse.csr_array]:
    columns: dict[str, int] = {}
    indices = [columns.setdefault(word, len(columns)) for bag in bags for word in bag.words.split()]
    values = np.array(FREQUENCY)[np.frombuffer(b"".join(bag.counts for bag in bags), np.uint8)]
    starts = np.cumsum([0, *(len(bag.counts) for bag in bags)])
    return list(columns), sparse.csr_array((values, indices, starts), shape=(len(bags), len(columns)))


def _space(counts: sparse.csr_array, positive: Mask, against: Vector) -> _Space:
    """TF-IDF vectors of about unit length. scikit-learn's cannot weigh pages; see also `_ridge`."""
    present = counts.sign()
    votes = np.where(positive, SAMPLE_IN_RARITY, np.minimum(against, 1))
    rarity = (RARITY_FLOOR + np.log((votes.sum() + 2) / (present.T @ votes + 1))) ** RARITY_POWER
    # A word that only one page has is to that page what an unknown word will be to a new one.
    rarity_alone = np.where(present.sum(axis=0) > 1, rarity, UNKNOWN_WORD * rarity.max())
    lengths = np.sqrt(counts.power(2) @ rarity_alone**2)
    vectors = sparse.csr_array(counts.multiply(rarity).multiply(1 / lengths[:, None]))
    return _Space(rarity, vectors, (vectors @ vectors.T).toarray())


def _ridge(gram: Vector, positive: Mask, against: Vector) -> _Fit:
    """Ridge regression with classes of equal weight. Leaving one page out has a closed form."""
    # TfidfTransformer with RidgeCV is as fast (90 ms for 320 pages), but its import adds 70 MB to a crawl.
    weights = np.where(positive, 1 / positive.sum(), against / (against.sum() + IMAGINED_PAGES))
    weights = np.append(weights, IMAGINED_PAGES / (against.sum() + IMAGINED_PAGES)) + 1e-9
    inverse = np.linalg.inv(np.pad(gram, (0, 1)) + _INTERCEPT + np.diag(RIDGE / weights))[:-1, :-1]
    duals = inverse @ positive
    return _Fit(duals, gram @ duals - (gram * inverse).sum(axis=1) * duals / inverse.diagonal())


def _svm(gram: Vector, positive: Mask, against: Vector) -> _Fit:
    """A support vector machine attends to the pages near the border, where ridge regression averages."""
    from sklearn.svm import SVC  # a second and 60 MB, which only topics with irrelevant samples pay

    def duals(rows: NDArray[np.intp]) -> Vector:
        balance = against[rows].sum() / positive[rows].sum()
        weights = np.where(positive, balance, against)[rows]
        machine = SVC(kernel="precomputed", C=SVM_C).fit(gram[np.ix_(rows, rows)], positive[rows], weights)
        result = np.zeros(len(gram))
        result[rows[machine.support_]] = machine.dual_coef_[0]
        return result

    used, held_out = np.flatnonzero(positive | (against > 0)), np.zeros(len(gram))
    folds = np.arange(len(used)) % SVM_FOLDS  # the classes lie in blocks, so this deals each out evenly
    for fold in np.unique(folds):
        held_out[used[folds == fold]] = gram[used[folds == fold]] @ duals(used[folds != fold])
    return _Fit(duals(used), held_out)


def _share_on_topic(
    gram: Vector, against_seen: Vector, by_samples: Vector, positive: Mask, seen: Mask
) -> float:
    if positive.sum() == 1:
        share = 2 * (gram[seen][:, positive] > LONE_LIKENESS).mean()
    else:
        # A page on the topic outscores half of the relevant samples, and any other page hardly one.
        outscoring = 2 * (against_seen[seen, None] > against_seen[positive]).mean()
        # But samples from another site differ from the pages seen in style, so that none outscores
        # them. A model that never saw those pages is not misled.
        share = max(outscoring, (by_samples[seen] > SURELY_ALIKE).mean())
    return float(min(share, 1) * seen.sum() / (seen.sum() + FEW_PAGES))


def _ranks(values: Vector) -> Vector:
    return (values.argsort().argsort() + 0.5) / len(values)


def _scaled(gram: Vector, fit: _Fit, positive: Mask, against: Vector, least: float = 0) -> _Fit:
    """The same fit, on a scale where irrelevant pages score 0 on average, and new relevant pages 1."""
    high = fit.held_out[positive].mean() if positive.sum() > 1 else 0.0  # a lone sample gets the lowest level
    imagined = IMAGINED_LEVEL * max(high, 0)
    low = (fit.held_out @ against + IMAGINED_PAGES * imagined) / (against.sum() + IMAGINED_PAGES)
    own = max((gram[positive] @ fit.duals).mean() - low, 1e-3)
    gap = np.clip(high - low, own * max(least, LOWEST_LEVEL), own * HIGHEST_LEVEL)
    return _Fit(fit.duals / gap, (fit.held_out - low) / gap, float(-low / gap))


def _mean(one: _Fit, other: _Fit) -> _Fit:
    duals, held_out = (one.duals + other.duals) / 2, (one.held_out + other.held_out) / 2
    return _Fit(duals, held_out, (one.offset + other.offset) / 2)


def _cut(samples: Vector, seen: Vector, share: float) -> float:
    """The cut with the best F1, which is 2 * share * recall / (share + kept) and so needs no labels."""
    cuts = np.linspace(LOWEST_CUT, HIGHEST_CUT, 40)
    variance = np.average([samples.var(), USUAL_SPREAD**2], weights=[len(samples) - 1, USUAL_SPREAD_SAMPLES])
    recall = special.ndtr((1 - cuts) / np.sqrt(variance))
    kept = special.ndtr((seen[:, None] - cuts) / SMOOTHING).mean(axis=0)
    best = cuts[np.argmax(recall / (max(share, LEAST_SHARE) + kept))]
    return float(np.average([best, USUAL_CUT], weights=[len(seen), HALF_SURE_PAGES]))


def _top_words(vocabulary: list[str], coefficients: Vector, samples: sparse.csr_array) -> dict[str, float]:
    spread = samples.sign().sum(axis=0)
    worth = coefficients * np.sqrt(spread) * np.array([len(word) > 1 for word in vocabulary])
    best = [column for column in np.argsort(-worth, kind="stable")[:LEARNED_WORDS] if worth[column] > 0]
    return {vocabulary[column]: float(worth[column] / worth[best[0]]) for column in best}
