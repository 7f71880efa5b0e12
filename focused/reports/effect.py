"""The effect of a rescoring, in lines for a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from focused.job.trial import Effect, Flips
from focused.topic.evaluation import Quality
from focused.topic.relevance import shown


def effect_lines(effect: Effect, dry_run: bool) -> Iterator[str]:
    yield (
        f"{effect.kept:,} pages {'would be' if dry_run else 'are'} kept at threshold {effect.threshold:g}: "
        f"{effect.gained.total:,} newly kept, {effect.lost.total:,} newly dropped."
    )
    yield from _flip_lines("+", effect.gained, effect.threshold)
    yield from _flip_lines("-", effect.lost, effect.threshold)
    if effect.after:
        yield f"Against your {effect.marks:,} marks:"
        qualities = {"before": effect.before, "after": effect.after, "suggested": effect.suggested}
        yield from (f"  {name:<10} {_quality(quality)}" for name, quality in qualities.items() if quality)


def _flip_lines(sign: str, flips: Flips, threshold: float) -> Iterator[str]:
    for stored in flips.pages:
        yield f"  {sign} {shown(stored.verdict.relevance, threshold)}  {stored.page.url}  {stored.page.title}"
    if flips.pages and (more := flips.total - len(flips.pages)):
        yield f"  {sign} and {more:,} more, which --limit {flips.total} lists"


def _quality(quality: Quality) -> str:
    precision, recall = ("none" if each is None else f"{each:.2f}" for each in quality[1:])
    return f"precision {precision}, recall {recall} at threshold {quality.threshold:g}"
