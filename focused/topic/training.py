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
from scipy import sparse

from focused.topic.bags import Bag
from focused.topic.model import FREQUENCY, LEARNED_WORDS, Model

Vector = NDArray[np.float64]
Mask = NDArray[np.bool_]

RIDGE = 0.02
RARITY_POWER = 0.75
RARITY_FLOOR = 0.3
SAMPLE_IN_RARITY = 0.3  # a word is not common merely because the relevant samples share it
UNKNOWN_WORD = 0.4  # how much a word that no other page has dilutes a page
IRRELEVANT_SAMPLE = 2.0  # pages seen that one irrelevant sample is worth
BLANK_PAGES = 2.0  # imagined irrelevant pages that share no word with any other, for a crawl's start
CUT = 0.55  # between the irrelevant pages' mean score and the relevant samples'
CUT_EASING = 0.2  # how far it falls when every page seen is on topic
USUAL_SHARE = 0.2  # up to this share on topic, pages seen do no harm as irrelevant ones
SURE_SHARE = 0.8  # from this share, none is used as irrelevant
# What another page on the topic scores, as a share of what a sample scores on itself.
LONE_LEVEL, LOWEST_LEVEL, HIGHEST_LEVEL = 0.07, 0.05, 0.8
LONE_LIKENESS = 0.08
FEW_PAGES = 8
LEAST_AGAINST = 0.1
RW = 1
BLANK_LEVEL = 0.4
SVM_SHARE = 0.5
SVM_C = 1.0
FOLDS = 5

_INTERCEPT = 10.0  # a constant feature large enough to go unpenalised


class _Space(NamedTuple):
    rarity: Vector
    vectors: sparse.csr_array
    gram: Vector


class _Fit(NamedTuple):
    duals: Vector  # the coefficients, as a weighted sum of the pages' vectors
    held_out: Vector


def train(
    relevant: Sequence[Bag], irrelevant: Sequence[Bag], seen: Sequence[Bag], *, trust_seen: bool = False
) -> Model:
    """With `trust_seen`, the pages seen all count as irrelevant, however like the samples they are."""
    vocabulary, counts = _matrix([*relevant, *irrelevant, *seen])
    kinds = np.repeat([0, 1, 2], [len(relevant), len(irrelevant), len(seen)])
    positive, unlabelled = kinds == 0, kinds == 2
    against = np.choose(kinds, [0, IRRELEVANT_SAMPLE, 1.0])
    space = _space(counts, positive, against)
    fit = _ridge(space.gram, positive, against)
    excess = 0.0
    if seen and not trust_seen:
        excess, against[unlabelled] = _doubt_seen(space.gram, fit, positive, unlabelled)
    if excess:
        space = _space(counts, positive, against)
        fit = _ridge(space.gram, positive, against)
    duals, offset = _scaled(space.gram, fit, positive, against)
    if min(len(relevant), len(irrelevant)) >= 2:
        margin, shift = _scaled(space.gram, _svm(space.gram, positive, against), positive, against)
        duals, offset = duals + SVM_SHARE * (margin - duals), offset + SVM_SHARE * (shift - offset)
    cut = CUT * (1 - CUT_EASING * excess)
    coefficients = space.vectors.T @ duals * space.rarity / cut
    return Model(
        words=dict(
            zip(vocabulary, zip(space.rarity.tolist(), coefficients.tolist(), strict=True), strict=True)
        ),
        unknown=UNKNOWN_WORD * float(space.rarity.max()),
        offset=offset / cut,
        telling=_telling(vocabulary, coefficients, counts[: len(relevant)]),
    )


def _matrix(bags: Sequence[Bag]) -> tuple[list[str], sparse.csr_array]:
    columns: dict[str, int] = {}
    indices = [columns.setdefault(word, len(columns)) for bag in bags for word in bag.words.split()]
    values = np.array(FREQUENCY)[np.frombuffer(b"".join(bag.counts for bag in bags), np.uint8)]
    starts = np.cumsum([0, *(len(bag.counts) for bag in bags)])
    return list(columns), sparse.csr_array((values, indices, starts), shape=(len(bags), len(columns)))


def _space(counts: sparse.csr_array, positive: Mask, against: Vector) -> _Space:
    """TF-IDF vectors of about unit length."""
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
    weights = np.where(positive, 1 / positive.sum(), against / (against.sum() + BLANK_PAGES))
    weights = np.append(weights, BLANK_PAGES / (against.sum() + BLANK_PAGES)) + 1e-9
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
    folds = np.arange(len(used)) % FOLDS  # the classes lie in blocks, so this deals each out evenly
    for fold in np.unique(folds):
        held_out[used[folds == fold]] = gram[used[folds == fold]] @ duals(used[folds != fold])
    return _Fit(duals(used), held_out)


def _doubt_seen(gram: Vector, fit: _Fit, positive: Mask, unlabelled: Mask) -> tuple[float, Vector]:
    """How far the pages seen are on topic, from 0 (as usual) to 1, and which still count as irrelevant."""
    likeness = gram[unlabelled][:, positive].mean(axis=1)
    if positive.sum() == 1:
        share = 2 * (likeness > LONE_LIKENESS).mean()
    else:  # a page on the topic outscores half the samples, and any other none
        share = 2 * (fit.held_out[unlabelled, None] > fit.held_out[positive]).mean()
    share *= len(likeness) / (len(likeness) + FEW_PAGES)
    excess = float(np.clip((share - USUAL_SHARE) / (SURE_SHARE - USUAL_SHARE), 0, 1))
    rank = _ranks(_ranks(likeness) + RW * _ranks(fit.held_out[unlabelled]))
    return excess, (rank < max(1 - excess, LEAST_AGAINST)).astype(float)


def _ranks(values: Vector) -> Vector:
    return (values.argsort().argsort() + 0.5) / len(values)


def _scaled(gram: Vector, fit: _Fit, positive: Mask, against: Vector) -> tuple[Vector, float]:
    """Duals and an offset by which irrelevant pages score 0 on average, and new relevant pages 1."""
    blank = BLANK_LEVEL * max(fit.held_out[positive].mean(), 0)
    low = (fit.held_out @ against + BLANK_PAGES * blank) / (against.sum() + BLANK_PAGES)
    own = max((gram[positive] @ fit.duals).mean() - low, 1e-3)
    level = (fit.held_out[positive].mean() - low) / own if positive.sum() > 1 else LONE_LEVEL
    gap = own * np.clip(level, LOWEST_LEVEL, HIGHEST_LEVEL)
    return fit.duals / gap, float(-low / gap)


def _telling(vocabulary: list[str], coefficients: Vector, samples: sparse.csr_array) -> dict[str, float]:
    spread = samples.sign().sum(axis=0)
    worth = coefficients * np.sqrt(spread) * np.array([len(word) > 1 for word in vocabulary])
    best = [column for column in np.argsort(-worth, kind="stable")[:LEARNED_WORDS] if worth[column] > 0]
    return {vocabulary[column]: float(worth[column] / worth[best[0]]) for column in best}
