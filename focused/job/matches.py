"""Counts, for each field of each schema, the pages on which it has matched and missed."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field

from focused import urls
from focused.config.sites import Sites
from focused.records import Page
from focused.siterules.rules import matching
from focused.store import Store

_NOTE = "matches/{}"
_SHAPES_KEPT = 16


@dataclass
class Matches:
    matched: int = 0
    missed: int = 0
    streak: int = 0  # misses since the last match
    last_match: str = ""
    last_miss: str = ""
    shapes: list[str] = field(default_factory=list)  # of the latest addresses where it matched


def matches_on(store: Store, domain: str) -> dict[str, Matches]:
    return {name: Matches(**each) for name, each in store.notes.read(_NOTE.format(domain), {}).items()}


def count_matches(store: Store, sites: Sites, page: Page) -> None:
    host, unmatched = urls.host(page.url), page.unmatched.split("\n")
    domain = next(each for each in reversed(sites.domains(host)) if "fields" in sites.written[each])
    is_detail, shape = bool(matching(sites.policy(host).detail, page.url)), urls.shape(page.url)
    before = matches_on(store, domain)
    after = {name: before.get(name) or Matches() for name in page.fields}
    for name, counts in after.items():
        if name not in unmatched:
            counts.matched, counts.streak, counts.last_match = counts.matched + 1, 0, page.url
            counts.shapes = list(dict.fromkeys([shape, *counts.shapes]))[:_SHAPES_KEPT]
        elif is_detail or shape in counts.shapes:
            counts.missed, counts.streak, counts.last_miss = counts.missed + 1, counts.streak + 1, page.url
        elif not counts.matched:  # Nothing says that it belongs here, but it may belong nowhere.
            counts.last_miss = page.url
    store.notes.write(_NOTE.format(domain), {name: asdict(counts) for name, counts in after.items()})


def forget_matches(store: Store, domain: str) -> None:
    store.notes.write(_NOTE.format(domain), {})
