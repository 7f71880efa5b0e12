"""A page's fields for a person to read, and the fields that have stopped matching."""

from __future__ import annotations

import json
from collections.abc import Iterator

from focused.job.matches import Matches, matches_on
from focused.job.reconcile import ruled_domains
from focused.records import Page
from focused.store import Store

_VALUE_SHOWN = 200
_LEAST_STREAK = 3
_CHANCE = 0.01  # A run of misses that is less likely than this, at the field's earlier rate, is a change.


def field_lines(page: Page) -> Iterator[str]:
    if page.fields:
        yield "Fields:"
    unmatched = page.unmatched.split("\n")
    for name, value in page.fields.items():
        yield f"  {name}: {shown(value)}{' (no match)' if name in unmatched else ''}"


def shown(value: object) -> str:
    written = json.dumps(value, ensure_ascii=False)
    return written if len(written) <= _VALUE_SHOWN else f"{written[:_VALUE_SHOWN]}…"


def failing_fields(store: Store) -> list[tuple[str, str]]:
    """Each field that no longer matches or never has, with what is known of it."""
    return [
        (f"Field {name} of {domain}", trouble)
        for domain in ruled_domains(store)
        for name, counts in matches_on(store, domain).items()
        if (trouble := _trouble(counts))
    ]


def _trouble(counts: Matches) -> str | None:
    if not counts.matched:
        return f"has never matched; try it on {counts.last_miss}"
    earlier_misses = counts.missed - counts.streak
    miss_rate = (earlier_misses + 1) / (earlier_misses + counts.matched + 2)  # Laplace's rule of succession
    if counts.streak < _LEAST_STREAK or miss_rate**counts.streak >= _CHANCE:
        return None
    return (
        f"has stopped matching; it missed the last {counts.streak:,} pages, such as {counts.last_miss}, "
        f"after it matched on {counts.matched:,}, such as {counts.last_match}"
    )
