"""Measures relevances against the user's marks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

Marked = Sequence[tuple[float, bool]]  # each page's relevance, and its mark

FEWEST_MARKS = 3  # of each kind, for a threshold to be suggested

_THRESHOLDS = [hundredths / 100 for hundredths in range(1, 100)]


class Quality(NamedTuple):
    threshold: float
    precision: float | None  # None if no marked page reaches the threshold
    recall: float | None  # None if no page is marked as relevant


def quality(marked: Marked, threshold: float) -> Quality:
    found, kept, wanted = _counts(marked, threshold)
    return Quality(threshold, found / kept if kept else None, found / wanted if wanted else None)


def suggest_threshold(marked: Marked, now: float) -> Quality | None:
    """The threshold with the best F1: the present one if it is as good as any, or else a middle one."""
    wanted = sum(mark for _, mark in marked)
    if min(wanted, len(marked) - wanted) < FEWEST_MARKS:
        return None
    scores = {threshold: _f1(marked, threshold) for threshold in (*_THRESHOLDS, now)}
    best = [threshold for threshold, score in scores.items() if score == max(scores.values())]
    return quality(marked, now if now in best else best[len(best) // 2])


def _f1(marked: Marked, threshold: float) -> float:
    found, kept, wanted = _counts(marked, threshold)
    return 2 * found / (kept + wanted)


def _counts(marked: Marked, threshold: float) -> tuple[int, int, int]:
    kept = [mark for relevance, mark in marked if relevance >= threshold]
    return sum(kept), len(kept), sum(mark for _, mark in marked)
