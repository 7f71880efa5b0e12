"""The promising lists that seem to hold more than the crawl has reached."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from focused import urls
from focused.job.lists import ListPage, Trouble, noted_lists
from focused.records import Step
from focused.reports.wording import RULES
from focused.store import Store
from focused.store.links import State

_SHOWN = 10
_NEXT_RULE = "Give its site a `next` rule"
_RENDER = 'render = "always" for its site'
_TRY_LATER = "A run with -a recrawl=all tries it again."
_TROUBLES = {
    Trouble.PAGER: ("its pager gave no address", f"{_NEXT_RULE}, or try {_RENDER}."),
    Trouble.POST: (
        "it asks for more by POST",
        f"{_NEXT_RULE} if the same request works by GET, or try {_RENDER}.",
    ),
    Trouble.ROWS: ("its entries gave no addresses", "Give its site a `links` rule."),
    Trouble.EMPTY: ("it stayed empty", "Try FOCUSED_RENDER=auto, or give its site a `links` rule."),
    Trouble.NO_DATA: ("an error came in place of its data", _TRY_LATER),
    Trouble.OFF: ("its scripts were not run", "Turn on FOCUSED_SCRIPTS, or `scripts` for its site."),
}
_LIMITS = {
    "domain": "Widen FOCUSED_DOMAINS.",
    "address": "Widen FOCUSED_NETWORKS.",
    "pattern": "Loosen FOCUSED_ALLOW or FOCUSED_DENY.",
    "rule": "Add the address to its site's `next` rule.",
    "depth": "Raise DEPTH_LIMIT, or its site's `depth`.",
    "quota": "Raise its site's `max_pages` or `max_bytes`.",
    "robots": "The site forbids crawlers there.",
}


@dataclass(frozen=True)
class IncompleteList:
    url: str  # of the last page that was reached
    title: str
    pages: int | None  # that the list says it has
    reached: int | None
    reason: str
    advice: str

    def __str__(self) -> str:
        count = f"{self.pages:,} pages" if self.pages else "more"
        reached = f", but {self.reached:,} {'was' if self.reached == 1 else 'were'} fetched"
        extent = f"has {count}{reached if self.pages and self.reached else ''}"
        name = f"{self.url} ({self.title})" if self.title else self.url
        return f"{name} {extent}: {self.reason}. {self.advice}"


def incomplete_lists(store: Store) -> list[IncompleteList]:
    """The longest first."""
    found = (
        IncompleteList(each.url, each.title, each.pages, each.number, *why)
        for each in noted_lists(store)
        if (why := _why(store, each)) and _is_promising(store, each)
    )
    return sorted(found, key=lambda each: (-(each.pages or 0), each.url))


def summary_lines(store: Store) -> Iterator[str]:
    if lists := incomplete_lists(store):
        yield "Lists that seem to hold more than was reached:"
        yield from (f"  {each}" for each in lists[:_SHOWN])
    if len(lists) > _SHOWN:
        yield f"  The job's reports/crawl-report.txt names {len(lists) - _SHOWN:,} more."


def _why(store: Store, listed: ListPage) -> tuple[str, str] | None:
    if listed.trouble and listed.cause:
        rule, _, url = listed.cause.partition(" ")
        return f"it needs {url} ({RULES.get(rule, rule)})", _LIMITS.get(rule, _TRY_LATER)
    if listed.trouble:
        return _TROUBLES[Trouble(listed.trouble)]
    link = store.links.get(urls.key(listed.next)) if listed.next else None
    if link and (link.state in (State.REFUSED, State.FAILED) or link.rule == "status"):
        return f"its next page was not read ({link.detail or link.rule})", _LIMITS.get(link.rule, _TRY_LATER)
    return None


def _is_promising(store: Store, listed: ListPage) -> bool:
    visit = store.visits.get(urls.key(listed.url))
    return visit is not None and (listed.is_promising or visit.step == Step.RESET)
