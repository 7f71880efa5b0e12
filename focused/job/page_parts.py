"""Records the scripts and data that were fetched for a page."""

from __future__ import annotations

from focused import urls
from focused.frontier.admission import hop
from focused.job.events import Events
from focused.records import Refusal, Reply, Via
from focused.store import Store
from focused.store.links import Entry, State

PAGE_PART = "page-part"


def record_part(store: Store, events: Events, page: Entry, url: str, outcome: Reply | Refusal) -> None:
    entry = Entry(urls.key(url), url, urls.host(url), page.depth + 1, source=page.key, seed=page.seed)
    entry = entry._replace(via=Via.SCRIPT, hops=hop(page.hops, Via.FRAME))
    if isinstance(outcome, Refusal):
        events.write(entry, outcome.rule, outcome.detail)
        return
    detail = f"asked for by {page.url}"
    # A link to the same address may turn up, and a page or a redirect is then to be fetched as any other.
    is_page = outcome.status != 200 or b"<html" in outcome.body[:4096].lower()
    if not is_page and not store.links.known([entry.key]):
        store.links.add([entry._replace(state=State.DONE, rule=PAGE_PART, detail=detail, visited=1)])
    events.write(entry, PAGE_PART, detail, reply=outcome)
